# Appends each word to the CMake code in `variable`, as one quoted argument. Commands are kept as code and not as lists,
# because a list cannot hold a file name with a semicolon or a lone bracket.
function(_clport_append_quoted variable)
  set(quoted_code "${${variable}}")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 1 ${last})
    string(REGEX REPLACE "([\\\"$])" "\\\\\\1" word "${ARGV${index}}")
    string(REPLACE "\\$<" "$<" word "${word}")
    string(APPEND quoted_code " \"${word}\"")
  endforeach()
  set(${variable} "${quoted_code}" PARENT_SCOPE)
endfunction()
