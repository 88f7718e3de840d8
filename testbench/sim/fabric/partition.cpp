#include "fabric/partition.hpp"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <numeric>
#include <set>

namespace weft {
namespace {

/// For processes that share no link. It only paces the progress bar.
constexpr Time kLongestLookahead = std::chrono::milliseconds(1);
/// A longer lookahead is worth this much more work on the busiest process.
constexpr double kTolerance = 1.1;
/// Roughly, of a byte, by fidelity.
constexpr std::array kCosts{1.0, 30.0, 600.0, 700.0};

/// A device, or several that stay together.
struct Place {
  int tier = -1;        // hops from the nearest host
  double position = 0;  // the mean number of the hosts below it
  double work = 0;
};

/// Each has some work, so that idle parts are shared too.
std::vector<Place> place_hosts(const Plan& plan) {
  std::vector<Place> places(plan.topology.devices().size());
  double bytes = 1;
  plan.traffic.for_each_demand([&](const Demand& demand) {
    for (const int host : {demand.from, demand.to}) places[host].work += demand.bytes;
    bytes += demand.bytes;
  });
  const int hosts = plan.topology.hosts();
  for (int host = 0; host < hosts; ++host)
    places[host] = {0, static_cast<double>(host), places[host].work + bytes / hosts / 16};
  return places;
}

/// A device's traffic is taken to go on, in equal parts, by its links to the next tier.
std::vector<Place> place_devices(const Plan& plan) {
  const Topology& topology = plan.topology;
  std::vector<Place> places = place_hosts(plan);
  std::vector<int> reached = span_of(0, topology.hosts());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Place lower = places[reached[next]];
    std::vector<int> uppers;
    for (const Topology::Neighbour& far : topology.device(reached[next]).ports) {
      if (places[far.device].tier < 0) {
        places[far.device].tier = lower.tier + 1;
        reached.push_back(far.device);
      }
      if (places[far.device].tier > lower.tier) uppers.push_back(far.device);
    }
    for (const int device : uppers) {
      Place& upper = places[device];
      const double share = lower.work / static_cast<double>(uppers.size());
      upper.work += share;
      upper.position += (lower.position - upper.position) * share / upper.work;
    }
  }
  for (std::size_t device = 0; device < places.size(); ++device)
    places[device].work *= kCosts[static_cast<int>(plan.fidelities[device])];
  return places;
}

/// By device, the lowest of those that it stays with.
std::vector<int> groups_of(const Plan& plan, Time least_cut) {
  const auto devices = static_cast<int>(plan.topology.devices().size());
  boost::disjoint_sets_with_storage<> sets(devices);
  for (const Topology::Link& link : plan.topology.links()) {
    if (link.spec.delay < least_cut) sets.union_set(link.one, link.other);
  }
  // A spare starts a flow again only if the host that it replaces was not done.
  const std::vector<Flow>& flows = plan.traffic.flows;
  for (const Flow& flow : flows) {
    if (flow.restarts) sets.union_set(flow.from, flows[*flow.restarts].from);
  }
  for (const Trigger& trigger : plan.traffic.triggers) {
    for (const int host : trigger.hosts) sets.union_set(host, *trigger.hosts.begin());
  }
  std::vector<int> lowest(devices, -1);
  std::vector<int> groups(devices);
  for (int device = 0; device < devices; ++device) {
    int& group = lowest[sets.find_set(device)];
    if (group < 0) group = device;
    groups[device] = group;
  }
  return groups;
}

struct Cut {
  std::vector<int> processes;  // by device
  std::vector<double> loads;   // by process
};

/// Each process takes the next span of the tier, which brings it up to an equal share.
void deal(std::vector<int>& tier, const std::vector<Place>& places, Cut& cut) {
  std::ranges::stable_sort(tier, {}, [&](int group) { return places[group].position; });
  double total = std::reduce(cut.loads.begin(), cut.loads.end());
  for (const int group : tier) total += places[group].work;
  const double share = total / static_cast<double>(cut.loads.size());
  auto load = cut.loads.begin();
  for (const int group : tier) {
    const double work = places[group].work;
    const auto has_room = [&](double had) { return had + work / 2 <= share; };
    const auto roomy = std::find_if(load, cut.loads.end(), has_room);
    if (roomy != cut.loads.end()) load = roomy;
    const auto taker = roomy != cut.loads.end() ? roomy : std::ranges::min_element(cut.loads);
    *taker += work;
    cut.processes[group] = static_cast<int>(taker - cut.loads.begin());
  }
}

Cut cut_among(int processes, std::vector<Place> places, const std::vector<int>& groups) {
  std::map<int, std::vector<int>> by_tier;
  for (int device = 0; device < std::ssize(groups); ++device) {
    if (groups[device] == device) {
      by_tier[places[device].tier].push_back(device);
    } else {
      places[groups[device]].work += places[device].work;
    }
  }
  // The finer tiers come last, and even out what the coarse ones leave.
  std::multimap<double, std::vector<int>, std::greater<>> coarse_first;
  for (auto& [tier, members] : by_tier) {
    double most = 0;
    for (const int group : members) most = std::max(most, places[group].work);
    coarse_first.emplace(most, std::move(members));
  }
  Cut cut{std::vector<int>(groups.size()), std::vector<double>(processes)};
  for (auto& [most, members] : coarse_first) deal(members, places, cut);
  for (std::size_t device = 0; device < groups.size(); ++device)
    cut.processes[device] = cut.processes[groups[device]];
  return cut;
}

}  // namespace

Partition partition(const Plan& plan, int processes) {
  const Topology& topology = plan.topology;
  if (processes == 1) return {std::vector<int>(topology.devices().size()), kLongestLookahead};
  std::set<Time> delays;
  for (const Topology::Link& link : topology.links()) delays.insert(link.spec.delay);

  const std::vector<Place> places = place_devices(plan);
  Cut best = cut_among(processes, places, groups_of(plan, Time{}));
  const double bearable = kTolerance * std::ranges::max(best.loads);
  for (auto delay = delays.upper_bound(*delays.begin()); delay != delays.end();
       delay = delays.upper_bound(*delay * 3 / 2)) {
    Cut longer = cut_among(processes, places, groups_of(plan, *delay));
    if (std::ranges::max(longer.loads) <= bearable) best = std::move(longer);
  }

  Partition chosen{std::move(best.processes), kLongestLookahead};
  for (const Topology::Link& link : topology.links()) {
    if (chosen.processes[link.one] != chosen.processes[link.other])
      chosen.lookahead = std::min(chosen.lookahead, link.spec.delay);
  }
  return chosen;
}

}  // namespace weft
