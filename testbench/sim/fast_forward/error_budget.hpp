#pragma once

#include <algorithm>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// The time by which one job may be wrong because its streams were skipped at rates that packets
/// have not confirmed. It is a small part of the time for which the job has been sending.
class ErrorBudget {
 public:
  static constexpr double kMostError = 0.01;

  /// It is spent a `step` at a time.
  explicit ErrorBudget(Time step) : step_(step) {}

  /// One of the job's streams starts or stops.
  void note_stream(bool is_active, Time now) {
    sending_ns_ = sending_ns(now);
    counted_until_ = now;
    active_streams_ += is_active ? 1 : -1;
  }

  /// Pays for a stream that may gain or lose `error` times the step that begins now, if it can.
  /// Streams that run at once delay a job only by the worst of them.
  bool spend(double error, Time now) {
    std::erase_if(paid_, [&](const Payment& payment) { return payment.until <= now; });
    double cost_ns = 0;
    Time from = now;
    for (const Payment& payment : paid_) {
      cost_ns += std::max(error - payment.error, 0.0) * in_ns(payment.until - from);
      from = payment.until;
    }
    cost_ns += error * in_ns(now + step_ - from);
    if (spent_ns_ + cost_ns > kMostError * sending_ns(now)) return false;
    spent_ns_ += cost_ns;
    std::erase_if(paid_, [&](const Payment& payment) { return payment.error <= error; });
    paid_.push_back({now + step_, error});
    return true;
  }

  bool is_negligible(double error_ns, Time now) const {
    return error_ns < kNegligibleError * sending_ns(now);
  }

 private:
  static constexpr double kNegligibleError = 0.001;

  struct Payment {
    Time until;
    double error;
  };

  double sending_ns(Time now) const {
    return sending_ns_ + (active_streams_ > 0 ? in_ns(now - counted_until_) : 0);
  }

  Time step_;
  int active_streams_ = 0;
  Time counted_until_{};
  double sending_ns_ = 0;
  double spent_ns_ = 0;
  std::vector<Payment> paid_;  // their ends rise, and their errors fall
};

}  // namespace weft
