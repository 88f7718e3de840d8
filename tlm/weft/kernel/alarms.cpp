#include "weft/kernel/alarms.hpp"

#include <algorithm>

namespace weft {

Alarms& Alarms::instance() {
  // Never destroyed, as the scheduler is not.
  static auto* const alarms = [] {
    auto* made = new Alarms;
    made->set_lookahead(Time{1});
    return made;
  }();
  return *alarms;
}

void Alarms::set(Time at, Call call) {
  alarms_.push_back({at, turns_++, std::move(call)});
  std::push_heap(alarms_.begin(), alarms_.end());
  wake_by(at);
}

void Alarms::ring() {
  for (const Time now = kernel_time(); !alarms_.empty() && alarms_.front().at <= now;) {
    std::pop_heap(alarms_.begin(), alarms_.end());
    const Call call = std::move(alarms_.back().call);
    alarms_.pop_back();
    call();
  }
}

Time Alarms::advance(Time /*until*/) {
  ring();
  return alarms_.empty() ? kNever : alarms_.front().at;
}

}  // namespace weft
