# Devices at their pins: the reference model, Verilated RTL, and the scoreboard.

# The pins need no SystemC, so that the C API needs none.
weft_part(pins pins)
weft_optimise(weft_pins -O1)
weft_shareable(weft_pins)
target_link_libraries(weft_pins PUBLIC Weft::scenario)

add_library(weft_reference SHARED c_api/reference.cpp)
add_library(Weft::reference ALIAS weft_reference)
weft_warnings(weft_reference)
weft_shareable(weft_reference)
weft_optimise(weft_reference -O1)
set_target_properties(weft_reference PROPERTIES EXPORT_NAME reference SOVERSION 1
                                                LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(weft_reference PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/c_api>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(weft_reference PRIVATE Weft::pins fmt::fmt)
target_link_options(weft_reference PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL LINKER:--as-needed)

# Verilator's runtime is shared, because the models that are loaded later need it too.
set(verilator_include ${VERILATOR_ROOT}/include)
add_library(weft_verilated SHARED verilated/runtime/rtl_messages.cpp ${verilator_include}/verilated.cpp
            ${verilator_include}/verilated_cov.cpp ${verilator_include}/verilated_dpi.cpp
            ${verilator_include}/verilated_fst_c.cpp
            ${verilator_include}/verilated_threads.cpp)
target_include_directories(weft_verilated SYSTEM PUBLIC ${verilator_include} ${verilator_include}/vltstd)
target_compile_options(weft_verilated PRIVATE
                       -O1 -w -include ${CMAKE_CURRENT_SOURCE_DIR}/verilated/runtime/rtl_messages.hpp)
target_link_libraries(weft_verilated PRIVATE Threads::Threads ZLIB::ZLIB)
if(EXISTS ${verilator_include}/fstcpp)  # later Verilators write waves with it
  find_library(LZ4_LIBRARY lz4 REQUIRED)
  target_link_libraries(weft_verilated PRIVATE ${LZ4_LIBRARY})
endif()

find_program(WEFT_VERILATOR verilator REQUIRED HINTS ${VERILATOR_ROOT}/bin ${VERILATOR_ROOT}/../../bin)
configure_file(verilated/toolchain.hpp.in verilated/toolchain.hpp)

weft_part(cosim verilated scoreboard)
weft_optimise(weft_cosim -O2)
# include/ has what a platform of a user's own calls.
target_include_directories(weft_cosim PUBLIC include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(weft_cosim PUBLIC Weft::pins Weft::tlm PRIVATE weft_verilated ${CMAKE_DL_LIBS})
