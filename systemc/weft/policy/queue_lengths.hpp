#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The bytes that wait for each output and lane, as a stage sees them: `lag` cycles late. They
/// count from a packet's admission until its match.
class QueueLengths {
 public:
  QueueLengths(const SwitchSpec& spec, Cycle lag)
      : lanes_(spec.lanes.count()),
        lag_(lag),
        bytes_(static_cast<std::size_t>(spec.ports) * lanes_) {}

  void change(Cycle now, int output, int lane, int bytes) {
    // Its reader may never come.
    if (changes_.size() >= kMostPending) catch_up(now);
    changes_.push(now + lag_, {output * lanes_ + lane, bytes});
  }
  std::uint32_t at(Cycle now, int output, int lane) {
    catch_up(now);
    return bytes_[output * lanes_ + lane];
  }

  /// Over all lanes.
  std::uint32_t total(Cycle now, int output) {
    catch_up(now);
    const auto first = bytes_.begin() + std::ptrdiff_t{output} * lanes_;
    return std::accumulate(first, first + lanes_, std::uint32_t{0});
  }

  void prefetch() const { prefetch_items(bytes_); }

 private:
  static constexpr std::uint32_t kMostPending = 8;

  struct Change {
    int queue;
    int bytes;
  };

  void catch_up(Cycle now) {
    changes_.drain(now, [&](const Change& change) { bytes_[change.queue] += change.bytes; });
  }

  int lanes_;
  Cycle lag_;
  std::vector<std::uint32_t> bytes_;
  DelayLine<Change> changes_;
};

}  // namespace weft
