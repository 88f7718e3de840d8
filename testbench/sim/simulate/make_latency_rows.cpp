#include <numeric>

#include "simulate/make_result.hpp"

namespace weft {
namespace {

MeanLatency parts_of(const LatencySplit::Mean& mean) {
  if (mean.samples == 0) return {};
  MeanLatency row{.total = std::reduce(mean.parts.begin(), mean.parts.end()),
                  .samples = mean.samples};
  std::ranges::copy(mean.parts, row.parts.begin());
  return row;
}

}  // namespace

LatencyStatistics statistics_of(const Histogram& histogram) {
  if (histogram.count() == 0) return {};
  return {histogram.least(),         histogram.mean(),           histogram.percentile(0.5),
          histogram.percentile(0.9), histogram.percentile(0.99), histogram.percentile(0.999),
          histogram.most(),          histogram.count()};
}

void add_latencies(const Measurements& seen, RunResult& result) {
  result.latency = statistics_of(seen.latency);
  result.total_latency = statistics_of(seen.total_latency);
  result.latency_breakdown = {parts_of(seen.split.of_slowest(1)),
                              parts_of(seen.split.of_slowest(0.01)),
                              parts_of(seen.split.of_slowest(0.001))};
  if (seen.latency.count() == 0) return;
  for (const double percent : {1.,  10., 20., 30., 40., 50.,  60.,  70.,  80.,  85., 90.,
                               93., 95., 97., 98., 99., 99.3, 99.5, 99.7, 99.8, 99.9}) {
    result.latency_distribution.push_back({percent, seen.latency.percentile(percent / 100),
                                           seen.total_latency.percentile(percent / 100)});
  }
}

}  // namespace weft
