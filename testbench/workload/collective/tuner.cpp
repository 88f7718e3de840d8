#include "collective/tuner.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <cmath>
#include <limits>

#include "collective/relays.hpp"
#include "routing/switch_tree.hpp"

namespace weft {
namespace {

constexpr double kForEver = std::numeric_limits<double>::infinity();
/// Estimates that are closer than this count as equal.
constexpr double kMargin = 1.01;
/// A schedule with more connections takes too long to estimate, and is a last resort.
constexpr std::int64_t kMostConnections = 1 << 20;
constexpr int kSampledMembers = 32;

using Stage = Schedule::Stage;
struct Choice {
  std::string algorithm;
  double seconds;
};

Time latency_along(const FabricSketch& fabric, const Way& way) {
  Time total{};
  for (std::size_t leg = 1; leg < way.size(); ++leg) {
    const Time time = fabric.latency(way[leg - 1], way[leg]);
    if (time == kNever) return kNever;
    total += time;
  }
  return total;
}

/// From a round's sends to the next round's: for the worst peer, of an average member.
double round_latency(const FabricSketch& fabric, const Schedule& schedule, std::size_t turn,
                     const Hosts& hosts) {
  const int channel = schedule.channels() - 1;  // which has a byte, if any has
  const Stage& stage = schedule.stages(channel)[turn];
  double sum = 0;
  int senders = 0;
  Round<Schedule::Transfer> transfers;
  for (int member = 0; member < schedule.members();
       member += 1 + schedule.members() / kSampledMembers / 2 * 2) {
    for (const int round : {0, stage.rounds - 1}) {
      schedule.fill(member, channel, Schedule::kAllSlices, stage, round, transfers);
      Time worst{};
      for (const auto* list : {&transfers.sends, &transfers.receives}) {
        for (const auto& each : *list) {
          // What comes back from the switches has gone as far as a message to a neighbour.
          const int peer =
              each.peer == member ? schedule.next_in_line(member, stage.axis) : each.peer;
          worst = std::max(worst, latency_along(fabric, way_of(fabric, hosts, schedule, member,
                                                               peer, each.rail)));
        }
      }
      sum += in_seconds(worst);
      senders += worst > Time{} ? 1 : 0;
    }
  }
  return sum / std::max(senders, 1);
}

int hops_in_turn(const Schedule& schedule, std::size_t turn) {
  const Stage& stage = schedule.stages(0)[turn];
  const auto depth = stage.pattern->depth;
  return depth != nullptr ? depth(schedule.shape()[stage.axis]) : stage.rounds;
}

LinkLoads loads_of(const FabricSketch& fabric, const Schedule& schedule, std::size_t turn,
                   std::span<const Hosts> groups) {
  LinkLoads loads(fabric);
  const double slices = schedule.slices();
  boost::container::flat_map<std::pair<int, int>, double> by_peer;  // and rail
  for (int member = 0; member < schedule.members(); ++member) {
    for (int channel = 0; channel < schedule.channels(); ++channel, by_peer.clear()) {
      const Stage& stage = schedule.stages(channel)[turn];
      schedule.for_each_send(member, channel, stage, [&](const Schedule::Transfer& send) {
        const auto bytes = static_cast<double>(send.bytes);
        const DeviceSketch& way = fabric.between(groups.front()[member], groups.front()[send.peer]);
        const double packets = slices * std::ceil(bytes / slices / way.payload);
        by_peer[{send.peer, send.rail}] += bytes + way.overhead * packets;
      });
      for (const Hosts& hosts : groups) {
        for (const auto& [to, bytes] : by_peer) {
          const Way way = way_of(fabric, hosts, schedule, member, to.first, to.second);
          for (std::size_t leg = 1; leg < way.size(); ++leg)
            loads.add(way[leg - 1], way[leg], bytes);
        }
      }
    }
  }
  return loads;
}

std::int64_t connections_of(const Schedule& schedule) {
  std::vector<int> peers;
  const int channel = schedule.channels() - 1;
  for (const Stage& stage : schedule.stages(channel)) {
    schedule.for_each_send(schedule.members() - 1, channel, stage,
                           [&](const Schedule::Transfer& send) { peers.push_back(send.peer); });
  }
  std::ranges::sort(peers);
  return (std::unique(peers.begin(), peers.end()) - peers.begin()) * schedule.members();
}

/// In seconds: the latencies that follow each other in a schedule.
double latency_of(const FabricSketch& fabric, const Schedule& schedule, const Hosts& hosts) {
  double total = 0;
  for (std::size_t turn = 0; turn < schedule.stages(0).size(); ++turn)
    total += hops_in_turn(schedule, turn) * round_latency(fabric, schedule, turn, hosts);
  return total;
}

}  // namespace

int hops_of(const Schedule& schedule) {
  int hops = 0;
  for (std::size_t turn = 0; turn < schedule.stages(0).size(); ++turn)
    hops += hops_in_turn(schedule, turn);
  return hops;
}

double estimate(const FabricSketch& fabric, const Schedule& schedule,
                std::span<const Hosts> groups) {
  const double slices = schedule.slices();
  const std::size_t turns = schedule.stages(0).size();
  LinkLoads all(fabric);
  double one_slice = 0;  // these two on the links alone
  double in_turn = 0;
  bool is_pipeline = false;
  for (std::size_t turn = 0; turn < turns; ++turn) {
    const LinkLoads loads = loads_of(fabric, schedule, turn, groups);
    all.add(loads);
    is_pipeline = schedule.stages(0)[turn].pattern->depth != nullptr;
    in_turn += loads.seconds();
    one_slice += loads.seconds() / slices * (is_pipeline ? hops_in_turn(schedule, turn) : 1);
  }
  const double first_slice = latency_of(fabric, schedule, groups.front()) + one_slice;
  const double other_slices = std::min(all.seconds(), in_turn) * (slices - 1) / slices;
  // Round a ring, the others go while the first is on its way.
  return is_pipeline ? first_slice + other_slices : std::max(first_slice, one_slice + other_slices);
}

std::string choose_algorithm(const FabricSketch& fabric, const Task& task, const Slicing& slicing,
                             std::span<const Hosts> groups) {
  const Shape shape = shape_of(fabric.topology, groups.front());
  // Without them, those that rotate have nothing to offer but their way along each axis.
  const bool has_own_links = !shape.empty() && shape.front().has_own_links();
  std::multimap<double, Schedule> by_latency;
  for (const std::string& name : Algorithms::names()) {
    if (Algorithms::get(name).pattern_for(task.kind) == nullptr ||
        Algorithms::get(name).in_switches != nullptr)
      continue;
    Schedule schedule(task, name, shape, slicing);
    const double latency = connections_of(schedule) > kMostConnections
                               ? kForEver
                               : latency_of(fabric, schedule, groups.front());
    by_latency.emplace(latency, std::move(schedule));
  }
  std::vector<Choice> choices;
  double least = kForEver;
  for (const auto& [latency, schedule] : by_latency) {
    if (!choices.empty() && latency > least * kMargin) break;
    choices.push_back({schedule.algorithm(), estimate(fabric, schedule, groups)});
    least = std::min(least, choices.back().seconds);
  }
  return std::ranges::max(choices, {},
                          [&](const Choice& choice) {
                            const Algorithm& algorithm = Algorithms::get(choice.algorithm);
                            return std::tuple(
                                choice.seconds <= least * kMargin,
                                algorithm.rotates && !has_own_links ? -1 : algorithm.preference,
                                -choice.seconds);
                          })
      .algorithm;
}

Slicing slicing_for(const FabricSketch& fabric, const Hosts& group, Slicing asked) {
  asked.packet = asked.in_flight = fabric.between(group.front(), group.back()).payload;
  const Topology& topology = fabric.topology;
  const int from = group.front();
  asked.planes = planes_of(topology, fabric.routes, {from, group[1 % group.size()]});
  for (const int to : {group[1 % group.size()], group[group.size() / 2], group.back()}) {
    const Time latency = to == from ? kNever : fabric.latency(from, to);
    if (latency == kNever) continue;
    std::int64_t bytes = 2 * asked.packet;
    for (const int port : fabric.routes[from].to(topology.address(to)).ports)
      bytes += topology.link_at(from, port).rate.bytes_in(2 * latency);
    asked.in_flight = std::max(asked.in_flight, bytes / kSlicesInRoundTrip);
  }
  return asked;
}

}  // namespace weft
