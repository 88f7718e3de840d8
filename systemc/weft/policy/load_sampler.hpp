#pragma once

#include <cstdint>
#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The load of each port as a switch chip knows it: sampled, smoothed and quantised into bands.
///
/// A sample mixes the bytes that a port has sent since the last with those that wait for it. The
/// timer stops when a whole interval has changed nothing, so that an idle switch has no work, and
/// the next packet starts it. Calls come in order of time.
class LoadSampler {
 public:
  explicit LoadSampler(const SwitchSetup& setup);

  void note_arrival(Cycle now);
  void note_sent(Cycle now, int output, int length);
  /// The bytes that wait for an output change.
  void note_queued(Cycle now, int output, int bytes);

  /// For a packet that has just arrived.
  std::uint32_t band(Cycle now, int output) { return ports_[output].band.at(now); }

 private:
  struct Port {
    std::uint64_t band_step;
    Lagged<std::uint8_t> band;
    std::uint32_t sent = 0;
    std::uint32_t queued = 0;
    std::int64_t mean = 0;  // in sixteenths of a byte
  };
  struct Change {
    int output;
    int bytes;
  };

  void catch_up(Cycle now);
  void count_changes(Cycle until);
  void take_samples();

  LoadSampling settings_;
  Cycle interval_;
  std::vector<Port> ports_;
  DelayLine<Change> changes_;
  Cycle next_ = kNoCycle;
  bool has_news_ = false;  // since the last sample
};

}  // namespace weft
