find_package(GTest REQUIRED)
find_path(CLPORT_RAPIDCHECK_INCLUDE_DIR rapidcheck.h REQUIRED)
find_library(CLPORT_RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(clport-unit-tests ${unit_sources})
target_include_directories(clport-unit-tests SYSTEM PRIVATE "${CLPORT_RAPIDCHECK_INCLUDE_DIR}")
target_link_libraries(clport-unit-tests PRIVATE clport_stages clport_tools GTest::gmock_main
                                                "${CLPORT_RAPIDCHECK_LIBRARY}")
# For this file alone: ccache cannot reuse in another checkout what was compiled with the path.
set_source_files_properties(unit/fuzz_corpus_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS CLPORT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# One folder below the build's root, like the program, so that it finds the same workers and data.
set_target_properties(clport-unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/tests>")
clport_warnings(clport-unit-tests)
add_dependencies(clport-unit-tests clport-analyzer)
set_target_properties(clport-unit-tests PROPERTIES UNITY_BUILD ${CLPORT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_precompile_headers(clport-unit-tests PRIVATE ${clport_common_headers} <gmock/gmock.h>)
target_compile_options(clport-unit-tests PRIVATE -O0)
gtest_discover_tests(clport-unit-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit)

# A program of its own, since clport itself does not link Clang. One batch is quicker than a precompiled header.
file(GLOB analyzer_sources CONFIGURE_DEPENDS unit/analyzer/*.cpp unit/simulator/*.cpp)
add_executable(clport-analyzer-tests ${analyzer_sources})
target_link_libraries(clport-analyzer-tests PRIVATE clport_backends_clang clport_backends_simulator GTest::gmock_main)
set_target_properties(clport-analyzer-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/tests>"
                                                       UNITY_BUILD ${CLPORT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
clport_warnings(clport-analyzer-tests)
target_compile_options(clport-analyzer-tests PRIVATE -O0)
gtest_discover_tests(clport-analyzer-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit)

if(CLPORT_FUZZ)
  # Two files of the language server spare it the engine.
  add_executable(clport-fuzzer fuzz/fuzzer.cpp ../harness/tools/lsp/text.cpp ../harness/tools/lsp/transport.cpp)
  target_link_libraries(clport-fuzzer PRIVATE clport_formats)
  target_link_options(clport-fuzzer PRIVATE -fsanitize=fuzzer)
endif()

add_library(clport-mock-icd MODULE mock_icd/mock_icd.cpp)
target_include_directories(clport-mock-icd SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(clport-mock-icd PRIVATE ${CMAKE_DL_LIBS})
clport_warnings(clport-mock-icd)

function(has_test_modules result python)
  execute_process(COMMAND "${python}" -c "import jinja2, numpy, pytest" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(CLPORT_TEST_PYTHON python3 HINTS /usr/bin VALIDATOR has_test_modules REQUIRED)

# Each file is one test. It counts as skipped when any of its cases was, so that a skip is always seen.
file(GLOB end_to_end CONFIGURE_DEPENDS e2e/test_*.py)
foreach(file IN LISTS end_to_end)
  string(REGEX REPLACE ".*/test_(.*)\\.py$" "\\1" name "${file}")
  add_test(NAME e2e.${name} COMMAND "${CLPORT_TEST_PYTHON}" -B -m pytest -q "${file}"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(e2e.${name} PROPERTIES LABELS e2e SKIP_RETURN_CODE 77 TIMEOUT 1200
                                              ENVIRONMENT "CLPORT_BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()
# The longest start first, also in a new build folder, where CTest has no times to go by.
set_tests_properties(e2e.vendor_targets e2e.report_page e2e.broken_drivers e2e.record_launches e2e.action e2e.package
                     e2e.lint_reuse PROPERTIES COST 100)
# The bundle's tests keep out of the user's own cache.
file(CONFIGURE OUTPUT environment.cmake CONTENT [=[set(ENV{CLPORT_CACHE_DIR} [[@CMAKE_CURRENT_BINARY_DIR@/cache]])]=] @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake")
# The sanitize preset runs these too.
set_property(TEST e2e.lint_samples e2e.lint_gaps e2e.simulate_faults e2e.simulate_language
             APPEND PROPERTY LABELS samples)
