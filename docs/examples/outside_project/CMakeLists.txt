# A project that uses an installed Weft:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.25)
project(OutsideProject LANGUAGES C CXX)
enable_testing()

find_package(Weft REQUIRED)
find_program(VERILATOR verilator REQUIRED)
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
add_custom_command(
  OUTPUT dpi/Vdpi_bench
  COMMAND ${VERILATOR} --binary --Mdir dpi --top-module dpi_bench
          -F ${Weft_RTL_DIR}/weft.f ${Weft_DPI_PACKAGE} ${PROJECT_SOURCE_DIR}/dpi_bench.sv
          -LDFLAGS "$<TARGET_FILE:Weft::reference> -Wl,-rpath,$<TARGET_FILE_DIR:Weft::reference>"
          # For a short run, the quickest build.
          -fno-inline --expand-limit 4 -MAKEFLAGS "VM_PARALLEL_BUILDS=0 OPT_FAST=-O0 OPT_GLOBAL=-O0"
  DEPENDS dpi_bench.sv
  VERBATIM)
add_custom_target(from_dpi ALL DEPENDS dpi/Vdpi_bench)
add_test(NAME from_dpi COMMAND dpi/Vdpi_bench +scenario=${scenario})
