# The tests that run before (-Dstep=start) and after (-Dstep=finish) those of a suite with a REPORT.

cmake_policy(VERSION 3.20...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/ClportQuote.cmake")

if(step STREQUAL "start")
  # The old page goes too: a run that is cut short must not leave one that says all is well.
  file(REMOVE "${report}")
  file(REMOVE_RECURSE "${results}")
  get_filename_component(report_folder "${report}" DIRECTORY)
  file(MAKE_DIRECTORY "${results}" "${report_folder}")
  return()
endif()

string(REGEX REPLACE "([[*?])" "[\\1]" pattern "${results}")
file(GLOB names RELATIVE "${results}" "${pattern}/*.json")
if(NOT names)
  message("No check ran, so there is no report.")
  return()
endif()
list(SORT names COMPARE NATURAL)
set(command "")
_clport_append_quoted(command "${program}" report -o "${report}")
foreach(name IN LISTS names)
  _clport_append_quoted(command "${results}/${name}")
endforeach()
cmake_language(EVAL CODE "execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)")
