#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "weft/base/time.hpp"

namespace weft {

/// Finds the steady rate of one stream whose neighbours do not change, whatever sets that rate. Its
/// windows grow until the last three agree.
class RateMeter {
 public:
  /// The least that a window has.
  struct Limits {
    std::int64_t bytes;
    Time time;
  };

  /// True if a window has closed.
  bool add_packet(int bytes, const Limits& limits, Time now) {
    opened_at_ = std::min(opened_at_, now);
    bytes_ += bytes;
    if (bytes_ < limits.bytes << doublings_ || now - opened_at_ < limits.time * (1 << doublings_))
      return false;
    const Window window{std::exchange(bytes_, 0), now - std::exchange(opened_at_, now)};
    // The first has the start of the transfer in it.
    if (closed_++ == 0) return true;
    latest_ = {latest_[1], latest_[2], window};
    if (closed_ <= std::ssize(latest_)) return true;
    const auto [least, most] = std::ranges::minmax(latest_, {}, &Window::rate);
    if (most.rate() > (1 + kSpread) * least.rate()) {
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

    double rate() const { return static_cast<double>(bytes) / static_cast<double>(time.count()); }
  };

  std::int64_t bytes_ = 0;
  Time opened_at_ = kNever;
  std::array<Window, 3> latest_{};
  Window steady_;
  int closed_ = 0;
  int doublings_ = 0;
};

}  // namespace weft
