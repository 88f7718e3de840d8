#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "weft/kernel/event_scheduler.hpp"

namespace weft {

/// Calls back the models of hosts at the kernel's time. Those due together go in the order in which
/// they were set, which the kernel does not promise for its own events.
class Alarms final : EventScheduler::Client {
 public:
  using Call = std::function<void()>;

  static Alarms& instance();

  void set(Time at, Call call);
  /// Makes all calls that are due.
  void ring();

 private:
  struct Alarm {
    Time at;
    std::uint64_t turn;
    Call call;

    bool operator<(const Alarm& other) const {
      return at != other.at ? at > other.at : turn > other.turn;
    }
  };

  Time advance(Time until) override;

  std::vector<Alarm> alarms_;  // a heap
  std::uint64_t turns_ = 0;
};

inline void call_after(Time delay, Alarms::Call call) {
  Alarms::instance().set(kernel_time() + delay, std::move(call));
}
/// At this same time, once the caller has returned.
inline void call_soon(Alarms::Call call) { call_after(Time{}, std::move(call)); }

}  // namespace weft
