#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "resolve/run/stage.hpp"

namespace weft {
namespace {

Time slot_of(const Plan& plan, const OpenLoop& loop) {
  return plan.host_rate(loop.senders.front()).time_of(loop.packet_bytes);
}

/// The mean length of a burst and the silence after it.
double slots_for_a_burst(const OpenLoop& loop) { return loop.burst * loop.burst_load / loop.load; }

/// A thousand slots, and fifty bursts.
Time settling_time(const Plan& plan, const OpenLoop& loop) {
  const Time slot = slot_of(plan, loop);
  const double slots = std::min(std::max(1000.0, 50 * slots_for_a_burst(loop)),
                                in_ns(kLongestTime / 8) / in_ns(slot));
  return static_cast<std::int64_t>(slots) * slot;
}

/// Long enough for most queues to settle, and then for each host to offer thousands of packets, and
/// hundreds of bursts.
Span default_open_loop_span(const Plan& plan, const OpenLoop& loop) {
  const Time warm_up = std::chrono::ceil<std::chrono::microseconds>(
      std::max(settling_time(plan, loop), 4 * plan.round_trip));
  return {warm_up, std::min(5 * warm_up, kLongestTime)};
}

}  // namespace

void read_times(Section& root, Plan& plan) {
  std::optional<OpenLoop>& loop = plan.traffic.open_loop;
  if (loop ||
      (root.has(keys::scenario::kMeasure) && root.peek(keys::scenario::kMeasure) != "none")) {
    Section& measure = root.peek(keys::scenario::kMeasure) == "none"
                           ? root.expand(keys::scenario::kMeasure)
                           : root.section(keys::scenario::kMeasure);
    const bool given = measure.has(keys::measure::kTo) || !loop;
    const Span usual = given ? Span{} : default_open_loop_span(plan, *loop);
    const Time from = measure.read(keys::measure::kFrom, usual.from);
    const Time to = measure.read(keys::measure::kTo,
                                 given ? kRequired : std::optional(from + usual.to - usual.from));
    if (to <= from) measure.refuse(keys::measure::kTo, "should be later than measure.from");
    plan.measure = {from, to};
    if (loop) {
      loop->long_window = 100 * settling_time(plan, *loop);
      loop->measures_on = !given && !measure.has(keys::measure::kFrom);
    }
    if (loop && in_ns(to - from) < 20 * slots_for_a_burst(*loop) * in_ns(slot_of(plan, *loop)))
      measure.warn(keys::measure::kTo,
                   "leaves each host fewer than 20 bursts, so the load will be far from its mean");
  }
  if (root.has(keys::scenario::kStop) && root.peek(keys::scenario::kStop) != "none")
    plan.stop = root.read(keys::scenario::kStop);
  if (const Time first = plan.traffic.first_start(); plan.stop && *plan.stop < first)
    root.warn(keys::scenario::kStop,
              "comes before anything starts, at " + kPicoseconds.format(first.count()));
}

}  // namespace weft
