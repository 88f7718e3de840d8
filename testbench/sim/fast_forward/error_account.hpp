#pragma once

#include <algorithm>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// The time that some streams may have gained or lost, by being skipped at rates that packets have
/// not confirmed. Streams that run at once count only for the worst of them.
class ErrorAccount {
 public:
  /// It is charged a `step` at a time.
  explicit ErrorAccount(Time step) : step_(step) {}

  /// For a stream that may gain or lose `error` times the step that begins now. Refuses if the
  /// total would then pass the limit.
  bool charge(double error, Time now, double limit_ns) {
    std::erase_if(charges_, [&](const Charge& earlier) { return earlier.until <= now; });
    double cost_ns = 0;
    Time from = now;
    for (const Charge& earlier : charges_) {
      cost_ns += std::max(error - earlier.error, 0.0) * in_ns(earlier.until - from);
      from = earlier.until;
    }
    cost_ns += error * in_ns(now + step_ - from);
    if (total_ns_ + cost_ns > limit_ns) return false;
    total_ns_ += cost_ns;
    std::erase_if(charges_, [&](const Charge& earlier) { return earlier.error <= error; });
    charges_.push_back({now + step_, error});
    return true;
  }

  void refund(Time time) { total_ns_ = std::max(total_ns_ - in_ns(time), 0.0); }

 private:
  struct Charge {
    Time until;
    double error;
  };

  Time step_;
  double total_ns_ = 0;
  std::vector<Charge> charges_;  // their ends rise, and their errors fall
};

}  // namespace weft
