# Makes Weft::systemc. Debian ships SystemC with no CMake package, and SystemC links only with code
# that claims the C++ standard that the library was built with, so find out which that is.
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)

include(CheckCXXSourceCompiles)
block(PROPAGATE WEFT_SYSTEMC_STANDARD)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::SystemC)
  set(CMAKE_REQUIRED_QUIET ON)
  foreach(standard 201703 202002 201402 201103)
    set(CMAKE_REQUIRED_DEFINITIONS -DSC_CPLUSPLUS=${standard}L)
    check_cxx_source_compiles("#include <systemc>\nint sc_main(int, char**) { return 0; }"
                              WEFT_SYSTEMC_IS_${standard})
    if(WEFT_SYSTEMC_IS_${standard})
      set(WEFT_SYSTEMC_STANDARD ${standard}L)
      break()
    endif()
  endforeach()
endblock()
if(NOT WEFT_SYSTEMC_STANDARD)
  message(FATAL_ERROR "SystemC ${SystemC_VERSION} does not link with ${CMAKE_CXX_COMPILER} under any "
                      "C++ standard from 11 to 20. Build SystemC with this compiler.")
endif()

add_library(Weft::systemc INTERFACE IMPORTED GLOBAL)
target_link_libraries(Weft::systemc INTERFACE PkgConfig::SystemC)
target_compile_definitions(Weft::systemc INTERFACE SC_CPLUSPLUS=${WEFT_SYSTEMC_STANDARD})
