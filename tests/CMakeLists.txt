# None of this is in the default build: `ctest` and `./run tests` ask for weft_test_programs.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)

function(weft_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  weft_warnings(${name})
  target_compile_options(${name} PRIVATE -O0)  # the libraries do the work; this halves the build
  add_dependencies(weft_test_programs ${name})
endfunction()

add_custom_target(weft_test_programs DEPENDS weft weft_models weft_reference)

foreach(example own_clock own_module own_platform)
  weft_test_program(${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  target_link_libraries(${example} PRIVATE Weft::tlm)
endforeach()
add_subdirectory(${PROJECT_SOURCE_DIR}/docs/examples/riscv riscv)

file(GLOB variants ${PROJECT_SOURCE_DIR}/docs/examples/extending/*.cpp)
weft_test_program(weft_extended ${variants})
target_link_libraries(weft_extended PRIVATE weft_cli)

file(GLOB constrained_random CONFIGURE_DEPENDS constrained_random/*.cpp)
add_library(weft_test_support STATIC support/random_scenario.cpp support/runs.cpp ${constrained_random}
            accuracy/comparison.cpp accuracy/loaded_scenario.cpp accuracy/long_scenario.cpp
            defaults/drawn_scenario.cpp
            defaults/rules.cpp)
target_compile_options(weft_test_support PRIVATE $<$<CONFIG:Release>:-O1>)
weft_warnings(weft_test_support)
weft_compile_together(weft_test_support)
target_include_directories(weft_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_test_support PUBLIC Weft::tools fmt::fmt)
target_compile_definitions(weft_test_support PUBLIC
  WEFT_PROGRAM="$<TARGET_FILE:weft>"
  WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WEFT_BINARY_DIR="${PROJECT_BINARY_DIR}"
  WEFT_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/models")

weft_test_program(weft_campaign campaign/campaign.cpp support/quiet_main.cpp)
target_link_libraries(weft_campaign PRIVATE weft_test_support CLI11::CLI11)

weft_test_program(weft_mutation mutation/hunt.cpp mutation/mutation.cpp mutation/mutants.cpp
                  mutation/trials.cpp support/quiet_main.cpp)
weft_compile_together(weft_mutation)
target_link_libraries(weft_mutation PRIVATE weft_test_support CLI11::CLI11)

file(GLOB bench_parts CONFIGURE_DEPENDS bench/*.cpp)
weft_test_program(weft_bench ${bench_parts} support/quiet_main.cpp)
weft_compile_together(weft_bench)
target_link_libraries(weft_bench PRIVATE weft_test_support CLI11::CLI11)

weft_test_program(weft_accuracy accuracy/accuracy.cpp support/quiet_main.cpp)
target_link_libraries(weft_accuracy PRIVATE weft_test_support CLI11::CLI11)
weft_test_program(weft_skips accuracy/skips.cpp support/quiet_main.cpp)
target_link_libraries(weft_skips PRIVATE weft_test_support CLI11::CLI11)

weft_test_program(weft_defaults defaults/defaults.cpp support/quiet_main.cpp)
target_link_libraries(weft_defaults PRIVATE weft_test_support CLI11::CLI11)

add_library(weft_fuzz_targets OBJECT fuzz/targets.cpp)
add_library(weft_fuzz_main OBJECT fuzz/fuzz.cpp)
foreach(part weft_fuzz_targets weft_fuzz_main)
  weft_warnings(${part})
  target_compile_options(${part} PRIVATE -O0)
  target_link_libraries(${part} PUBLIC weft_test_support)
  add_dependencies(weft_test_programs ${part})
endforeach()
if(WEFT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # SystemC has the program's main.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
                  OUTPUT_VARIABLE fuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
  weft_test_program(weft_fuzz)
  target_link_libraries(weft_fuzz PRIVATE weft_fuzz_main weft_fuzz_targets ${fuzzer})
endif()

find_package(GTest CONFIG QUIET)
if(NOT TARGET GTest::gmock)
  add_test(NAME googletest_is_missing COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()

set(WEFT_TEST_FOLDERS "*" CACHE STRING "The folders of tests/ whose tests are built")
list(TRANSFORM WEFT_TEST_FOLDERS APPEND "/*_test.cpp" OUTPUT_VARIABLE tests)
list(TRANSFORM WEFT_TEST_FOLDERS APPEND "/harness.cpp" OUTPUT_VARIABLE harnesses)
file(GLOB test_sources CONFIGURE_DEPENDS ${tests} ${harnesses})
weft_test_program(weft_tests support/main.cpp ${test_sources})
target_link_libraries(weft_tests PRIVATE weft_fuzz_targets weft_test_support GTest::gmock ZLIB::ZLIB)
weft_compile_together(weft_tests)
weft_precompile(weft_tests <systemc> <tlm> <boost/json/value.hpp> <boost/container/small_vector.hpp> <gmock/gmock.h>)

# A plain `ctest` first builds the programs, whose tests it then lists.
file(GENERATE OUTPUT build_first.cmake CONTENT "
execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" 
                --target $<IF:$<STREQUAL:$<JOIN:${WEFT_TEST_FOLDERS},>,*>,weft_test_programs,weft_tests>
                OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR \"The tests do not build:\\n\${log}\")
endif()
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/build_first.cmake)

# A process for each test, because SystemC elaborates once in each.
include(GoogleTest)
gtest_discover_tests(weft_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 1200)
