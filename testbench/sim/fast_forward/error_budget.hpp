#pragma once

#include "fast_forward/error_account.hpp"

namespace weft {

/// The error that one job can afford: a small part of the time for which it has been sending.
class ErrorBudget {
 public:
  static constexpr double kMostError = 0.01;

  explicit ErrorBudget(Time step) : account_(step) {}

  /// One of the job's streams starts or stops.
  void note_stream(bool is_active, Time now) {
    sending_ns_ = sending_ns(now);
    counted_until_ = now;
    active_streams_ += is_active ? 1 : -1;
  }

  double limit_ns(Time now) const { return kMostError * sending_ns(now); }
  bool spend(double error, Time now) { return account_.charge(error, now, limit_ns(now)); }
  bool is_negligible(double error_ns, Time now) const {
    return error_ns < kNegligibleError * sending_ns(now);
  }

 private:
  static constexpr double kNegligibleError = 0.001;

  double sending_ns(Time now) const {
    return sending_ns_ + (active_streams_ > 0 ? in_ns(now - counted_until_) : 0);
  }

  ErrorAccount account_;
  int active_streams_ = 0;
  Time counted_until_{};
  double sending_ns_ = 0;
};

}  // namespace weft
