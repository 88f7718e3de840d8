#pragma once

#include <map>
#include <vector>

#include "fabric/fabric.hpp"
#include "result/port_rows.hpp"

namespace weft {

/// The utilisation and queue depth of some ports over time. Memory is bounded: when a run outgrows
/// the samples, their interval doubles.
class PortSeries {
 public:
  PortSeries(const Fabric& fabric, const Watch& watch);

  /// Every process calls it once, when the run is over. Only the leader gets the series.
  Series finish(Time simulated);

 private:
  struct Sample {
    Wide byte_ps = 0;
    std::int64_t busy_ps = 0;
  };
  using Samples = std::vector<Sample>;

  struct Port {
    int device;
    int index;

    auto operator<=>(const Port&) const = default;
  };
  struct Table {
    Time interval;
    std::map<Port, Samples> ports;

    void double_interval();
    void merge(Table& other);
    void serialize(auto& archive) { archive(interval, ports); }
  };

  /// Calls `add` with each sample that a span overlaps, and by how many picoseconds.
  void spread(int device, int port, Time from, Time to, auto add);
  void queue(int device, int port, Time from, Time to, int bytes);

  const Fabric& fabric_;
  Table table_;  // of this process's ports
  std::int64_t most_samples_;
  Time origin_;  // of the first sample
  Time end_;
};

}  // namespace weft
