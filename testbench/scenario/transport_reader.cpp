#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

#include "scenario/readers.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

/// InfiniBand's retry counter has three bits.
constexpr int kGoBackNRetries = 7;

/// That a queue can drain at.
Rate slowest_rate(const Scenario& scenario) {
  const Topology& topology = scenario.topology;
  Rate slowest = topology.links().front().spec.rate;
  for (const Topology::Link& link : topology.links())
    slowest = std::min({slowest, link.spec.rate, link.spec.slowest()});
  for (const HostPlan::Machine& machine : scenario.hosts.machines)
    slowest = std::min(slowest, machine.slowest());
  return slowest;
}

/// The most that a packet's chance can be of vanishing on its way, with no queue to blame.
double chance_of_loss(const Scenario& scenario, const RoundTrip& trip) {
  const auto injected = [](const SwitchSpec& spec) {
    return spec.flow_control == FlowControl::drop ? spec.injected_loss : 0;
  };
  return (trip.hops + 1) * scenario.worst_link_loss() +
         trip.hops * std::max(injected(scenario.switch_spec), injected(scenario.router_spec));
}

int most_flows_to_a_host(const Scenario& scenario) {
  std::vector<int> arriving(scenario.topology.hosts());
  scenario.traffic.for_each_demand([&](const Demand& demand) { ++arriving[demand.to]; });
  return std::ranges::max(arriving);
}

bool loses_routinely(const Scenario& scenario) {
  const Topology& topology = scenario.topology;
  return (topology.has(Role::switch_) && scenario.switch_spec.is_lossy()) ||
         (topology.has(Role::router) && scenario.router_spec.is_lossy()) ||
         scenario.worst_link_loss() > 0;
}

/// The bytes that can leave a switch's output before a packet that has just come.
double longest_queue(const Scenario& scenario) {
  const Topology& topology = scenario.topology;
  const int fan_in = most_flows_to_a_host(scenario);

  double longest = 0;
  for (int device = topology.hosts(); device < std::ssize(topology.devices()); ++device) {
    const SwitchSpec& spec = scenario.relay_spec(device);
    const bool is_lossless = !spec.is_lossy();
    // A lossless queue reaches back to every sender.
    const int inputs =
        std::max(static_cast<int>(topology.device(device).ports.size()), is_lossless ? fan_in : 0);
    const std::int64_t pool =
        spec.shared_bytes != 0 ? spec.shared_bytes : inputs * spec.buffer_bytes;
    const auto space = static_cast<double>(pool + std::int64_t{inputs} * spec.pfc.headroom);
    const std::vector<double>& weights = spec.shares.weights;
    const double all_weights = std::reduce(weights.begin(), weights.end());
    for (int lane = 0; lane < spec.lanes.data; ++lane) {
      const double bytes = is_lossless ? space : std::min<double>(space, spec.queues[lane].limit);
      longest = std::max(longest, weights.empty() ? bytes : bytes * all_weights / weights[lane]);
    }
  }
  return longest;
}

/// Longer than a reply can take when nothing is lost.
Time usual_timeout(const Scenario& scenario, const RoundTrip& trip, Time most) {
  const NicSpec& nic = scenario.nic_spec;
  // The first windows of an incast may all be trimmed, and their headers go ahead.
  const double headers = nic.fabric_trims ? 2.0 * most_flows_to_a_host(scenario) * nic.window *
                                                wire_length(0, nic.overhead)
                                          : 0;
  const double bytes = trip.hops * longest_queue(scenario) + headers + 4.0 * nic.largest_packet();
  const double ps = bytes * 8e12 / static_cast<double>(slowest_rate(scenario).bits_per_second());
  const Time queueing{static_cast<std::int64_t>(std::min(ps, static_cast<double>(most.count())))};
  // The retries should outlast the wait for new routes.
  const Time usual = std::max(3 * trip.time + queueing, 2 * scenario.reroute / (nic.retries + 1));
  return std::min<Time>(std::chrono::ceil<std::chrono::microseconds>(usual), most);
}

std::uint32_t read_power_of_two(Section& section, const std::string& key, std::int64_t enough,
                                Range<int> range) {
  const auto usual = std::bit_ceil(
      static_cast<unsigned>(std::clamp<std::int64_t>(enough, range.least, range.most)));
  const auto packets =
      static_cast<std::uint32_t>(section.count(key, static_cast<int>(usual), range));
  if (!std::has_single_bit(packets)) section.refuse(key, "should be a power of two");
  return packets;
}

void read_reach(Section& section, Scenario& scenario, const RoundTrip& trip) {
  NicSpec& nic = scenario.nic_spec;
  const std::int64_t bdp = divide_up<std::int64_t>(trip.bytes, nic.largest_packet());
  const std::int64_t flight = nic.window != 0 ? nic.window : 2 * bdp;

  // A gap takes a few round trips to find and fill, the resend may be lost too, and one slow path
  // should not hold up the rest.
  const std::int64_t enough = std::max<std::int64_t>(8 * flight, nic.reach);
  const std::uint32_t bitmap =
      read_power_of_two(section, "bitmap", enough, {kDcpCounters, kMaxReach});
  std::int64_t overtakers =
      scenario.keeps_order() ? 0 : std::min<std::int64_t>(flight * 3 / 2, kMaxReach);
  // Lossless queues differ by far more than that, and there a gap is not worth a guess.
  if (overtakers != 0 && !loses_routinely(scenario)) overtakers = kMaxReach;
  nic.tolerance = section.count("reorder_tolerance", static_cast<int>(overtakers), {0, kMaxReach});
  // A part is retried until all of it gets through, so on lossy links it must be short.
  const double lasts = 0.5 / std::max(chance_of_loss(scenario, trip), 1.0 / kMaxReach);
  const std::int64_t usual_part =
      std::min(divide_up<std::int64_t>(enough, kDcpCounters), static_cast<std::int64_t>(lasts));
  const std::uint32_t part =
      read_power_of_two(section, "part", usual_part, {1, kMaxReach / kDcpCounters});

  const bool is_selective = nic.recovery == "selective";
  const bool is_dcp = nic.recovery == "dcp";
  nic.reach = is_dcp ? part * kDcpCounters : bitmap;
  if (!is_selective) {
    for (const char* key : {"bitmap", "reorder_tolerance"})
      section.ignore(key, "recovery is not selective");
  }
  if (!is_dcp) section.ignore("part", "recovery is not dcp");
  if ((is_selective || is_dcp) && nic.reach < std::min<std::int64_t>(flight, bdp)) {
    section.warn(
        is_dcp ? "part" : "bitmap",
        fmt::format("keeps a flow to {} packets a round trip, of the {} that fill its link",
                    nic.reach, bdp));
  }
}

void read_recovery(Section& section, Scenario& scenario, const RoundTrip& trip) {
  NicSpec& nic = scenario.nic_spec;
  const bool is_resequenced = Sprayers::get(nic.spray).is_resequenced;
  nic.retries = section.count(
      "retries", nic.recovery == "go-back-n" ? kGoBackNRetries : kMaxRetries, {0, kMaxRetries});
  if (!nic.reliable()) section.ignore("retries", "there is no recovery");
  if (nic.recovery == "go-back-n" && nic.fabric_trims) {
    section.refuse("recovery",
                   "is go-back-n, which cannot use a trimmed header; use selective or dcp, or "
                   "flow_control: drop");
  }
  const Time most = nic.clock.time_of((Cycle{1} << 30) - 1);
  nic.timeout = section.time("timeout", usual_timeout(scenario, trip, most), most);
  if (nic.timeout < nic.clock.period())
    section.refuse("timeout", "should be a clock period or more");
  if (!nic.reliable() && !first_allowance(nic)) {
    section.ignore("timeout", "there is no recovery");
  } else if (nic.timeout < trip.time) {
    section.warn("timeout", "is below the round trip, " + to_string(trip.time) +
                                ", so it will fire with nothing lost");
  }
  read_reach(section, scenario, trip);

  // Waiting hides a real loss from go-back-N, and not waiting makes a slow path look like one.
  nic.reorder_timeout =
      section.time("reorder_timeout",
                   std::min(nic.timeout / 2, loses_routinely(scenario) ? 4 * trip.time : kNever));
  if (!is_resequenced) section.ignore("reorder_timeout", "spray is not containers");
  if (nic.recovery == "go-back-n" && !scenario.keeps_order() && !is_resequenced) {
    section.warn(
        "recovery",
        "is go-back-n, which takes each packet that spraying or adaptive routing reorders for a "
        "loss; selective does not");
  }
}

double read_tunable(Section& section, const Tunable& tunable) {
  if (tunable.unit == Tunable::Unit::number)
    return section.number(tunable.name, tunable.usual, {tunable.least, tunable.most});
  const Dimension& dimension = tunable.unit == Tunable::Unit::bytes         ? kBytes
                               : tunable.unit == Tunable::Unit::picoseconds ? kPicoseconds
                                                                            : kBitsPerSecond;
  return static_cast<double>(
      section.quantity(tunable.name, dimension, std::llround(tunable.usual),
                       {std::llround(tunable.least), std::llround(tunable.most)}));
}

void read_congestion(Section& section, Scenario& scenario) {
  NicSpec& nic = scenario.nic_spec;
  nic.firmware_latency =
      section.time("firmware_latency", nic.firmware_latency, std::chrono::milliseconds(1));
  if (nic.congestion == "none")
    section.ignore("firmware_latency", "there is no congestion control");

  std::optional<int> first_sender;
  scenario.traffic.for_each_demand(
      [&](const Demand& demand) { first_sender = first_sender.value_or(demand.from); });
  const int sender = first_sender.value_or(0);
  for (const std::string& name : CongestionControls::names()) {
    const CongestionKind& kind = CongestionControls::get(name);
    if (kind.tunables == nullptr) continue;
    for (const Tunable& tunable : kind.tunables(nic, scenario.host_rate(sender))) {
      const double value = read_tunable(section.section(name), tunable);
      if (name == nic.congestion) nic.tuning[tunable.name] = value;
    }
    if (name != nic.congestion) section.ignore(name, "congestion is " + nic.congestion);
  }
}

/// A control that aims at a delay hears only of losses, from a queue that cannot hold so much.
void check_target_delay(Section& root, Scenario& scenario, const RoundTrip& trip) {
  const NicSpec& nic = scenario.nic_spec;
  const auto target = nic.tuning.find("target_delay");
  if (target == nic.tuning.end() || trip.time == Time{}) return;
  const double needed =
      target->second / static_cast<double>(trip.time.count()) * static_cast<double>(trip.bytes);
  for (const Relays& relays : relays_of(root, scenario)) {
    const auto lanes = std::span(relays.spec.queues).first(nic.data_lanes);
    const std::uint32_t limit = std::ranges::min(lanes, {}, &QueueRules::limit).limit;
    if (!relays.present || !relays.spec.is_lossy() || limit >= needed) continue;
    relays.section.warn(
        "queue_limit", fmt::format("is {} B, and {}'s target_delay is a queue of {:.0f} B, so "
                                   "flows may share unevenly; raise it, or the buffer that caps it",
                                   limit, nic.congestion, needed));
  }
}

}  // namespace

void read_transport(Section& root, Scenario& scenario, const RoundTrip& trip) {
  read_recovery(root.section("nic"), scenario, trip);
  read_congestion(root.section("nic"), scenario);
  check_target_delay(root, scenario, trip);
}

}  // namespace weft
