#pragma once

#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/policy/buffer_space.hpp"

namespace weft {

/// A buffer for each input.
class InputBuffers {
 public:
  explicit InputBuffers(const SwitchSpec& spec)
      : alpha_(spec.alpha_fixed()),
        buffers_(spec.ports, {spec.buffer_bytes, {spec.buffer_bytes, kFreeToThreshold}}) {}

  Room room(int input, Cycle now) {
    return {threshold_of(buffers_[input].seen_free.at(now), alpha_), buffers_[input].free};
  }

  void change(int input, int /*lane*/, const SpaceChange& change, Cycle now) {
    Buffer& buffer = buffers_[input];
    buffer.free -= change.pooled;
    if (alpha_ != 0) buffer.seen_free.set(now, buffer.free);
  }

  static void change_queue(int /*output*/, int /*lane*/, int /*bytes*/, Cycle /*now*/) {}

  void prefetch() const { prefetch_items(buffers_); }

 private:
  /// From a change in what is free until the dynamic threshold follows.
  static constexpr Cycle kFreeToThreshold = 2;

  struct Buffer {
    std::int64_t free;
    Lagged<std::int64_t> seen_free;  // by the dynamic threshold
  };

  std::uint32_t alpha_;
  std::vector<Buffer> buffers_;
};

}  // namespace weft
