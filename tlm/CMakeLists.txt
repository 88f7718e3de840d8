weft_library(tlm weft/*)
target_include_directories(weft_tlm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(weft_tlm PUBLIC Weft::cores Weft::systemc)
weft_inline_freely(weft_tlm)

# A packet's way through a switch is in several files, and is quicker if they can inline each other.
set_target_properties(weft_tlm PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(group "checkers;kernel;link;switch" "nic;transactors" "bus;host")
  list(TRANSFORM group REPLACE ".+" "weft/\\0/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources ${patterns})
  list(POP_BACK group name)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endforeach()
