# Runs inside ctest. Where a suite's tests could not be found, its discovery fails in their place. A selection that
# leaves the discovery out would pass without them, so it stops CTest. Only CTest's command line tells of it.

# Gives the value of one of CTest's options, or nothing.
function(_clport_ctest_option result spellings)
  set(arguments "")
  if(EXISTS /proc/self/cmdline)
    file(STRINGS /proc/self/cmdline arguments ENCODING UTF-8)
  endif()
  string(REGEX MATCH ";(${spellings})[;=]([^;]+)" ignored "${arguments}")
  set(${result} "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

function(_clport_stop option)
  if(report)
    file(REMOVE "${report}")
  endif()
  message(FATAL_ERROR "${suite}:discovery fails, so ${option} may miss tests:\n ${complaint}")
endfunction()

# The missing tests may have any names, unless parts of those follow.
function(_clport_guard_names)
  _clport_ctest_option(pattern "-R|--tests-regex")
  if(pattern STREQUAL "" OR "${suite}:discovery" MATCHES "${pattern}")
    return()
  endif()
  set(parts ${ARGN})
  list(FILTER parts INCLUDE REGEX "${pattern}")
  if(parts OR ARGC EQUAL 0)
    _clport_stop(-R)
  endif()
endfunction()

# The discovery has the labels of all stages and devices, so excluding one of them excludes it.
function(_clport_guard_labels labels)
  _clport_ctest_option(pattern "-LE|--label-exclude")
  if(NOT pattern STREQUAL "")
    list(FILTER labels INCLUDE REGEX "${pattern}")
    if(labels)
      _clport_stop(-LE)
    endif()
  endif()
endfunction()
