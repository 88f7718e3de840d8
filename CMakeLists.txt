cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES CXX)

option(WEFT_TESTS "Offer the tests, examples and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_MPI "Use MPI, if it and Boost.MPI are found" ON)
option(WEFT_PROTOBUF "Read Chakra traces, if protobuf is found" ON)
option(WEFT_SANITIZE "Check addresses and undefined behaviour; with Clang, offer weft_fuzz" OFF)
option(WEFT_UNITY "Compile several sources as one, which is quicker" ON)
option(WEFT_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)  # in a project that has fetched Weft, and has not chosen
endif()
if(WEFT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
# GCC collects its garbage less often with this, which saves a tenth of its time.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1048576>")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(GNUInstallDirs)
set(WEFT_INSTALL_FILES ${CMAKE_INSTALL_DATADIR}/weft)

find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)
find_package(Threads REQUIRED)
find_package(verilator REQUIRED HINTS $ENV{VERILATOR_ROOT})
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
include(systemc/find_systemc.cmake)

function(weft_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                                           $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>
                                           $<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Most of a source's time goes on the headers and templates that it shares with its neighbours, so
# several are compiled as one. A variant is compiled alone, so that its own names can be any.
function(weft_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WEFT_UNITY} UNITY_BUILD_BATCH_SIZE 16)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    file(STRINGS ${source} registers REGEX "^const bool k[A-Za-z]* =" LIMIT_COUNT 1)
    if(registers)
      set_property(SOURCE ${source} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# GCC limits how far inlining may grow a unit, and several sources as one would reach that limit.
function(weft_inline_freely target)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
endfunction()

function(weft_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map>
                            <memory> <set> <sstream> <variant> <fmt/format.h> ${ARGN})
endfunction()

# Makes Weft::NAME from every source in the given folders. Users link it whole, because a variant
# (an allocator, a topology) registers itself and nothing refers to its file.
function(weft_library name)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(weft_${name} STATIC ${sources})
  weft_warnings(weft_${name})
  weft_compile_together(weft_${name})
  target_compile_features(weft_${name} PUBLIC cxx_std_20)
  target_link_libraries(weft_${name} PRIVATE fmt::fmt)
  add_library(weft_${name}_whole INTERFACE)
  target_link_libraries(weft_${name}_whole INTERFACE
    "$<BUILD_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,weft_${name}>>"
    "$<INSTALL_INTERFACE:$<LINK_LIBRARY:WHOLE_ARCHIVE,Weft::weft_${name}>>")
  add_library(Weft::${name} ALIAS weft_${name}_whole)
  set_target_properties(weft_${name}_whole PROPERTIES EXPORT_NAME ${name})
endfunction()

# For code that also goes into the shared library of the C API.
function(weft_shareable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
endfunction()

add_subdirectory(systemc)
add_subdirectory(tlm)
add_subdirectory(testbench)

if(PROJECT_IS_TOP_LEVEL)
  include(testbench/package.cmake)
endif()
if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
