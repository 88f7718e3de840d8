#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "fast_forward/measured_packet.hpp"

namespace weft {

/// Finds the steady rate of one stream whose neighbours do not change, whatever sets that rate. Its
/// windows grow until the last three agree.
class RateMeter {
 public:
  /// The least that a window has.
  struct Limits {
    std::int64_t bytes;
    Time time;
    Time queue_growth;  ///< a greater rise of latency shows a queue that has yet to fill
  };

  /// True if a window has closed.
  bool add_packet(const MeasuredPacket& packet, const Limits& limits, Time now) {
    opened_at_ = std::min(opened_at_, now);
    open_.bytes += packet.bytes;
    open_.latency_by_bytes += in_ns(packet.latency) * packet.bytes;
    open_.longest_latency = std::max(open_.longest_latency, packet.latency);
    met_congestion_ |= packet.met_congestion;
    if (open_.bytes < limits.bytes << doublings_ ||
        now - opened_at_ < limits.time * (1 << doublings_))
      return false;
    open_.time = now - std::exchange(opened_at_, now);
    const Window window = std::exchange(open_, {});
    // The first has the start of the transfer in it.
    if (closed_++ == 0) return true;
    latest_ = {latest_[1], latest_[2], window};
    if (closed_ <= std::ssize(latest_)) return true;
    const auto [least, most] = std::ranges::minmax(latest_, {}, &Window::rate);
    const double rise = latest_.back().mean_latency() - latest_.front().mean_latency();
    const bool queue_grows =
        !met_congestion_ &&
        rise > in_ns(limits.queue_growth) + kSpread * latest_.front().mean_latency();
    if (most.rate() > (1 + kSpread) * least.rate() || queue_grows) {
      steady_ = {};
      doublings_ = std::min(doublings_ + (closed_ % 2 == 0 ? 1 : 0), kMostDoublings);
      return true;
    }
    for (std::size_t at = is_steady() ? latest_.size() - 1 : 0; at < latest_.size(); ++at)
      steady_ = {steady_.bytes + latest_[at].bytes, steady_.time + latest_[at].time};
    return true;
  }

  bool is_steady() const { return steady_.bytes != 0; }
  /// In bytes a picosecond.
  double rate() const { return steady_.rate(); }
  /// By how much its slowest path is behind the others, and so holds up the end of a message.
  Time lag() const {
    const Window& last = latest_.back();
    return last.longest_latency - Time{std::llround(1000 * last.mean_latency())};
  }
  Time steady_for() const { return steady_.time; }

  /// Measures anew, with windows of the length that it has found.
  void restart() {
    const int doublings = doublings_;
    *this = {};
    doublings_ = doublings;
  }

 private:
  static constexpr double kSpread = 0.015;
  static constexpr int kMostDoublings = 12;

  struct Window {
    std::int64_t bytes = 0;
    Time time{};
    double latency_by_bytes = 0;
    Time longest_latency{};

    double mean_latency() const { return latency_by_bytes / static_cast<double>(bytes); }
    double rate() const { return static_cast<double>(bytes) / static_cast<double>(time.count()); }
  };

  Window open_;
  bool met_congestion_ = false;
  Time opened_at_ = kNever;
  std::array<Window, 3> latest_{};
  Window steady_;
  int closed_ = 0;
  int doublings_ = 0;
};

}  // namespace weft
