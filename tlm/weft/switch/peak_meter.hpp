#pragma once

#include <cstdint>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// The highest level of a store whose changes are told out of order.
class PeakMeter {
 public:
  /// At one time, falls come before rises.
  void change(Time at, int amount) { changes_.push_back({at, amount}); }
  /// It has gathered enough changes to be worth a `settle`.
  bool is_long() const { return changes_.size() >= enough_; }
  /// No change before `time` is still to be told. `patience` more must gather before the next call.
  void settle(Time time, std::size_t patience);
  std::int64_t peak() const;

 private:
  static constexpr std::size_t kLeastBatch = 128;

  struct Change {
    Time at;
    int amount;

    auto operator<=>(const Change&) const = default;
  };

  std::vector<Change> changes_;
  Time settled_{};
  std::size_t enough_ = kLeastBatch;
  std::int64_t level_ = 0;
  std::int64_t peak_ = 0;
};

}  // namespace weft
