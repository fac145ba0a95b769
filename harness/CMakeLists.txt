clport_library(support fmt::fmt "${CLPORT_XXHASH_LIBRARY}")
target_include_directories(clport_support SYSTEM PRIVATE "${CLPORT_XXHASH_INCLUDE_DIR}")
clport_library(model clport_support nlohmann_json::nlohmann_json)
clport_library(workers clport_model Threads::Threads)
clport_library(values clport_model)
clport_library(input clport_values tomlplusplus::tomlplusplus)
clport_library(engine clport_input clport_workers)
clport_library(output clport_workers pugixml::pugixml)
clport_library(recording clport_engine)

clport_program(clport cli bin clport_recording clport_engine clport_output CLI11::CLI11)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS CLPORT_VERSION="${PROJECT_VERSION}")

clport_program(clport-analyzer analyzer libexec/clport clport_workers clport_clang)

clport_program(clport-device device libexec/clport clport_workers OpenCL::OpenCL ${CMAKE_DL_LIBS})
# Intel's CPU driver brings a libstdc++ of its own, and vanishes silently beside an older one. So the worker loads no
# C++ library, fmt's included, and hides its own copy, which would break PoCL's.
target_link_options(clport-device PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_property(TARGET clport_support clport-device APPEND PROPERTY COMPILE_DEFINITIONS FMT_HEADER_ONLY)

# The layer is loaded into other people's programs: it exports its entry points alone, and reaches OpenCL only
# through the table that the loader hands it.
add_library(clport-record MODULE)
_clport_compile(clport-record record clport_recording)
target_include_directories(clport-record SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_options(clport-record PRIVATE LINKER:--as-needed LINKER:--no-undefined LINKER:-z,nodelete
                                          "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/record/exports.map")
set_target_properties(clport-record PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/libexec/clport>")
clport_install(TARGETS clport-record LIBRARY DESTINATION libexec/clport)

foreach(target IN ITEMS clport_model clport_values clport_input clport_engine clport_output clport_recording clport
                        clport-device)
  clport_precompile(${target})
endforeach()
clport_precompile(clport-analyzer <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/Expr.h> <clang/AST/TypeLoc.h>
                  <clang/Analysis/CFG.h> <clang/Basic/TargetInfo.h> <clang/Lex/Preprocessor.h>)

# A run's time goes to Clang, the drivers and the loops over buffers. Optimising the rest further only slows the build.
foreach(target IN ITEMS clport_model clport_input clport_engine clport_output clport_recording clport clport-device)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
target_compile_options(clport-analyzer PRIVATE $<$<CONFIG:Release>:-O2>)
# GCC sees a null pointer inside Clang's own lazy lists of base classes.
file(GLOB layout_sources analyzer/layout/*.cpp)
set_source_files_properties(${layout_sources} PROPERTIES COMPILE_OPTIONS -Wno-nonnull)

add_dependencies(clport clport-analyzer clport-device clport-record)

clport_data(harness/targets targets)
clport_data(docs/rules rules)
clport_data(reports reports)
clport_data(harness/reference reference)
