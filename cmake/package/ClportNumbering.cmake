# Runs inside ctest. `ctest --rerun-failed` goes by number, so a test that moves makes it run the wrong one, and pass.
# Three things keep every number still while kernels come and go:
#   - clport's tests are registered after all of the project's own;
#   - a ledger in Testing/ keeps their order, and new ones join its end;
#   - a disabled test holds the place of one that is gone.

# Offers a test of `suite`. `command` and `properties` are CMake code.
function(_clport_offer name command properties)
  string(MD5 key "${name}")
  set(quoted "")
  _clport_append_quoted(quoted "${name}")
  set(code "add_test(${quoted} ${command})\n")
  if(NOT properties STREQUAL "")
    string(APPEND code "set_tests_properties(${quoted} PROPERTIES ${properties})\n")
  endif()
  set(entry "_clport_place(")
  _clport_append_quoted(entry "${suite}" "${name}")
  set_property(GLOBAL PROPERTY _clport_code_${key} "${code}")
  set_property(GLOBAL APPEND_STRING PROPERTY _clport_offered "${entry})\n")
  set_property(GLOBAL PROPERTY _clport_cmake "${cmake}")
endfunction()

# Says that the suite's missing tests may not be gone, so that they fail, with these properties, and are not disabled.
function(_clport_mark_incomplete suite properties)
  set_property(GLOBAL PROPERTY "_clport_incomplete_${suite}" "WILL_FAIL TRUE${properties}")
endfunction()

# Gives a test the next number, unless it has one. `gaps` waits for a later test: the last numbers need no holder.
function(_clport_place suite name)
  string(MD5 key "${name}")
  get_property(placed GLOBAL PROPERTY _clport_placed_${key})
  if(placed)
    return()
  endif()
  set_property(GLOBAL PROPERTY _clport_placed_${key} TRUE)
  set(entry "_clport_place(")
  _clport_append_quoted(entry "${suite}" "${name}")
  set_property(GLOBAL APPEND_STRING PROPERTY _clport_ledger "${entry})\n")

  get_property(failing GLOBAL PROPERTY "_clport_incomplete_${suite}")
  get_property(is_offered GLOBAL PROPERTY _clport_code_${key} SET)
  if(failing AND NOT is_offered)
    set(command "")
    _clport_append_quoted(command "${cmake}" -E echo "Not run: see the test ${suite}:discovery")
    _clport_offer("${name}" "${command}" "${failing}")
  elseif(NOT is_offered)
    string(SUBSTRING ${key} 0 8 short_key)
    set(gaps ${gaps} "clport-removed-${short_key}" PARENT_SCOPE)
    return()
  endif()
  foreach(gap IN LISTS gaps)
    add_test(${gap} "${cmake}" -E true)
    set_tests_properties(${gap} PROPERTIES DISABLED TRUE)
  endforeach()
  set(gaps "" PARENT_SCOPE)
  get_property(code GLOBAL PROPERTY _clport_code_${key})
  cmake_language(EVAL CODE "${code}")
endfunction()

# CTest has no cmake_language(DEFER). It sets CMAKE_CURRENT_LIST_DIR on leaving each file, and once it has left the
# outermost there is no current file.
function(_clport_register_at_end variable access value current_file)
  if(NOT access MATCHES "MODIFIED|REMOVED" OR NOT current_file STREQUAL "")
    return()
  endif()
  # Numbers count from the folder in which ctest starts, and no variable names it.
  execute_process(COMMAND pwd OUTPUT_VARIABLE top OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(file "${top}/Testing/clport-numbers.cmake")
  set(old_ledger "")
  if(EXISTS "${file}")
    file(READ "${file}" old_ledger)
  endif()
  get_property(offered GLOBAL PROPERTY _clport_offered)
  get_property(cmake GLOBAL PROPERTY _clport_cmake)
  set(gaps "")
  cmake_language(EVAL CODE "${old_ledger}${offered}")
  get_property(ledger GLOBAL PROPERTY _clport_ledger)
  if(NOT ledger STREQUAL old_ledger)
    file(WRITE "${file}.new" "${ledger}")
    file(RENAME "${file}.new" "${file}")
  endif()
endfunction()

variable_watch(CMAKE_CURRENT_LIST_DIR _clport_register_at_end)
