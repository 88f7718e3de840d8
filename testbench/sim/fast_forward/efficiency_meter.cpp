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

/// Of an efficiency that is used. A ring goes at the pace of its worst, so errors do not cancel.
constexpr double kMostNoise = 0.002;
/// One that is within so many times its noise of 1 counts as 1, since none may count as more.
constexpr double kNoisesFromFull = 3;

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
  count += other.count;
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
  closed_ = 0;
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
  const Time length = now - std::exchange(opened_at_, now);
  open_.count = 1;
  const Window window = std::exchange(open_, {});
  if (std::exchange(is_filling_, false)) return Verdict::none;
  latest_ = {latest_[1], latest_[2], window};
  run_ += window;
  run_squares_ += window.efficiency() * window.efficiency();
  return ++closed_ < std::ssize(latest_) ? Verdict::undecided : judge(length, now);
}

EfficiencyMeter::Verdict EfficiencyMeter::explain(double efficiency, double noise) {
  efficiency_ = efficiency + kNoisesFromFull * noise >= 1 ? 1 : efficiency;
  return Verdict::explained;
}

/// Whether the queue of one window is longer than that of the other, by more than noise.
bool EfficiencyMeter::is_longer(const Window& one, const Window& other) const {
  const double noise = limits_.has_control ? 0 : kQueueNoise * other.mean_latency();
  return one.mean_latency() - other.mean_latency() >
         static_cast<double>(limits_.queue_growth.count()) + noise;
}

/// Turns among many inputs make windows noisy, though nothing drifts.
bool EfficiencyMeter::is_precise() const {
  if (limits_.has_control || run_.met_congestion || run_.count < kWindowsToKnowNoise) return false;
  const double mean = run_.efficiency();
  const double variance = run_squares_ / run_.count - mean * mean;
  return variance / (run_.count - 1) <= kStandardError * kStandardError &&
         mean >= kQuietBand.least && mean <= kQuietBand.most;
}

EfficiencyMeter::Verdict EfficiencyMeter::judge(Time length, Time now) {
  Window all;
  for (const Window& window : latest_) all += window;
  const Band& band = all.met_congestion ? kCongestedBand : kQuietBand;
  const auto [least, most] = std::ranges::minmax(latest_, {}, &Window::efficiency);
  const double spread = most.efficiency() - least.efficiency();
  const auto is_near = [&](double margin) {
    return all.efficiency() >= band.least - margin && all.efficiency() <= band.most + margin;
  };
  if (!is_near(spread / 2) || spread > kSpreadsOfNoise * band.spread) {
    explained_ = run_ = {};
    run_squares_ = 0;
    // What a queue takes in or gives out meanwhile does not tell against the shares.
    const auto [shortest, longest] = std::ranges::minmax(latest_, {}, &Window::mean_latency);
    if (!all.met_congestion && is_longer(longest, shortest)) return Verdict::undecided;
    ++failures_;
    return Verdict::unexplained;
  }
  // Under congestion control that has begun to act, a queue comes and goes.
  if (all.queue_matters && !all.met_congestion && is_longer(latest_.back(), latest_.front()))
    return Verdict::undecided;
  return estimate(all, spread, is_near(0) && spread <= band.spread, length, now);
}

/// It takes the first of these that is precise enough: its pool, its own windows since some agreed,
/// and the mean of a long run of noisy ones.
EfficiencyMeter::Verdict EfficiencyMeter::estimate(const Window& all, double spread, bool do_agree,
                                                   Time length, Time now) {
  if (do_agree && explained_.count == 0) {
    explained_ = all;
  } else if (explained_.count != 0) {
    explained_ += latest_.back();
  }
  const std::optional<double> pooled =
      all.met_congestion ? std::nullopt
                         : pool_->add(latest_.back().bytes, latest_.back().fair_bytes, length, now);
  if (pooled && *pooled >= kQuietBand.least && std::abs(all.efficiency() - *pooled) <= spread / 2)
    return explain(*pooled, 0);
  if (do_agree) {
    // What one window gains at its end the next one loses, so their sum is off by no more.
    const double noise = spread / explained_.count;
    return noise <= kMostNoise ? explain(explained_.efficiency(), noise) : Verdict::undecided;
  }
  if (is_precise()) return explain((explained_ = run_).efficiency(), 0);
  ++failures_;
  return Verdict::undecided;
}

}  // namespace weft
