#pragma once

#include <algorithm>

#include "fast_forward/error_account.hpp"

namespace weft {

/// The pauses of a group whose collectives nothing awaits until the end of a step. A pause absorbs
/// an error of up to its own length in the collective before it.
class Slack {
 public:
  explicit Slack(Time step) : account_(step) {}

  /// One of the group's streams starts or stops.
  void note_stream(bool is_active, Time now) {
    if (active_streams_ == 0 && paused_at_ != kNever) {
      account_.refund(now - paused_at_);
      longest_pause_ = std::max(longest_pause_, now - paused_at_);
    }
    active_streams_ += is_active ? 1 : -1;
    paused_at_ = now;
  }

  /// It expects no longer a pause than it has seen. None may come, and the job then bears up to
  /// `limit_ns`.
  bool spend(double error, Time now, double limit_ns) {
    return account_.charge(error, now, std::min(limit_ns, in_ns(longest_pause_)));
  }

 private:
  ErrorAccount account_;
  int active_streams_ = 0;
  Time paused_at_ = kNever;
  Time longest_pause_{};
};

}  // namespace weft
