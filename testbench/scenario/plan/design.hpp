#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "input/section.hpp"

namespace weft {

inline constexpr const char* kFlitLink = "flit";
inline constexpr const char* kAxiStream = "axi4-stream";

/// What becomes of a packet whose last beat says that it is bad.
enum class BadPackets : std::uint8_t { never_sent, passed, dropped, either };

/// What the scoreboard holds a design to, beyond the rules of its pins.
struct Promises {
  bool keeps_order = true;  ///< from one input to one output, on one lane
  BadPackets bad_packets = BadPackets::passed;
  // In cycles in which the bench holds nothing back.
  Cycle latency = kNoCycle;
  Cycle longest_silence = 10'000;
};

/// A user's RTL, which stands for some devices, or for a module inside them. See docs/own-rtl.md.
struct Design {
  /// A key of one of the user's own maps, with its value or values.
  struct Entry {
    std::vector<std::string> values;
    Location where;
  };
  using Entries = std::map<std::string, Entry>;

  Location where;
  std::string top;
  std::filesystem::path folder;        ///< that Verilator runs in
  std::vector<std::string> arguments;  ///< Verilator's: the sources, folders and defines
  bool uses_weft_rtl = false;
  Entries parameters;
  Entries ports;  ///< by the interface's name for each
  Entries ties;   ///< by the design's name for each
  std::string interface;
  bool routes_by_address = false;  ///< AXI4-Stream's TDEST is that, and not the output
  int tdest_shift = 0;
  int reset_cycles = 16;
  int start_cycles = 1;
  Promises promises;
  std::vector<int> devices;
  std::string module;  ///< if that is what it stands for

  bool is_device() const { return module.empty(); }
};

/// All but `stands_for`.
Design read_design(Section& section, const std::vector<std::string>& interfaces);
void read_start_up(Section& section, Design& design);
void read_promises(Section& section, BadPackets usual, Promises& promises);

}  // namespace weft
