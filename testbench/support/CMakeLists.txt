# Reading and writing files, processes, and expressions. Nothing here knows of a network.
weft_part(support input system processes output expression)
weft_optimise(weft_support -O1)
weft_shareable(weft_support)
weft_guide_fuzzer(weft_support)
target_compile_definitions(weft_support PRIVATE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(weft_support PUBLIC Weft::cores Boost::json cereal::cereal PkgConfig::RE2
                                   PRIVATE weft_mpi Threads::Threads yaml-cpp ZLIB::ZLIB ${CMAKE_DL_LIBS})

cmake_path(ABSOLUTE_PATH WEFT_INSTALL_FILES BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE files)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${files})
file(RELATIVE_PATH from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${files})
set_property(SOURCE system/product_files.cpp PROPERTY COMPILE_DEFINITIONS
  WEFT_FILES_FROM_PROGRAM="${from_program}" WEFT_FILES_FROM_LIBRARY="${from_library}"
  WEFT_SOURCE_TREE="${PROJECT_SOURCE_DIR}" WEFT_BUILD_TREE="${PROJECT_BINARY_DIR}")
