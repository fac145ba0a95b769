# How clport's own parts are declared. The build folder has the same shape as an install (bin, libexec/clport,
# share/clport), so the program finds its workers and data relative to itself in both.

# The sources of a part are all the .cpp files in its folder of harness/.
function(_clport_compile target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/harness/${folder}/*.cpp")
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/harness")
  target_link_libraries(${target} PUBLIC ${ARGN})
  clport_warnings(${target})
endfunction()

function(clport_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         $<IF:$<BOOL:${CLPORT_WERROR}>,-Werror,-Wno-error>)
  # When it optimises, GCC sees overlaps, overflows and unset members in plain uses of std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow -Wno-maybe-uninitialized)
  endif()
endfunction()

# clport_precompile(TARGET HEADER...) precompiles the libraries' headers that most files need, which halves a clean
# build. clang-tidy sees each file without them, and so finds a missing #include.
function(clport_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> <map> <mutex> <set> <span>
                            <fmt/format.h> <nlohmann/json.hpp> ${ARGN})
endfunction()

# install(), unless clport is part of a project that did not ask for its files.
function(clport_install)
  if(CLPORT_INSTALL)
    install(${ARGN})
  endif()
endfunction()

# clport_library(FOLDER LIBRARY...) declares clport_FOLDER.
function(clport_library folder)
  add_library(clport_${folder} STATIC)
  _clport_compile(clport_${folder} ${folder} ${ARGN})
  if(CLPORT_SANITIZE)
    target_compile_options(clport_${folder} PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(clport_${folder} PUBLIC -fsanitize=address,undefined)
  endif()
endfunction()

# clport_program(NAME FOLDER DESTINATION LIBRARY...)
function(clport_program name folder destination)
  add_executable(${name})
  _clport_compile(${name} ${folder} ${ARGN})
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
