#include "fast_forward/efficiency_meter.hpp"

#include <utility>

namespace weft {
namespace {

/// What passes for explained.
struct Band {
  double spread;  // between windows
  double least;
  double most;
};
constexpr Band kQuietBand{0.03, 0.88, 1.02};
/// Congestion control wanders, and a chance agreement must not pass for a steady state.
constexpr Band kCongestedBand{0.01, 0.95, 1.01};

/// A wider spread than that may be noise, and undoes nothing, up to so many times as wide.
constexpr double kSpreadsOfNoise = 8;
/// The noise of at least so many windows is known, and their mean will do with this standard error.
constexpr int kWindowsToKnowNoise = 5;
constexpr double kStandardError = 0.015;
/// Of the latency behind a full queue.
constexpr double kQueueNoise = 0.05;
constexpr int kFailuresForEachDoubling = 3;
constexpr int kMostDoublings = 4;

}  // namespace

EfficiencyMeter::Window& EfficiencyMeter::Window::operator+=(const Window& other) {
  bytes += other.bytes;
  fair_bytes += other.fair_bytes;
  latency_by_bytes += other.latency_by_bytes;
  met_congestion |= other.met_congestion;
  queue_matters |= other.queue_matters;
  return *this;
}

void EfficiencyMeter::add_share(double change, Time now) {
  open_.fair_bytes +=
      share_ * static_cast<double>((now - std::exchange(shared_until_, now)).count());
  share_ = std::max(share_ + change, 0.0);
}

void EfficiencyMeter::restart(Time now) {
  add_share(0, now);
  open_ = {};
  opened_at_ = kNever;
  is_filling_ = true;
}

void EfficiencyMeter::forget(Time now) {
  restart(now);
  closed_ = run_windows_ = 0;
  explained_ = run_ = {};
  run_squares_ = 0;
}

EfficiencyMeter::Verdict EfficiencyMeter::add_packet(const MeasuredPacket& packet, Time now) {
  opened_at_ = std::min(opened_at_, now);
  open_ += {.bytes = static_cast<double>(packet.bytes),
            .latency_by_bytes = static_cast<double>(packet.latency.count()) * packet.bytes,
            .met_congestion = packet.met_congestion,
            .queue_matters = packet.queue_matters};
  const int times = 1 << std::min(failures_ / kFailuresForEachDoubling, kMostDoublings);
  const auto bytes = static_cast<double>(is_filling_ ? limits_.bytes / 4 : limits_.bytes * times);
  const Time time = open_.met_congestion ? limits_.congested_time : limits_.time;
  if (open_.bytes < bytes || now - opened_at_ < (is_filling_ ? time / 2 : time * times))
    return Verdict::none;

  add_share(0, now);
  opened_at_ = now;
  const Window window = std::exchange(open_, {});
  if (std::exchange(is_filling_, false)) return Verdict::none;
  latest_ = {latest_[1], latest_[2], window};
  run_ += window;
  ++run_windows_;
  run_squares_ += window.efficiency() * window.efficiency();
  return ++closed_ < std::ssize(latest_) ? Verdict::undecided : judge();
}

bool EfficiencyMeter::queue_grows() const {
  const double before = latest_.front().mean_latency();
  const double noise = limits_.has_control ? 0 : kQueueNoise * before;
  return latest_.back().mean_latency() - before >
         static_cast<double>(limits_.queue_growth.count()) + noise;
}

/// Turns among many inputs make windows noisy, though nothing drifts.
bool EfficiencyMeter::is_precise() const {
  if (limits_.has_control || run_.met_congestion || run_windows_ < kWindowsToKnowNoise)
    return false;
  const double mean = run_.efficiency();
  const double variance = run_squares_ / run_windows_ - mean * mean;
  return variance / (run_windows_ - 1) <= kStandardError * kStandardError &&
         mean >= kQuietBand.least && mean <= kQuietBand.most;
}

EfficiencyMeter::Verdict EfficiencyMeter::judge() {
  Window all;
  for (const Window& window : latest_) all += window;
  const Band& band = all.met_congestion ? kCongestedBand : kQuietBand;
  const auto [least, most] = std::ranges::minmax(latest_, {}, &Window::efficiency);
  const double spread = most.efficiency() - least.efficiency();
  const auto is_near = [&](double margin) {
    return all.efficiency() >= band.least - margin && all.efficiency() <= band.most + margin;
  };
  if (!is_near(spread / 2) || spread > kSpreadsOfNoise * band.spread) {
    ++failures_;
    explained_ = run_ = {};
    run_squares_ = run_windows_ = 0;
    return Verdict::unexplained;
  }
  // Under congestion control that has begun to act, a queue comes and goes.
  if (all.queue_matters && !all.met_congestion && queue_grows()) return Verdict::undecided;
  if (is_near(0) && spread <= band.spread) {
    explained_ += explained_.bytes == 0 ? all : latest_.back();
  } else if (is_precise()) {
    explained_ = run_;
  } else {
    ++failures_;
    if (explained_.bytes != 0) explained_ += latest_.back();
    return Verdict::undecided;
  }
  return Verdict::explained;
}

}  // namespace weft
