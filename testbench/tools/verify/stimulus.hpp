#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "input/section.hpp"
#include "weft/base/random.hpp"

namespace weft {

/// One thing that a bench does.
struct Stimulus {
  enum class Kind : std::uint8_t {
    packet,          ///< is offered to an input; to a block, it is one request
    stall,           ///< an output is not ready
    starve,          ///< an output gets no credit back
    wait_for_valid,  ///< an output is ready only once it has seen a beat on offer
    reset,
  };

  Kind kind = Kind::packet;
  int port = 0;
  Cycle at = 0;
  // A packet.
  int to = 0;
  int bytes = 0;
  int lane = 0;
  int gap = 0;  ///< idle cycles between its beats
  bool is_bad = false;
  // The others.
  Cycle cycles = 0;
  int percent = 100;  ///< of those cycles, drawn at random

  bool operator==(const Stimulus&) const = default;
};

/// A case, in order of time.
using Stimuli = std::vector<Stimulus>;

/// What can be done to a device, or what the user wants done.
struct Constraints {
  int inputs = 1;
  int outputs = 1;
  std::vector<int> destinations{0};
  int lanes = 1;
  // A block's requests have no size.
  int least_bytes = 0;
  int most_bytes = 0;
  int byte_step = 1;
  int beat_bytes = 1;
  int most_packets = 0;
  bool stalls = true;
  bool starves = false;
  bool waits_for_valid = false;
  bool gaps = false;
  bool errors = false;
  bool resets = true;
};

/// Each case has a character of its own: its pattern, its sizes, and which troubles it has.
Stimuli draw_case(const Constraints& constraints, Seed seed);

/// As an item of `verify.directed`.
std::string to_yaml(const Stimulus& stimulus, const Constraints& constraints);
/// Throws `InputError` for what the device cannot be given.
Stimulus read_stimulus(Section& item, const Constraints& constraints);

}  // namespace weft
