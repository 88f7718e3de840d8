// A distribution of flow sizes, as lines of BYTES PERCENT or of BYTES SHARE. Flows arrive as a
// Poisson process at each host, and go to any other alike.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "topology_formats/ns3.hpp"
#include "traffic/flow_file.hpp"

namespace weft {
namespace {

const KeyTable kTable{"flow-sizes", {"scenario.traffic"}};
const NumberKey kLoad{
    kTable, "load", 0.3, {0.0001, 1}, "The flows' payload, as a share of each host's links."};
const TimeKey kDuration{kTable, "duration", std::chrono::milliseconds(10), kLongestTime,
                        "For how long flows arrive."};

/// A cumulative distribution of flow sizes, as a file gives it.
class Distribution {
 public:
  Distribution(const TextFile& file, Section& section) {
    Lines lines(file);
    lines.skip_title(ns3::is_numeric, &section);
    Location last;
    do {
      const Point least = points_.empty() ? Point{} : points_.back();
      const auto bytes =
          lines.ungrouped().take_number({least.bytes, kMaxTransferBytes}, "a size in bytes");
      const auto percent = lines.take_number({least.percent, 100}, "a rising percentage");
      if (points_.empty() && percent != 0)
        throw InputError(lines.where(), "the percentages should start at 0");
      lines.expect_end();
      points_.push_back({bytes, percent});
      last = lines.where();
    } while (lines.next_line());
    if (points_.back().percent == 1) {
      for (Point& point : points_) point.percent *= 100;
    }
    if (points_.back().percent != 100)
      throw InputError(last, "the percentages should end at 100, or shares at 1");
    if (mean() < 1) throw InputError(last, "the mean size should be a byte or more");
  }

  double mean() const {
    long double sum = 0;
    for (auto point = points_.begin() + 1; point != points_.end(); ++point)
      sum += (point[-1].bytes + point->bytes) / 2 * (point->percent - point[-1].percent) / 100;
    return static_cast<double>(sum);
  }

  std::int64_t draw(Rng& rng) const {
    const long double percent = 100.0L * rng.share();
    const auto above = std::ranges::upper_bound(points_, percent, {}, &Point::percent);
    const Point& below = above[-1];
    const long double part = (percent - below.percent) / (above->percent - below.percent);
    return std::max(std::llround(std::lerp(below.bytes, above->bytes, part)), 1LL);
  }

 private:
  struct Point {
    long double bytes = 0;
    long double percent = 0;
  };

  std::vector<Point> points_;
};

bool recognises(const TextFile& start) { return ns3::kind_of(start) == ns3::File::flow_sizes; }

FlowList read(const FlowFormat::Source& source) {
  const auto& [file, section, topology, seed] = source;
  const Distribution sizes(file, section);
  const double load = section.read(kLoad);
  const Time duration = section.read(kDuration);
  if (!section.has(kLoad)) section.warn(kLoad, "is not given, and is taken as 0.3");
  const int hosts = topology.workers();
  if (hosts < 2) section.refuse("file", "needs two hosts or more");

  const auto flows_of = [&, &fabric = topology](int host) {
    const auto bits = static_cast<double>(fabric.rate_of(host).bits_per_second());
    return load * bits / 8 * in_seconds(duration) / sizes.mean();
  };
  double expected = 0;
  for (int host = 0; host < hosts; ++host) expected += flows_of(host);
  if (expected > kMaxFlows)
    section.refuse(kDuration, fmt::format("makes more than {} flows, the limit", kMaxFlows));

  std::vector<std::tuple<Time, int, int, std::int64_t>> arrivals;
  for (int from = 0; from < hosts; ++from) {
    Rng rng(seed / from);
    const double flows = flows_of(from);
    double sum = 0;  // of the gaps, in mean gaps
    while (true) {
      sum -= std::log1p(-rng.share());
      if (sum >= flows) break;
      const int to = rng.other_than(from, hosts);
      arrivals.emplace_back(std::llround(sum / flows * static_cast<double>(duration.count())), from,
                            to, sizes.draw(rng));
    }
  }
  if (arrivals.empty()) section.refuse(kDuration, "is so short that no flow arrives");
  std::ranges::sort(arrivals);
  FlowList list;
  list.hosts = hosts;
  for (const auto& [start, from, to, bytes] : arrivals)
    list.add(topology.device(from).name, topology.device(to).name, bytes, start, file.where);
  return list;
}

const bool kAdded = FlowFormats::add("a distribution of flow sizes", {recognises, read});

}  // namespace
}  // namespace weft
