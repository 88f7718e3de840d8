// DCQCN (Zhu and others, SIGCOMM 2015). The receiver answers marks with notifications; the sender
// cuts its rate at each, and climbs back on a timer and a byte counter.

#include <algorithm>

#include "weft/congestion/firmware.hpp"

namespace weft {
namespace {

std::vector<Tunable> tunables(const NicSpec& /*spec*/, Rate line_rate) {
  using enum Tunable::Unit;
  // The paper has five steps of fast recovery, and an additive step of a thousandth of the line.
  // Under marks that reach every flow alike, only that step evens out shares, so it comes sooner
  // and is larger.
  const auto line = static_cast<double>(line_rate.bits_per_second());
  return {
      {"g", number, 1.0 / 256, 1e-6, 1, "The gain of α, which starts at 1."},
      {"notify_interval", picoseconds, 50e6, 0, 1e12,
       "The least time between a flow's notifications."},
      {"alpha_timer", picoseconds, 55e6, 1e5, 1e12,
       "After so long without a notification, α decays."},
      {"rate_timer", picoseconds, 55e6, 1e5, 1e12,
       "After so long without one, the rate takes a step."},
      {"byte_counter", bytes, 10e6, 1, 1e12, "So many bytes take a step too."},
      {"fast_recovery_steps", number, 1, 0, 1000, "The steps before the target rises."},
      {"clamp_target", number, 1, 0, 1,
       "With 1, every cut lowers the target, as in the paper. With 0, it does so only if the "
       "rate has risen since the last."},
      {"additive_step", bits_per_second, line / 50, 1000, 1e14,
       "The target's rise in each step. Without spraying, the line is one port.",
       "2% of the line's rate"},
      {"hyper_step", bits_per_second, line / 100, 1000, 1e14,
       "Its growing rise, once both the timer and the bytes are past fast recovery.", "1% of it"},
      {"least_rate", bits_per_second, line / 1000, 1000, 1e14,
       "The rate below which a flow is never cut.", "0.1% of it"}};
}

/// DCQCN's sender: it cuts a connection's rate at each notification, and raises it by timer and by
/// bytes.
class Dcqcn final : public CongestionControl {
 public:
  explicit Dcqcn(Firmware& firmware)
      : firmware_(firmware),
        line_(static_cast<double>(firmware.line_rate().bits_per_second())),
        byte_counter_(firmware.tunable("byte_counter")),
        notify_interval_(firmware.tunable_time("notify_interval")),
        rate_timer_(firmware.tunable_time("rate_timer")) {}

  void on_event(const Event& event, Time now) override {
    if (event.kind == EventKind::marked) return notify(event, now);
    Flow& flow = state_of(flows_, event.connection);
    if (event.kind == EventKind::opened) flow = {.about = event, .rate = line_, .target = line_};
    if (event.kind == EventKind::notified) cut(flow, now);
    if (event.kind == EventKind::cut) count_bytes(flow, event.value);
  }

  /// No alarm runs while a context is idle, so its timer's steps are taken now.
  void on_message(const Event& event, Time now) override { on_alarm(event.connection, now); }

  void on_skip(int context, Time length) override {
    Flow& flow = state_of(flows_, context);
    if (flow.cut_at == kNever) return;
    flow.cut_at += length;
    flow.step_at += length;
  }

  void on_alarm(int context, Time now) override {
    Flow& flow = flows_[context];
    const double before = flow.rate;
    for (; flow.rate < line_ && flow.step_at <= now; flow.step_at += rate_timer_) {
      ++flow.timer_steps;
      increase(flow);
    }
    if (flow.rate != before) firmware_.set_rate(flow.about, flow.rate);
    if (flow.rate < line_) firmware_.set_alarm(context, flow.step_at);
  }

 private:
  struct Flow {
    Event about;
    double rate = 0;
    double target = 0;
    double alpha = 1;
    double bytes = 0;
    int timer_steps = 0;
    int byte_steps = 0;
    Time cut_at = kNever;
    Time step_at{};
  };

  void notify(const Event& marked, Time now) {
    Time& quiet_until = state_of(quiet_until_, marked.connection);
    if (now < quiet_until) return;
    quiet_until = now + notify_interval_;
    firmware_.send(marked, Kind::notify, 0);
  }

  void cut(Flow& flow, Time now) {
    const double g = firmware_.tunable("g");
    // Nothing reads alpha between cuts, so its timer need not run.
    for (auto quiet = (now - flow.cut_at) / firmware_.tunable_time("alpha_timer"); quiet > 0;
         --quiet) {
      flow.alpha *= 1 - g;
    }
    // The paper lowers the target at every cut. Its ns-3 model can wait for an increase, but which
    // flows have had one is then chance, and a dozen equal flows drift far apart.
    if (firmware_.tunable("clamp_target") != 0 || flow.timer_steps + flow.byte_steps != 0)
      flow.target = flow.rate;
    flow.rate = std::clamp(flow.rate * (1 - flow.alpha / 2),
                           std::min(firmware_.tunable("least_rate"), line_), line_);
    flow.alpha = (1 - g) * flow.alpha + g;
    flow.bytes = 0;
    flow.timer_steps = flow.byte_steps = 0;
    flow.cut_at = now;
    firmware_.set_rate(flow.about, flow.rate);
    flow.step_at = now + rate_timer_;
    firmware_.set_alarm(flow.about.connection, flow.step_at);
  }

  void count_bytes(Flow& flow, std::uint32_t bytes) {
    flow.bytes += bytes;
    if (flow.bytes < byte_counter_ || flow.rate == line_) return;
    flow.bytes = 0;
    ++flow.byte_steps;
    increase(flow);
    firmware_.set_rate(flow.about, flow.rate);
  }

  void increase(Flow& flow) {
    const double fast = firmware_.tunable("fast_recovery_steps");
    const auto [fewer, more] = std::minmax(flow.timer_steps, flow.byte_steps);
    if (fewer > fast) {
      flow.target += (fewer - fast) * firmware_.tunable("hyper_step");
    } else if (more > fast) {
      flow.target += firmware_.tunable("additive_step");
    }
    flow.target = std::min(flow.target, line_);
    flow.rate = (flow.rate + flow.target) / 2;
    // Halving the distance would never get there.
    if (flow.rate > 0.9999 * line_) flow.rate = line_;
  }

  Firmware& firmware_;
  double line_;
  double byte_counter_;
  Time notify_interval_;
  Time rate_timer_;
  std::vector<Flow> flows_;        // by sending context
  std::vector<Time> quiet_until_;  // by receiving context
};

// Marking starts where HPCC's authors have it start for DCQCN. It is a step and not their ramp: a
// ramp notifies one of two equal flows by chance, and they then take tens of milliseconds to meet.
const bool kAdded = CongestionControls::add(
    "dcqcn", {.make = make_control<Dcqcn>,
              .tunables = tunables,
              .events = {EventKind::opened, EventKind::cut, EventKind::marked, EventKind::notified},
              .reads_marks = true,
              .marking = Marking{400'000, 400'000, 0.2, Rate::gbps(100)}});

}  // namespace
}  // namespace weft
