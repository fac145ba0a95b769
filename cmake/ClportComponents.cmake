# How clport's own parts are declared. The build folder has the same shape as an install (bin, libexec/clport,
# share/clport), so the program finds its workers and data relative to itself in both.

function(clport_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         $<IF:$<BOOL:${CLPORT_WERROR}>,-Werror,-Wno-error>)
  # When it optimises, GCC sees overlaps, overflows and unset members in plain uses of std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow -Wno-maybe-uninitialized)
    # It also takes each file of a batch for a header, which other files might include.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  endif()
endfunction()

# install(), unless clport is part of a project that did not ask for its files.
function(clport_install)
  if(CLPORT_INSTALL)
    install(${ARGN})
  endif()
endfunction()

# A run's time goes to Clang, the drivers and the loops over buffers. Optimising the rest further only slows the build.
function(_clport_compile target level)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/harness")
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  clport_warnings(${target})
  if(CLPORT_SANITIZE)
    target_compile_options(${target} PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# The libraries' headers that most files need.
set(clport_common_headers <algorithm> <filesystem> <functional> <map> <mutex> <set> <span> <fmt/format.h>
                          <nlohmann/json.hpp>)

# Most of a file's time goes to the templates that all files use, so files are compiled in batches: one for a part, or
# one for each of its folders. Names that are private to a file must therefore differ within its batch.
function(_clport_batch target by_folder)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLPORT_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    set(group all)
    if(by_folder)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
    endif()
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# clport_part(FOLDER LINKS LIBRARY... [HOT] [BATCH_BY_FOLDER] [REGISTERS_ITSELF]
#             [NO_PRECOMPILED_HEADER|PRECOMPILE HEADER...])
#
# Declares the library clport_FOLDER, of all .cpp files in that folder of harness/ but main.cpp. A run spends its time
# in a HOT one. One that REGISTERS_ITSELF has files that nothing refers to, and is linked whole. With PRECOMPILE it has
# a precompiled header of its own, in place of the common one, which serves no HOT part: GCC crashes on a header that
# was compiled at another level.
function(clport_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 part "HOT;BATCH_BY_FOLDER;REGISTERS_ITSELF;NO_PRECOMPILED_HEADER"
                        "" "LINKS;PRECOMPILE")
  string(REPLACE "/" "_" target "clport_${folder}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/harness/${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(part_REGISTERS_ITSELF)
    add_library(${target} OBJECT ${sources})
    target_sources(${target} INTERFACE $<TARGET_OBJECTS:${target}>)
  else()
    add_library(${target} STATIC ${sources})
  endif()
  target_link_libraries(${target} PUBLIC ${part_LINKS})
  _clport_batch(${target} ${part_BATCH_BY_FOLDER} ${sources})

  if(part_HOT)
    _clport_compile(${target} -O2)
  else()
    _clport_compile(${target} -O1)
  endif()

  if(part_PRECOMPILE OR folder STREQUAL "model")
    target_precompile_headers(${target} PRIVATE ${clport_common_headers} ${part_PRECOMPILE})
  elseif(NOT part_NO_PRECOMPILED_HEADER AND NOT part_HOT)
    target_precompile_headers(${target} REUSE_FROM clport_model)
  endif()

  list(FILTER part_LINKS INCLUDE REGEX "^clport_")
  list(JOIN part_LINKS " " links)
  file(APPEND "${clport_parts_file}" "${folder} ${links}\n")
endfunction()

# Each part's folder and the parts that it links, for the test of the includes.
set(clport_parts_file "${PROJECT_BINARY_DIR}/parts.txt")
file(WRITE "${clport_parts_file}" "")

# clport_program(NAME FOLDER DESTINATION) declares the program that is a part's main.cpp.
function(clport_program name folder destination)
  string(REPLACE "/" "_" part "clport_${folder}")
  add_executable(${name} "${PROJECT_SOURCE_DIR}/harness/${folder}/main.cpp")
  target_link_libraries(${name} PRIVATE ${part})
  _clport_compile(${name} -O1)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${destination}>"
                                           INSTALL_RPATH_USE_LINK_PATH ON)
  clport_install(TARGETS ${name} RUNTIME DESTINATION ${destination})
endfunction()

# clport_data(FOLDER NAME) offers a folder of the source tree as share/clport/NAME.
function(clport_data folder name)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/clport")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/clport/${name}" SYMBOLIC)
  clport_install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION share/clport/${name}
                 PATTERN __pycache__ EXCLUDE)
endfunction()
