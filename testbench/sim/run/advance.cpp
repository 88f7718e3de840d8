#include "run/advance.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "processes/messages.hpp"
#include "run/backlog_meter.hpp"
#include "system/huge_pages.hpp"
#include "system/interrupts.hpp"
#include "weft/base/failure.hpp"

namespace weft {
namespace {

/// Each further window of an open loop is so many times as long as the last.
constexpr int kWindowGrowth = 5;

/// Estimates the share of a run that is done.
class ProgressMeter {
 public:
  ProgressMeter(const Fabric& fabric, const RunHooks& hooks)
      : fabric_(fabric), tell_(hooks.progress), start_(fabric.plan().traffic.first_start()) {
    fabric.plan().traffic.for_each_demand([&](const Demand& demand) { bytes_ += demand.bytes; });
  }

  void tell(std::uint64_t kept_bytes, Time now) const {
    if (!tell_) return;
    const Measurements& seen = fabric_.measurements();
    const Time end = fabric_.plan().traffic.open_loop ? seen.span.to : seen.stop;
    const double by_time = in_ns(now - start_) / in_ns(std::max(end - start_, Time{1}));
    tell_(std::max(static_cast<double>(kept_bytes) / bytes_, by_time), now);
  }

 private:
  const Fabric& fabric_;
  std::function<void(double, Time)> tell_;
  Time start_;
  double bytes_ = 1;
};

/// The checker's message, if one fires.
std::string failure_in(const std::function<void()>& work) {
  try {
    work();
  } catch (const sc_core::sc_report& report) {
    if (std::string_view(report.get_msg_type()) != kFailureReport) throw;
    return report.get_msg();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return {};
}

/// What a process tells all after each window. It ends each message.
struct Standing {
  Time next = kNever;  // of its own work, and of what it has sent
  std::uint64_t kept_bytes = 0;
  bool has_failed = false;
  bool is_interrupted = false;
};

/// Runs the kernel in stretches. Every process makes the same calls.
class Runner {
 public:
  Runner(Fabric& fabric, const RunHooks& hooks)
      : fabric_(fabric), hooks_(hooks), meter_(fabric, hooks) {
    if (fabric.processes().count() > 1) return;
    Time furthest_ahead{};
    for (const Topology::Link& link : fabric.plan().topology.links())
      furthest_ahead = std::max(furthest_ahead, link.spec.delay);
    EventScheduler::instance().before_each_round([&fabric, furthest_ahead](Time now) {
      if (is_interrupted()) fabric.interrupt(now + furthest_ahead);
      move_heap_to_huge_pages();
    });
  }

  /// Does all work before `limit`, and none after. False if the run has failed or stopped sooner.
  bool run_until(Time limit) {
    if (all_.has_failed) return false;
    if (fabric_.processes().count() > 1) {
      while (!all_.has_failed && (all_.next < limit || !has_begun_)) run_a_window(limit);
    } else {
      failure_ = failure_in([&] { run_alone(limit); });
      all_.has_failed = !failure_.empty();
    }
    return !all_.has_failed && limit <= fabric_.measurements().stop;
  }
  /// This process's.
  const std::string& failure() const { return failure_; }

 private:
  bool has_work() { return !std::exchange(has_begun_, true) || sc_core::sc_pending_activity(); }

  void run_alone(Time limit) {
    EventScheduler::instance().hold_at(limit);
    if (!has_work()) return;
    if (!hooks_.progress) return sc_core::sc_start();
    if (!sc_core::sc_start_of_simulation_invoked()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
    while (sc_core::sc_pending_activity()) {
      const auto began = std::chrono::steady_clock::now();
      sc_core::sc_start(sc_core::sc_time_to_pending_activity() + to_sc_time(slice_),
                        sc_core::SC_EXIT_ON_STARVATION);
      const bool was_quick =
          std::chrono::steady_clock::now() - began < std::chrono::milliseconds(50);
      slice_ = std::clamp<Time>(was_quick ? 2 * slice_ : slice_ / 2, Time{1},
                                std::chrono::milliseconds(1));
      meter_.tell(fabric_.measurements().kept_bytes, kernel_time());
    }
  }

  /// Nothing that is still to happen, from the earliest work anywhere on, can cross the boundary
  /// within the lookahead. So all processes run that far, and then exchange what has crossed.
  void run_a_window(Time limit) {
    EventScheduler& scheduler = EventScheduler::instance();
    move_heap_to_huge_pages();
    if (hooks_.settled) hooks_.settled(all_.next);
    meter_.tell(all_.kept_bytes, all_.next);
    const Time fence = std::min(all_.next + fabric_.lookahead(), limit);
    if (all_.is_interrupted) fabric_.interrupt(fence);
    scheduler.hold_at(fence);
    if (failure_.empty() && has_work()) failure_ = failure_in([] { sc_core::sc_start(); });

    const Standing own{std::min(scheduler.next_round(), fabric_.boundary().first_arrival()),
                       fabric_.measurements().kept_bytes, !failure_.empty(), is_interrupted()};
    std::vector<ProcessMessage> messages = fabric_.boundary().take();
    for (ProcessMessage& message : messages)
      message.append(reinterpret_cast<const char*>(&own), sizeof own);
    messages = fabric_.processes().exchange(std::move(messages));
    all_ = {};
    for (int process = 0; process < std::ssize(messages); ++process) {
      const std::string_view calls(messages[process].data(), messages[process].size() - sizeof own);
      Standing theirs;
      std::memcpy(&theirs, calls.data() + calls.size(), sizeof theirs);
      all_ = {std::min(all_.next, theirs.next), all_.kept_bytes + theirs.kept_bytes,
              all_.has_failed || theirs.has_failed, all_.is_interrupted || theirs.is_interrupted};
      if (failure_.empty())
        failure_ = failure_in([&] { fabric_.boundary().deliver(process, calls); });
    }
  }

  Fabric& fabric_;
  const RunHooks& hooks_;
  ProgressMeter meter_;
  Standing all_{Time{}};
  std::string failure_;
  Time slice_ = std::chrono::nanoseconds(100);
  bool has_begun_ = false;
};

/// Runs an open loop to the end of its last window, which has no verdict if it is cut short.
std::optional<BacklogVerdict> measure_backlogs(Fabric& fabric, Runner& runner, bool fills_buffers) {
  Measurements& seen = fabric.measurements();
  const Time longest = fabric.plan().traffic.open_loop->long_window;
  while (true) {
    BacklogMeter meter(fabric);
    for (; meter.next_sample() != kNever; meter.sample()) {
      if (!runner.run_until(meter.next_sample())) return std::nullopt;
    }
    const BacklogVerdict verdict = meter.judge();
    const Time length = seen.window.to - seen.window.from;
    const Time next_end = seen.window.to + std::min(kWindowGrowth * length, longest);
    seen.may_go_on &= (verdict.trend == Trend::unclear || (verdict.is_filling && fills_buffers)) &&
                      length < longest && next_end <= std::min(seen.stop, kLongestTime);
    if (!seen.may_go_on) return verdict;
    seen.measure_on_to(next_end);
  }
}

/// With the kernel's time, so that of several failures the earliest is given.
struct TimedHalt {
  Halt halt;
  Time at{};

  void serialize(auto& archive) { archive(halt.failure, halt.failed_at, halt.at_rest, at); }
};

}  // namespace

Halt advance(Fabric& fabric, const RunHooks& hooks) {
  EventScheduler::instance().stop_after(fabric.measurements().stop);
  Runner runner(fabric, hooks);
  std::optional<BacklogVerdict> backlog;
  if (fabric.plan().traffic.open_loop)
    backlog = measure_backlogs(fabric, runner, hooks.fills_buffers);
  runner.run_until(kNever);
  TimedHalt own;
  own.halt.failure = runner.failure();
  own.halt.failed_at = EventScheduler::instance().failed_at();
  own.halt.at_rest = EventScheduler::instance().idle();
  own.at = own.halt.failure.empty() ? kNever : kernel_time();
  gather(fabric.processes(), own, {}, [&](TimedHalt& other) {
    const bool at_rest = own.halt.at_rest && other.halt.at_rest;
    if (other.at < own.at) own = std::move(other);
    own.halt.at_rest = at_rest;
  });
  broadcast(fabric.processes(), own);
  own.halt.backlog = backlog;
  return own.halt;
}

}  // namespace weft
