#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "software/kernel_plan.hpp"

namespace weft {

/// The times of one step of some thread blocks: they wait for flags, copy, add, and send.
class StepTimer {
 public:
  /// The step copies `copied` bytes, of which it adds `reduced` to others, and `by_nic` have come
  /// from a NIC.
  StepTimer(const KernelPlan& plan, Time start, std::int64_t copied, std::int64_t reduced,
            std::int64_t by_nic = 0)
      : plan_(plan),
        start_(start),
        work_(time_of(plan.copy, copied) + time_of(plan.reduce, reduced)),
        copied_(copied) {
    // Flags let it work on each line as that comes, and not wait for the proxy to see the whole.
    if (plan.protocol != Protocol::simple)
      work_ = std::max(work_ - time_of(plan.nic_link, by_nic), Time{});
  }

  /// When its data has been copied, and a peer could know.
  Time end() const { return start_ + plan_.step + work_; }
  /// When the blocks can begin another. Only Simple stops them for a fence.
  Time free_at() const { return plan_.protocol == Protocol::simple ? end() : start_ + work_; }

  /// Stores to a peer are the copy itself. They start so that the last leaves no sooner than it
  /// ends.
  Time local_send() const {
    return std::max(start_ + plan_.step, end() - time_of(plan_.local_link, copied_));
  }

  /// The proxy takes a message once its first chunk is copied, and is then busy until
  /// `proxy_free_at`.
  Time send_by_proxy(std::int64_t bytes, Time& proxy_free_at) const {
    const double staged = std::min(
        1.0, static_cast<double>(plan_.staged_bytes) / std::max(static_cast<double>(copied_), 1.0));
    const Time ready = std::max(start_ + plan_.step + time_of(staged, work_.count()),
                                end() - time_of(plan_.nic_link, copied_));
    proxy_free_at = std::max(ready, proxy_free_at) + plan_.proxy_time + time_of(plan_.proxy, bytes);
    return proxy_free_at + plan_.proxy_latency;
  }

 private:
  static Time time_of(double ps_each, std::int64_t count) {
    return Time{std::llround(ps_each * static_cast<double>(count))};
  }

  const KernelPlan& plan_;
  Time start_;
  Time work_;
  std::int64_t copied_;
};

}  // namespace weft
