#pragma once

#include <algorithm>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// The time by which one job may be wrong because its streams were skipped at rates that packets
/// have not confirmed. It is a small part of the time that the job has run.
class ErrorBudget {
 public:
  /// It is spent a `step` at a time. With a `start` of `kNever` it allows nothing.
  ErrorBudget(Time start, Time step) : start_(start), step_(step) {}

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
    if (spent_ns_ + cost_ns > kMostError * elapsed_ns(now)) return false;
    spent_ns_ += cost_ns;
    std::erase_if(paid_, [&](const Payment& payment) { return payment.error <= error; });
    paid_.push_back({now + step_, error});
    return true;
  }

  bool is_negligible(double error_ns, Time now) const {
    return error_ns < kNegligibleError * elapsed_ns(now);
  }

 private:
  static constexpr double kMostError = 0.015;
  static constexpr double kNegligibleError = 0.001;

  struct Payment {
    Time until;
    double error;
  };

  double elapsed_ns(Time now) const { return in_ns(now - std::min(start_, now)); }

  Time start_;
  Time step_;
  double spent_ns_ = 0;
  std::vector<Payment> paid_;  // their ends rise, and their errors fall
};

}  // namespace weft
