# A project that uses an installed Weft:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(OutsideProject LANGUAGES C CXX)
enable_testing()

find_package(Weft REQUIRED)
find_package(verilator REQUIRED)
set(scenario ${PROJECT_SOURCE_DIR}/two_ports.yaml)

# A core behind SystemC signals.
add_executable(from_systemc ../own_clock.cpp)
target_link_libraries(from_systemc PRIVATE Weft::tlm)
add_test(NAME from_systemc COMMAND from_systemc)

# The reference, from C.
add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE Weft::reference)
add_test(NAME from_c COMMAND from_c ${scenario})

# The reference beside some RTL, in a SystemVerilog bench. Here that RTL is Weft's own.
add_executable(from_dpi)
verilate(from_dpi TOP_MODULE dpi_bench
         VERILATOR_ARGS --main --timing -fno-inline --expand-limit 4 -F ${Weft_RTL_DIR}/weft.f
         SOURCES ${Weft_DPI_PACKAGE} dpi_bench.sv)
set_target_properties(from_dpi PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)  # of many small files
target_link_libraries(from_dpi PRIVATE Weft::reference)
add_test(NAME from_dpi COMMAND from_dpi +scenario=${scenario})
