#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "synth/liberty.hpp"

namespace weft {

/// A cell of a library that is a RAM.
struct SramMacro {
  std::string name;
  std::int64_t words = 0;
  std::int64_t width = 0;
  int ports = 0;  ///< its address buses
  double area_um2 = 0;
  double access_ns = 0;  ///< from the clock to the read data
  double setup_ns = 0;
  double least_period_ns = 0;
};

/// The cells that have a `memory` group of type `ram`. Throws `InputError`.
std::vector<SramMacro> read_srams(const LibertyStatement& library, const Location& file);

/// Stands in for the SRAM of a library that has none. It has delays, and no area.
SramMacro assumed_sram(double fo4_ns);

/// One of the RTL's memories, as a memory compiler would build it from banks like one macro.
struct BankedMemory {
  SramMacro macro;
  double area_um2 = 0;
  double access_ns = 0;  ///< with the multiplexer among the banks
  double setup_ns = 0;   ///< with the buffers that reach all of them
};

/// `macros` is not empty. docs/synthesis.md gives the formulas.
BankedMemory build_memory(const std::vector<SramMacro>& macros, std::int64_t width,
                          std::int64_t depth, double fo4_ns);

}  // namespace weft
