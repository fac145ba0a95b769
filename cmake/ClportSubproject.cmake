# Keeps a parent project's ways from clport's own targets. All of it is local to clport's folder.

if(PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The parent's options and linters are meant for its own code.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" INCLUDE_DIRECTORIES "" LINK_OPTIONS "")
foreach(setting IN ITEMS UNITY_BUILD COMPILE_WARNING_AS_ERROR CXX_CLANG_TIDY CXX_CPPCHECK CXX_INCLUDE_WHAT_YOU_USE
                         AUTOMOC AUTOUIC CXX_SCAN_FOR_MODULES)
  set(CMAKE_${setting} "")
endforeach()

# The program finds its workers by their place in the build folder.
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER "${configuration}" configuration)
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${configuration})
  unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${configuration})
  unset(CMAKE_${configuration}_POSTFIX)
endforeach()

# project() gives the first version that it meets to a parent that has none, whose packages would then bear it.
if(CMAKE_PROJECT_VERSION STREQUAL PROJECT_VERSION AND NOT ${CMAKE_PROJECT_NAME}_VERSION)
  foreach(part IN ITEMS "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()
