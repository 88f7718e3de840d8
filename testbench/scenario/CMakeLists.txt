# From a scenario's file to the plan of a run.
weft_part(scenario topoopt keys plan resolve resolve/* assume)
weft_optimise(weft_scenario -O1)
weft_shareable(weft_scenario)
weft_guide_fuzzer(weft_scenario)
weft_precompile(weft_scenario <fmt/ranges.h>)
# Readers are edited often, so each is rebuilt with fewer others.
set_target_properties(weft_scenario PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
target_link_libraries(weft_scenario PUBLIC Weft::workload)

# Only LEMON's templates are used. They call parts of std::allocator that C++20 has dropped.
find_path(LEMON_INCLUDE_DIR lemon/matching.h REQUIRED)
target_include_directories(weft_scenario SYSTEM PRIVATE ${LEMON_INCLUDE_DIR})
set_property(SOURCE topoopt/matching.cpp PROPERTY COMPILE_OPTIONS -std=c++17 -DLEMON_ONLY_TEMPLATES)
set_property(SOURCE topoopt/matching.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
