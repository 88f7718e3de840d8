# The parts, in order. Each is a library whose folder is the root of its includes, so it can see
# only the parts that it links, and those are earlier ones.
function(weft_part name)
  weft_library(${name} ${ARGN})
  target_include_directories(weft_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# The models are built at -O3. These parts take less of a run's time, and most of the build's.
function(weft_optimise target level)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:${level}>)
endfunction()

# Only the parsers guide libFuzzer, which reads every counter after each input.
function(weft_guide_fuzzer target)
  if(WEFT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
find_package(Boost 1.81 QUIET OPTIONAL_COMPONENTS mpi serialization)
add_library(weft_mpi INTERFACE)
if(WEFT_MPI AND TARGET MPI::MPI_CXX AND TARGET Boost::mpi)
  target_compile_definitions(weft_mpi INTERFACE WEFT_HAS_MPI)
  target_link_libraries(weft_mpi INTERFACE Boost::mpi Boost::serialization MPI::MPI_CXX)
endif()

foreach(part support network workload scenario cosim sim results tools cli)
  add_subdirectory(${part})
endforeach()

include(install.cmake)
