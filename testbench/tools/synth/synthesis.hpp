#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "verilated/rtl_build.hpp"

namespace weft {

/// What `weft synth` maps a design to, and from which sources.
struct SynthesisOptions {
  std::filesystem::path rtl;                   ///< an edited copy of rtl/
  std::vector<std::filesystem::path> liberty;  ///< by default the OSU 180 nm library
  double activity = 0.2;                       ///< toggles of each net in a cycle, at full load
  bool fpga = false;
};

/// One with read_slang. Throws `InputError`.
std::filesystem::path find_yosys();

/// The figures that docs/synthesis.md describes, from the cache or from Yosys and OpenSTA.
/// Throws `InputError`.
boost::json::object synthesise(const RtlDesign& design, const SynthesisOptions& options);
std::string summarise_synthesis(const boost::json::object& figures);

}  // namespace weft
