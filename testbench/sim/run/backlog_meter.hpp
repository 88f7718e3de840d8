#pragma once

#include <vector>

#include "fabric/fabric.hpp"
#include "measure/backlog_trend.hpp"

namespace weft {

/// Samples this process's share of an open loop's backlogs, over one window.
class BacklogMeter {
 public:
  /// Keeps a reference to it.
  explicit BacklogMeter(const Fabric& fabric);

  /// kNever once it has all of its samples.
  Time next_sample() const;
  /// All work before that time is done, and none after.
  void sample();
  /// Every process calls it, and gets the same.
  BacklogVerdict judge();

 private:
  /// Of an output that drops: what it would hold, had it kept every packet.
  struct Overflow {
    double packets = 0;
    std::uint64_t refused = 0;  // these two at the last sample
    Time idle{};
  };

  void sample_sources(Time now);
  void sample_switch(int device, Time now, std::vector<std::int64_t>& by_destination);
  void note(Backlogs::Kind kind, int index, std::int64_t waiting, std::int64_t served);

  const Fabric& fabric_;
  const Plan& plan_;
  const OpenLoop& loop_;
  Span window_;
  int taken_ = 0;
  std::vector<int> first_outputs_;  // by device
  std::vector<Overflow> overflows_;
  Backlogs backlogs_;
};

/// The host, or the link, that a verdict names.
std::string place_of(const Plan& plan, const BacklogVerdict& verdict);

}  // namespace weft
