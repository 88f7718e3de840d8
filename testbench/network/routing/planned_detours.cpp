// The planner's choice among the ways by a waypoint.

#include <fmt/format.h>

#include <algorithm>

#include "routing/path_planner.hpp"

namespace weft {

/// Under UGAL there are none unless a minimal path works too.
std::vector<PathPlanner::Planned> PathPlanner::spread_detours(int router, int host,
                                                              const DownLinks& down) const {
  const std::vector<int> minimal = minimal_ports(router, host, down);
  const bool is_optional = policy_.strategy == Strategy::ugal;
  std::vector<Planned> paths;
  if (is_optional && minimal.empty()) return paths;
  const int shortest = detours_->length(router, host);
  detours_->offer(router, host, down, [&](const Detours::Found& found) {
    Detour detour = found.detour;
    if (is_optional) {
      detour.minimal_port = minimal[paths.size() % minimal.size()];
      detour.weight = std::clamp(divide_up(found.length << kWeightFractionBits, shortest),
                                 1 << kWeightFractionBits, Detour::kMostWeight);
    }
    if (const auto path = usable(detour, router, host, down)) paths.push_back(*path);
    return paths.size() < Detours::kMostKept;
  });
  return paths;
}

std::vector<PathPlanner::Planned> PathPlanner::shortest_detours(int router, int host,
                                                                const DownLinks& down) const {
  std::vector<Detours::Found> all;
  detours_->offer(router, host, down, [&](const Detours::Found& found) {
    all.push_back(found);
    return true;
  });
  std::ranges::stable_sort(all, {}, &Detours::Found::length);
  std::vector<Planned> paths;
  for (int length = 0; const Detours::Found& found : all) {
    if (paths.size() == Detours::kMostKept || (!paths.empty() && found.length > length)) break;
    length = found.length;
    if (const auto path = usable(found.detour, router, host, down)) paths.push_back(*path);
  }
  return paths;
}

/// Those of the table from which no branch is cut.
std::vector<int> PathPlanner::minimal_ports(int router, int host, const DownLinks& down) const {
  std::vector<int> ports =
      ports_up(topology_, router, tables_[router].to(topology_.address(host)), down);
  std::erase_if(ports, [&](int port) {
    return !down.empty() &&
           !walk(topology_.device(router).ports[port].device, host, SourceRoute(), down);
  });
  return ports;
}

std::optional<PathPlanner::Planned> PathPlanner::usable(const Detour& detour, int router, int host,
                                                        const DownLinks& down) const {
  if (std::max(detour.port, detour.minimal_port) >= Detour::kMostPorts) {
    throw InputError(policy_.where,
                     fmt::format("a detour can start only on a router's first {} ports, and {} has "
                                 "more; give it fewer links",
                                 Detour::kMostPorts, topology_.device(router).name));
  }
  const SourceRoute route(detour);
  const bool is_sound = (topology_.routing && down.empty()) ||
                        (walk(router, host, route, {}) && walk(router, host, route, down));
  if (!is_sound) return std::nullopt;
  return Planned{route, topology_.device(router).ports[detour.port].device};
}

}  // namespace weft
