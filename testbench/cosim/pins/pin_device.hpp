#pragma once

#include <string>

#include "pins/pin.hpp"
#include "weft/base/time.hpp"

namespace weft {

/// A tick that resets or configures a device, outside the run's time.
inline constexpr Cycle kSetUpCycle = -1;

inline constexpr int kResetCycles = 2;

/// How long a device is held in reset, and left alone afterwards.
struct StartUp {
  int reset_cycles = kResetCycles;
  int idle_cycles = 0;  ///< after those, before it takes any input
};

/// Anything with a clock and pins: Verilated RTL, a user's design behind its map of ports, or the
/// reference model. Its inputs start as zeros.
class PinDevice {
 public:
  virtual ~PinDevice() = default;

  /// False for a pin of its interface that it does without. Such an output reads as zeros.
  virtual bool has_pin(const std::string& name) const = 0;
  /// Good for the device's life.
  virtual Pin pin(const std::string& name) const = 0;
  /// The rising edge of cycle `now`.
  virtual void tick(Cycle now) = 0;
  virtual StartUp start_up() const { return {}; }
};

}  // namespace weft
