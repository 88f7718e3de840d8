# The program.
file(GLOB commands CONFIGURE_DEPENDS *.cpp)
list(FILTER commands EXCLUDE REGEX "/prebuild\\.cpp$")
add_library(weft_cli OBJECT ${commands})
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_include_directories(weft_cli PUBLIC ${PROJECT_SOURCE_DIR}/testbench)
target_link_libraries(weft_cli PUBLIC Weft::tools fmt::fmt PRIVATE CLI11::CLI11)
weft_warnings(weft_cli)
weft_compile_together(weft_cli)
weft_optimise(weft_cli -Og)

add_executable(weft)
add_executable(Weft::weft ALIAS weft)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(weft PRIVATE weft_cli)
add_custom_command(TARGET weft POST_BUILD COMMAND weft schema --json ${PROJECT_BINARY_DIR}/scenario.schema.json)

# A run Verilates what it needs on first use. This does so ahead, for a package to bring along.
add_executable(weft_prebuild EXCLUDE_FROM_ALL prebuild.cpp)
target_link_libraries(weft_prebuild PRIVATE Weft::tools)
weft_warnings(weft_prebuild)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/models)
file(GLOB_RECURSE model_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/* ${PROJECT_SOURCE_DIR}/vectors/*)
add_custom_command(
  OUTPUT models.stamp
  COMMAND ${CMAKE_COMMAND} -E env SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1 $<TARGET_FILE:weft_prebuild>
          ${PROJECT_SOURCE_DIR}/vectors/odcc ${PROJECT_SOURCE_DIR}/vectors/theory
  COMMAND ${CMAKE_COMMAND} -E touch models.stamp
  DEPENDS weft_prebuild ${model_inputs}
  COMMENT "Verilating the sizes that the vectors need"
  USES_TERMINAL VERBATIM)
add_custom_target(weft_models DEPENDS models.stamp)
