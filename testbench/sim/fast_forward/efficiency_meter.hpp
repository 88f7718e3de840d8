#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "fast_forward/measured_packet.hpp"
#include "fast_forward/pooled_windows.hpp"

namespace weft {

/// Compares what some streams of one NIC deliver with what their fair shares would, window by
/// window. The ratio is their *efficiency*. While that is steady and near 1, the shares explain
/// them.
class EfficiencyMeter {
 public:
  enum class Verdict : std::uint8_t {
    none,       ///< the window is still open
    undecided,  ///< it has closed, and there are too few or they are too noisy to tell
    explained,
    unexplained
  };
  /// The least that a window has.
  struct Limits {
    std::int64_t bytes;
    Time time;
    Time congested_time;  ///< once a packet has been marked or resent
    Time queue_growth;    ///< a greater rise of latency shows a queue that has yet to fill
    bool has_control;  ///< of congestion, which makes rates drift and acts before a queue is full
  };

  EfficiencyMeter(const Limits& limits, PooledWindows& pool) : limits_(limits), pool_(&pool) {}

  /// The sum of the streams' shares changes, by so many bytes a picosecond.
  void add_share(double change, Time now);
  Verdict add_packet(const MeasuredPacket& packet, Time now);
  /// The open window will not count, since the fabric has yet to fill.
  void restart(Time now);
  /// Nor will the earlier ones.
  void forget(Time now);

  bool has_control() const { return limits_.has_control; }
  /// Over the latest windows that were explained.
  double efficiency() const { return efficiency_; }

 private:
  /// One window, or the sum of several.
  struct Window {
    int count = 0;
    double bytes = 0;
    double fair_bytes = 0;
    double latency_by_bytes = 0;
    bool met_congestion = false;
    bool queue_matters = false;

    double efficiency() const { return bytes / fair_bytes; }
    double mean_latency() const { return latency_by_bytes / bytes; }
    Window& operator+=(const Window& other);
  };

  Verdict judge(Time length, Time now);
  Verdict estimate(const Window& all, double spread, bool do_agree, Time length, Time now);
  Verdict explain(double efficiency, double noise);
  bool is_longer(const Window& one, const Window& other) const;
  bool is_precise() const;

  Limits limits_;
  PooledWindows* pool_;
  double share_ = 0;
  Time shared_until_{};
  Window open_;
  Time opened_at_ = kNever;
  bool is_filling_ = true;
  std::array<Window, 3> latest_;  // the oldest first
  int closed_ = 0;
  int failures_ = 0;  // windows grow with these, for less noise
  Window explained_;
  double efficiency_ = 0;
  // Of the windows since the last that was far off.
  Window run_;
  double run_squares_ = 0;  // of their efficiencies
};

}  // namespace weft
