set(package ${PROJECT_SOURCE_DIR}/rtl/pkg/weft_pkg.sv)
set(layout ${CMAKE_CURRENT_BINARY_DIR}/weft/protocol/layout.hpp)
add_custom_command(
  OUTPUT ${layout}
  COMMAND ${CMAKE_COMMAND} -DPACKAGE=${package} -DOUTPUT=${layout}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/generate_layout.cmake
  DEPENDS ${package} generate_layout.cmake
  VERBATIM)

# Plain C++. Only the header weft/modules/core_module.hpp needs Weft::systemc as well.
weft_library(cores weft/*)
target_sources(weft_cores PRIVATE ${layout})
target_include_directories(weft_cores PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
