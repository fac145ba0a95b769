cmake_minimum_required(VERSION 3.25)
project(clport VERSION 0.1.0 DESCRIPTION "OpenCL build-and-portability test harness" LANGUAGES C CXX)

option(CLPORT_BUILD_TESTS "Build clport's own tests" ${PROJECT_IS_TOP_LEVEL})
option(CLPORT_WERROR "Treat compiler warnings as errors" OFF)
option(CLPORT_SANITIZE "Build the libraries and unit tests with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(ClportDependencies)
include(ClportComponents)

add_subdirectory(harness)

if(CLPORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
