weft_library(support input system)
weft_shareable(weft_support)
target_include_directories(weft_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(weft_support PRIVATE BOOST_PROCESS_USE_STD_FS)
target_link_libraries(weft_support PUBLIC Weft::cores PRIVATE Boost::headers Threads::Threads yaml-cpp ${CMAKE_DL_LIBS})
cmake_path(ABSOLUTE_PATH WEFT_INSTALL_FILES BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE files)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${files})
file(RELATIVE_PATH from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${files})
set_property(SOURCE system/product_files.cpp PROPERTY COMPILE_DEFINITIONS
  WEFT_FILES_FROM_PROGRAM="${from_program}" WEFT_FILES_FROM_LIBRARY="${from_library}"
  WEFT_SOURCE_TREE="${PROJECT_SOURCE_DIR}" WEFT_BUILD_TREE="${PROJECT_BINARY_DIR}")

# It takes only the plain value types from tlm/, and so needs no SystemC.
weft_library(scenario topology routing collective workload training traffic hosts formats topoopt scenario)
weft_shareable(weft_scenario)
target_include_directories(weft_scenario PUBLIC ${PROJECT_SOURCE_DIR}/tlm)
target_link_libraries(weft_scenario PUBLIC Weft::support PRIVATE Boost::headers)
find_library(LIBCSV_LIBRARY csv REQUIRED)
target_link_libraries(weft_scenario PRIVATE ${LIBCSV_LIBRARY})
# Only LEMON's templates are used. They call parts of std::allocator that C++20 has dropped.
find_path(LEMON_INCLUDE_DIR lemon/matching.h REQUIRED)
target_include_directories(weft_scenario SYSTEM PRIVATE ${LEMON_INCLUDE_DIR})
set_property(SOURCE topoopt/matching.cpp PROPERTY COMPILE_OPTIONS -std=c++17 -DLEMON_ONLY_TEMPLATES)

weft_library(pins pins)
weft_shareable(weft_pins)
target_link_libraries(weft_pins PUBLIC Weft::support PRIVATE Boost::headers)

add_library(weft_reference SHARED c_api/reference.cpp)
add_library(Weft::reference ALIAS weft_reference)
weft_warnings(weft_reference)
weft_shareable(weft_reference)
set_target_properties(weft_reference PROPERTIES EXPORT_NAME reference SOVERSION 1
                                                LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(weft_reference PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c_api>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(weft_reference PRIVATE Weft::pins Weft::scenario fmt::fmt)
target_link_options(weft_reference PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)

# Verilator's runtime is shared, because the models that are loaded later need it too.
set(verilator_include ${VERILATOR_ROOT}/include)
add_library(weft_verilated SHARED cosim/runtime/rtl_messages.cpp ${verilator_include}/verilated.cpp
            ${verilator_include}/verilated_cov.cpp ${verilator_include}/verilated_dpi.cpp
            ${verilator_include}/verilated_fst_c.cpp
            ${verilator_include}/verilated_threads.cpp)
target_include_directories(weft_verilated SYSTEM PUBLIC ${verilator_include} ${verilator_include}/vltstd)
target_compile_options(weft_verilated PRIVATE
                       -O1 -w -include ${CMAKE_CURRENT_SOURCE_DIR}/cosim/runtime/rtl_messages.hpp)
target_link_libraries(weft_verilated PRIVATE Threads::Threads ZLIB::ZLIB)
if(EXISTS ${verilator_include}/fstcpp)  # later Verilators write waves with it
  find_library(LZ4_LIBRARY lz4 REQUIRED)
  target_link_libraries(weft_verilated PRIVATE ${LZ4_LIBRARY})
endif()

find_program(WEFT_VERILATOR verilator REQUIRED HINTS ${VERILATOR_ROOT}/bin ${VERILATOR_ROOT}/../../bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/models)
configure_file(cosim/toolchain.hpp.in cosim/toolchain.hpp)

weft_library(cosim cosim)
target_include_directories(weft_cosim PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(weft_cosim PUBLIC Weft::pins Weft::scenario Weft::tlm
                                 PRIVATE weft_verilated Boost::headers ${CMAKE_DL_LIBS})

weft_library(testbench scoreboard verify ranks traces assume execution fabric platform measure report inspect vectors synth study page schema)
target_link_libraries(weft_testbench PUBLIC Weft::cosim Weft::scenario Boost::json cereal::cereal
                                     PRIVATE ZLIB::ZLIB)

if(WEFT_PROTOBUF)
  find_package(Protobuf QUIET)
endif()
if(TARGET protobuf::libprotobuf-lite AND TARGET protobuf::protoc AND WEFT_PROTOBUF)
  protobuf_generate_cpp(chakra_source chakra_header traces/chakra.proto)
  add_library(weft_chakra STATIC ${chakra_source})
  target_include_directories(weft_chakra SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(weft_chakra PUBLIC protobuf::libprotobuf-lite)
  target_link_libraries(weft_testbench PRIVATE weft_chakra)
  set_property(SOURCE traces/chakra.cpp APPEND PROPERTY COMPILE_DEFINITIONS WEFT_HAS_PROTOBUF)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
find_package(Boost 1.81 QUIET OPTIONAL_COMPONENTS mpi serialization)
if(WEFT_MPI AND TARGET MPI::MPI_CXX AND TARGET Boost::mpi)
  set_property(SOURCE ranks/launched_ranks.cpp study/mpi_workers.cpp APPEND PROPERTY COMPILE_DEFINITIONS WEFT_HAS_MPI)
  target_link_libraries(weft_testbench PRIVATE Boost::mpi Boost::serialization MPI::MPI_CXX)
endif()

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER commands EXCLUDE REGEX "/prebuild\\.cpp$")
add_library(weft_cli OBJECT ${commands})
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_cli PUBLIC Weft::testbench fmt::fmt PRIVATE CLI11::CLI11)
weft_warnings(weft_cli)
weft_precompile(weft_cli <boost/json/value.hpp>)

add_executable(weft)
add_executable(Weft::weft ALIAS weft)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(weft PRIVATE weft_cli)
add_custom_command(TARGET weft POST_BUILD COMMAND weft schema --json ${PROJECT_BINARY_DIR}/scenario.schema.json)

# These take no time to run, and much to compile at -O3. Clang refuses a precompiled header of
# another level.
file(GLOB unhurried assume/*.cpp cli/*.cpp page/*.cpp schema/*.cpp study/*.cpp synth/*.cpp vectors/*.cpp verify/*.cpp)
set_property(SOURCE ${unhurried} APPEND PROPERTY COMPILE_OPTIONS
             $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:-O1>)

if(WEFT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Only the parsers guide libFuzzer, which reads every counter after each input.
  target_compile_options(weft_support PRIVATE -fsanitize=fuzzer-no-link)
  target_compile_options(weft_scenario PRIVATE -fsanitize=fuzzer-no-link)
  file(GLOB parsers assume/*.cpp traces/*.cpp page/*.cpp study/axis.cpp study/condition.cpp study/journal.cpp
                    study/quantity.cpp study/study_reader.cpp vectors/expression.cpp vectors/result_path.cpp vectors/vector.cpp)
  set_property(SOURCE ${parsers} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  set_property(SOURCE ${parsers} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()

weft_precompile(weft_scenario)
weft_precompile(weft_cosim)
weft_precompile(weft_testbench <systemc> <tlm> <boost/json/value.hpp> <boost/container/small_vector.hpp>)
set_property(SOURCE topoopt/matching.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)

add_executable(weft_prebuild cli/prebuild.cpp)
target_link_libraries(weft_prebuild PRIVATE Weft::testbench)
weft_warnings(weft_prebuild)

file(GLOB_RECURSE model_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/* ${PROJECT_SOURCE_DIR}/vectors/*)
add_custom_command(
  OUTPUT models.stamp
  COMMAND ${CMAKE_COMMAND} -E env SYSTEMC_DISABLE_COPYRIGHT_MESSAGE=1 $<TARGET_FILE:weft_prebuild>
          ${PROJECT_SOURCE_DIR}/vectors/odcc ${PROJECT_SOURCE_DIR}/vectors/theory
  COMMAND ${CMAKE_COMMAND} -E touch models.stamp
  DEPENDS weft_prebuild ${model_inputs}
  COMMENT "Verilating the sizes that the vectors need"
  USES_TERMINAL VERBATIM)
add_custom_target(weft_models ALL DEPENDS models.stamp)

include(install.cmake)
