#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

enum class Direction : std::uint8_t { in, out, unknown };

/// One pin of an interface, or of a Verilated module.
struct PinSpec {
  struct Field {
    std::string name;
    int first;
    int width;
  };

  std::string name;
  Direction direction = Direction::in;
  int width = 1;
  int count = 0;  ///< of an array, with an element for each port; 0 for a single pin
  std::vector<Field> fields;
  // For a user's design.
  bool is_optional = false;
  bool is_number = false;          ///< the design may give it fewer bits
  std::vector<std::string> usual;  ///< other names that it is looked for under
};

/// An interface's pins. The first two are the clock and the reset, which is active low.
using PinTable = std::vector<PinSpec>;

PinTable clock_and_reset(const std::string& clock = "clk_i", const std::string& reset = "rst_ni");

/// Those of the device's RTL, built for so many ports. A pin is optional if the setup can do
/// without.
PinTable flit_pins(const SwitchSetup& setup, int ports);
PinTable flit_pins(const NicSetup& setup, int ports);

inline int beat_bytes_of(const SwitchSpec& spec) { return spec.beat_bytes(); }
inline int beat_bytes_of(const NicSpec& spec) { return spec.beat_bytes; }

/// The rate of a link that moves a beat in every cycle.
inline Rate pin_rate(const SwitchSpec& spec) {
  return Rate(8'000'000'000'000 / spec.clock.period().count() * spec.beat_bytes());
}

}  // namespace weft
