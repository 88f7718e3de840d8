#pragma once

#include <cstdint>

#include "weft/base/per_lane.hpp"
#include "weft/base/port_set.hpp"
#include "weft/spec/buffer_spec.hpp"

namespace weft {

/// The rule of PFC, from what crosses one link: once a sender has heard a pause, it starts on that
/// lane no more than it had staged.
class PauseChecker {
 public:
  explicit PauseChecker(std::uint32_t staged_bytes = 0) : staged_bytes_(staged_bytes) {}

  void hear(LaneSet paused) {
    for_each_bit(paused & ~paused_ & ((1U << kMaxLanes) - 1),
                 [&](int lane) { overrun_[lane] = 0; });
    paused_ = paused;
  }

  bool allows(const Header& packet) {
    if ((paused_ >> packet.lane & 1U) == 0) return true;
    overrun_[packet.lane] += packet.length;
    return overrun_[packet.lane] <= staged_bytes_;
  }

  LaneSet paused() const { return paused_; }

 private:
  std::uint32_t staged_bytes_;
  LaneSet paused_ = 0;
  PerLane<> overrun_;
};

}  // namespace weft
