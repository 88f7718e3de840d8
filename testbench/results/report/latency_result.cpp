#include "report/latency_result.hpp"

#include <boost/json/value.hpp>
#include <cmath>
#include <numeric>

namespace weft {
namespace {

namespace json = boost::json;

json::object parts_of(const LatencySplit::Mean& mean) {
  const auto ns = [&](Time time) {
    return mean.samples > 0 ? json::value(in_ns(time)) : json::value();
  };
  json::object row;
  for (std::size_t part = 0; part < mean.parts.size(); ++part)
    row[kLatencyParts[part]] = ns(mean.parts[part]);
  row["total"] = ns(std::reduce(mean.parts.begin(), mean.parts.end()));
  row["samples"] = mean.samples;
  return row;
}

json::array distribution_of(const Measurements& seen) {
  json::array rows;
  if (seen.latency.count() == 0) return rows;
  for (const double percent : {1.,  10., 20., 30., 40., 50.,  60.,  70.,  80.,  85., 90.,
                               93., 95., 97., 98., 99., 99.3, 99.5, 99.7, 99.8, 99.9}) {
    rows.push_back({{"percent", percent},
                    {"latency_ns", in_ns(seen.latency.percentile(percent / 100))},
                    {"total_latency_ns", in_ns(seen.total_latency.percentile(percent / 100))}});
  }
  return rows;
}

}  // namespace

json::object statistics_of(const Histogram& histogram) {
  json::object row;
  const auto add = [&](const char* name, auto value) {
    row[name] = histogram.count() > 0 ? json::value(in_ns(value())) : json::value();
  };
  add("min", [&] { return histogram.least(); });
  add("mean", [&] { return histogram.mean(); });
  for (const auto& [name, share] :
       {std::pair{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"p999", 0.999}})
    add(name, [&, share = share] { return histogram.percentile(share); });
  add("max", [&] { return histogram.most(); });
  row["samples"] = histogram.count();
  return row;
}

void add_latencies(const Measurements& seen, json::object& result) {
  result["latency_ns"] = statistics_of(seen.latency);
  result["total_latency_ns"] = statistics_of(seen.total_latency);
  result["latency_breakdown_ns"] = {{"all", parts_of(seen.split.of_slowest(1))},
                                    {"from_p99", parts_of(seen.split.of_slowest(0.01))},
                                    {"from_p999", parts_of(seen.split.of_slowest(0.001))}};
  result["latency_distribution"] = distribution_of(seen);
}

json::array slowdown_by_size(const json::array& flows) {
  // An unfinished flow is slower than any other, so that no figure leaves it out.
  constexpr double kUnfinished = std::numeric_limits<double>::infinity();
  std::map<std::int64_t, std::vector<double>> classes;
  for (const json::value& flow : flows) {
    std::int64_t most = 1024;
    while (most < flow.at("bytes").to_number<std::int64_t>()) most *= 4;
    const json::value& slowdown = flow.at("slowdown");
    classes[most].push_back(slowdown.is_null() ? kUnfinished : slowdown.to_number<double>());
  }
  const auto figure = [](double value) {
    return std::isinf(value) ? json::value() : json::value(std::round(value * 1e6) / 1e6);
  };
  json::array rows;
  for (auto& [most, slowdowns] : classes) {
    std::ranges::sort(slowdowns);
    const auto percentile = [&all = slowdowns](std::size_t percent) {
      return all[divide_up<std::size_t>(all.size() * percent, 100) - 1];
    };
    rows.push_back({{"up_to_bytes", most},
                    {"flows", slowdowns.size()},
                    {"unfinished", std::ranges::count(slowdowns, kUnfinished)},
                    {"mean", figure(std::accumulate(slowdowns.begin(), slowdowns.end(), 0.0) /
                                    static_cast<double>(slowdowns.size()))},
                    {"p50", figure(percentile(50))},
                    {"p99", figure(percentile(99))},
                    {"max", figure(slowdowns.back())}});
  }
  return rows;
}

}  // namespace weft
