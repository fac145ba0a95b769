# Everything that clport builds against. All of it comes from the distribution.

set(CLPORT_LLVM_VERSION 16 CACHE STRING "Major version of the LLVM and Clang to build against")

# A parent project may have brought the package already, and a second copy of its targets would be an error.
macro(_clport_need target)
  if(NOT TARGET ${target})
    find_package(${ARGN} REQUIRED)
  endif()
endmacro()

_clport_need(Threads::Threads Threads)
_clport_need(OpenCL::OpenCL OpenCL)
_clport_need(nlohmann_json::nlohmann_json nlohmann_json 3.11)
_clport_need(tomlplusplus::tomlplusplus tomlplusplus 3.3)
_clport_need(CLI11::CLI11 CLI11 2.1)
_clport_need(fmt::fmt fmt 9)
_clport_need(pugixml::pugixml pugixml)
find_path(CLPORT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(CLPORT_XXHASH_LIBRARY xxhash REQUIRED)

# llvm-config is asked instead of Clang's CMake package, which demands every Clang tool and static library.
find_program(CLPORT_LLVM_CONFIG_${CLPORT_LLVM_VERSION} NAMES llvm-config-${CLPORT_LLVM_VERSION} llvm-config REQUIRED)
foreach(fact IN ITEMS includedir libdir version)
  execute_process(COMMAND "${CLPORT_LLVM_CONFIG_${CLPORT_LLVM_VERSION}}" --${fact}
                  OUTPUT_VARIABLE llvm_${fact} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" CLPORT_LLVM_MAJOR "${llvm_version}")
find_library(clang_library clang-cpp HINTS "${llvm_libdir}" NO_CACHE REQUIRED)
find_library(llvm_library NAMES LLVM-${CLPORT_LLVM_MAJOR} LLVM HINTS "${llvm_libdir}" NO_CACHE REQUIRED)
find_path(CLPORT_CLANG_HEADERS opencl-c-base.h PATHS "${llvm_libdir}/clang/${CLPORT_LLVM_MAJOR}/include"
          NO_DEFAULT_PATH NO_CACHE REQUIRED)

add_library(clport_clang INTERFACE)
target_include_directories(clport_clang SYSTEM INTERFACE "${llvm_includedir}")
target_link_libraries(clport_clang INTERFACE "${clang_library}" "${llvm_library}")
target_compile_definitions(clport_clang INTERFACE CLPORT_CLANG_HEADERS="${CLPORT_CLANG_HEADERS}")
