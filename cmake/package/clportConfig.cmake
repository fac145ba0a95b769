# What find_package(clport) gives: the program as clport::clport, and clport_add_tests.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(clport_FOUND FALSE)
  set(clport_NOT_FOUND_MESSAGE "clport_add_tests needs CMake 3.20 or later")
  return()
endif()

if(NOT TARGET clport::clport)
  get_filename_component(_clport_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/clport" ABSOLUTE)
  add_executable(clport::clport IMPORTED)
  set_target_properties(clport::clport PROPERTIES IMPORTED_LOCATION "${_clport_program}")
  unset(_clport_program)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ClportAddTests.cmake")
