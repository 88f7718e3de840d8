# What `cmake --install` puts under a prefix, which can be moved afterwards.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(weft PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
install(TARGETS weft weft_reference EXPORT WeftReference)
install(TARGETS weft_verilated)
install(TARGETS weft_cores weft_cores_whole weft_tlm weft_tlm_whole EXPORT WeftModels)
install(EXPORT WeftReference NAMESPACE Weft:: DESTINATION ${package_folder})
install(EXPORT WeftModels NAMESPACE Weft:: DESTINATION ${package_folder})

install(DIRECTORY ${PROJECT_SOURCE_DIR}/systemc/weft ${PROJECT_BINARY_DIR}/systemc/weft
                  ${PROJECT_SOURCE_DIR}/tlm/weft cosim/c_api/weft
        TYPE INCLUDE FILES_MATCHING REGEX "\\.h(pp)?$")

install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${PROJECT_BINARY_DIR}\" --target weft_models
                              COMMAND_ERROR_IS_FATAL ANY)")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/rtl ${PROJECT_SOURCE_DIR}/vectors
                  ${PROJECT_SOURCE_DIR}/synth-scripts ${PROJECT_BINARY_DIR}/models
        DESTINATION ${WEFT_INSTALL_FILES})
install(FILES ${PROJECT_BINARY_DIR}/scenario.schema.json DESTINATION ${WEFT_INSTALL_FILES})
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft)
install(DIRECTORY cosim/sv DESTINATION ${WEFT_INSTALL_FILES}/testbench/cosim)
install(DIRECTORY results/page/web DESTINATION ${WEFT_INSTALL_FILES}/testbench/results/page)

configure_package_config_file(WeftConfig.cmake.in WeftConfig.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS WEFT_INSTALL_FILES)
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/WeftConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/WeftConfigVersion.cmake
              ${PROJECT_SOURCE_DIR}/systemc/find_systemc.cmake
        DESTINATION ${package_folder})

# For a project that has fetched Weft, as WeftConfig.cmake does for one that has found it.
set(Weft_RTL_DIR ${PROJECT_SOURCE_DIR}/rtl CACHE INTERNAL "")
set(Weft_DPI_PACKAGE ${CMAKE_CURRENT_SOURCE_DIR}/cosim/sv/weft_dpi_pkg.sv CACHE INTERNAL "")
