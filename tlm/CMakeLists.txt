weft_library(tlm weft/*)
target_include_directories(weft_tlm PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(weft_tlm PUBLIC Weft::cores Weft::systemc)
weft_inline_freely(weft_tlm)
