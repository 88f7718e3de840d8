#include "plan/idle_path.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <limits>

#include "routing/path_search.hpp"

namespace weft {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

/// When a packet's first bit can come to a device, and how fast the rest can follow.
struct Reach {
  Time quickest = kNever;
  Time slowest{};
  Rate rate{1};

  void add(Time least, Time most, Rate link) {
    *this = {std::min(quickest, least), std::max(slowest, most), std::max(rate, link)};
  }
};

/// Follows every branch of one route, a hop at a time. The links of each hop are a cut.
PathBounds follow(const Routing& plan, int first, const Reach& entry, int to, SourceRoute route,
                  int length, Span span) {
  const Topology& topology = plan.topology;
  PathBounds bounds{.bits_per_second = kUnlimited, .one_link = entry.rate.bits_per_second()};
  boost::container::flat_map<int, Reach> here{{first, entry}};
  while (!here.empty()) {
    boost::container::flat_map<int, Reach> next;
    std::uint64_t cut = 0;
    std::uint64_t fastest = 0;
    for (const auto& [device, reach] : here) {
      if (device == to) {
        bounds.quickest = std::min(bounds.quickest, reach.quickest);
        bounds.slowest = std::max(bounds.slowest, reach.slowest);
        continue;
      }
      const SwitchSpec& spec = plan.switch_spec_at(device);
      const int awaited = spec.cut_through ? std::min(length, spec.header_bytes) : length;
      for_each_unlike_output(
          plan, device, to, route, [&, device = device, reach = reach](int port) {
            const LinkSpec& link = topology.link_at(device, port);
            const Rate rate = best_rate(link, span);
            const Time hop =
                spec.latency + std::max(reach.rate, rate).time_of(awaited) + link.delay;
            next[topology.device(device).ports[port].device].add(reach.quickest + hop,
                                                                 reach.slowest + hop, rate);
            cut += rate.bits_per_second();
            fastest = std::max(fastest, rate.bits_per_second());
          });
    }
    // Once some branches have ended, the links of the others are no cut.
    if (bounds.quickest == kNever) {
      bounds.bits_per_second = std::min(bounds.bits_per_second, cut);
      bounds.one_link = std::min(bounds.one_link, fastest);
    }
    here = std::move(next);
    route = route.after_hop();
  }
  return bounds;
}

}  // namespace

Time idle_time(const Routing& plan, const std::vector<Step>& path, int bytes) {
  const auto [host, first_port] = path.front();
  Time time = plan.nic_spec_at(host, plan.topology.network_at(host, first_port)).idle_time();
  Time serialisation{};  // of the slowest link since the packet was last stored whole
  for (const Step& step : path) {
    if (step.device >= plan.topology.hosts()) {
      const SwitchSpec& spec = plan.switch_spec_at(step.device);
      time += spec.latency;
      if (!spec.cut_through) time += std::exchange(serialisation, Time{});
    }
    const LinkSpec& link = plan.topology.link_at(step.device, step.port);
    time += link.delay;
    serialisation = std::max(serialisation, link.rate.time_of(bytes));
  }
  return time + serialisation;
}

Rate best_rate(const LinkSpec& link, Span span) {
  Rate best = link.rate_at(span.from);
  for (const RateChange& change : link.changes) {
    if (change.at > span.from && change.at <= span.to) best = std::max(best, change.rate);
  }
  return best;
}

std::vector<SourceRoute> routes_from(const Routing& plan, int device, int to) {
  if (plan.paths.empty() || device == to || !plan.paths[device].to(plan.topology.address(to)))
    return {SourceRoute()};
  std::vector<SourceRoute> routes;
  for (const SourceRoute path : plan.paths[device].to(plan.topology.address(to))->routes) {
    for_each_outcome(path, [&](SourceRoute route) {
      if (std::ranges::count(routes, route) == 0) routes.push_back(route);
    });
  }
  return routes;
}

PathBounds path_bounds(const Routing& plan, int from, int to, int length, Span span) {
  const Topology& topology = plan.topology;
  boost::container::flat_map<int, std::pair<Reach, std::uint64_t>> entries;  // and their rates' sum
  for (const int port : plan.routes[from].to(topology.address(to)).ports) {
    const LinkSpec& link = topology.link_at(from, port);
    auto& [reach, bits] = entries[topology.device(from).ports[port].device];
    reach.add(link.delay, link.delay, best_rate(link, span));
    bits += best_rate(link, span).bits_per_second();
  }
  PathBounds all;
  for (const auto& [device, entry] : entries) {
    std::uint64_t onward = 0;
    for (const SourceRoute route : routes_from(plan, device, to)) {
      const PathBounds one = follow(plan, device, entry.first, to, route, length, span);
      all.quickest = std::min(all.quickest, one.quickest);
      all.slowest = std::max(all.slowest, one.slowest);
      all.one_link = std::max(all.one_link, one.one_link);
      onward += std::min(one.bits_per_second, entry.second);
    }
    all.bits_per_second += std::min(onward, entry.second);
  }
  std::uint64_t last_links = 0;
  for (const int port : topology.ports_on(to, plan.network_between(from, to)))
    last_links += best_rate(topology.link_at(to, port), span).bits_per_second();
  all.bits_per_second = std::min(all.bits_per_second, last_links);
  return all;
}

}  // namespace weft
