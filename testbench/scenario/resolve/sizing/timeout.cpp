// How long a reply can take when nothing is lost. A time-out of less would resend for no reason.

#include <algorithm>
#include <numeric>
#include <set>

#include "plan/datapath.hpp"
#include "plan/device_setup.hpp"
#include "resolve/sizing/stage.hpp"

namespace weft {
namespace {

/// With so many expected, fewer than one run in a hundred loses nothing.
constexpr double kCertainLosses = 5;

/// That a queue can drain at.
Rate slowest_rate(const SizedFabric& plan, int network) {
  const Topology& topology = plan.topology;
  Rate slowest(kRates.most);
  for (const Topology::Link& link : topology.links()) {
    if (link.network == network) slowest = std::min({slowest, link.spec.rate, link.spec.slowest()});
  }
  for (const HostPlan::Machine& machine : plan.hosts.machines)
    slowest = std::min(slowest, machine.slowest());

  const int length = plan.nic_spec_on(network).largest_packet();
  const auto limit_to_a_packet_in = [&](Time time) {
    slowest = std::min(slowest, Rate(static_cast<std::uint64_t>(8e9 * length / in_ns(time))));
  };
  for (const SwitchClass& switches : plan.switches_on(network)) {
    if (switches.spec.packet_rate != 0)
      limit_to_a_packet_in(datapath_of(topology, switches).packet_time);
  }
  // A packet can miss as it is sent, and again as it is acknowledged.
  for (const NicClass& nics : plan.nics_on(network)) {
    if (nics.spec.context_miss_cycles() != 0) limit_to_a_packet_in(2 * nics.spec.context_miss);
  }
  return slowest;
}

int most_flows_to_a_host(const SizedFabric& plan, int network) {
  std::vector<int> arriving(plan.topology.hosts());
  plan.for_each_demand_on(network, [&](const Demand& demand) { ++arriving[demand.to]; });
  return std::ranges::max(arriving);
}

/// The bytes that can leave a switch's output before a packet that has just come.
double longest_queue(const SizedFabric& plan, int network) {
  const Topology& topology = plan.topology;
  const int fan_in = most_flows_to_a_host(plan, network);

  double longest = 0;
  for (int device = topology.hosts(); device < std::ssize(topology.devices()); ++device) {
    if (topology.network_at(device, 0) != network) continue;
    const SwitchSpec& spec = plan.switch_spec_at(device);
    const bool pushes_back = !spec.is_lossy();
    // A lossless queue reaches back to every sender.
    const int ports = static_cast<int>(topology.device(device).ports.size());
    const int inputs = std::max(ports, pushes_back ? fan_in : 0);
    const std::int64_t pool =
        spec.shares_memory() ? spec.shared_bytes * inputs / ports : inputs * spec.buffer_bytes;
    const auto space = static_cast<double>(pool + std::int64_t{inputs} * spec.pfc.headroom);
    const std::vector<double>& weights = spec.shares.weights;
    const double all_weights = std::reduce(weights.begin(), weights.end());
    for (int lane = 0; lane < spec.lanes.data; ++lane) {
      const double bytes = pushes_back ? space : std::min<double>(space, spec.queues[lane].limit);
      longest = std::max(longest, weights.empty() ? bytes : bytes * all_weights / weights[lane]);
    }
  }
  return longest;
}

/// What trimmed headers add to a packet's wait. Both figures are in bytes' times at `slowest`.
double wait_for_headers(const SizedFabric& plan, const NicSpec& nic, int network, Rate slowest,
                        double data_queues) {
  const double header = wire_length(0, nic.overhead);
  double flows = 0;
  std::set<int> senders;
  plan.for_each_demand_on(network, [&](const Demand& demand) {
    ++flows;
    senders.insert(demand.from);
  });
  // The share of one link that they take if every packet of every sender is trimmed and returned.
  double load = 0;
  for (const int host : senders)
    load += static_cast<double>(plan.topology.rate_of(host, network).bits_per_second());
  load *= 2 * header / nic.largest_packet() / static_cast<double>(slowest.bits_per_second());

  double most = 0;
  for (int device = plan.topology.hosts(); device < std::ssize(plan.topology.devices()); ++device) {
    if (plan.topology.network_at(device, 0) != network) continue;
    const SwitchSpec spec = switch_spec_of(plan, device);
    const LaneCosts costs = spec.control_costs();
    // Even under strict priority, headers that fill a link soon stop their senders.
    const double share = costs == LaneCosts{} ? 0.95 : 1.0 * costs[1] / (costs[0] + costs[1]);
    // They queue only where they can come faster than their weight lets them go.
    const double queued =
        load > share ? std::min(flows * nic.window * header, 1.0 * spec.ports * spec.control_bytes)
                     : 0;
    most = std::max(most, data_queues / (1 - std::min(load, share)) - data_queues + queued / share);
  }
  return most;
}

/// Flow control holds every packet back until there is room, and no link fails or makes errors.
bool is_lossless(const SizedFabric& plan, int network) {
  const auto keeps_all = [&](const SwitchClass& switches) {
    const SwitchSpec& spec = switches.spec;
    return spec.uses_credit() ||
           (!spec.is_lossy() && spec.pfc.headroom >= headroom_needed(plan, switches));
  };
  return std::ranges::all_of(plan.switches_on(network), keeps_all) &&
         plan.worst_link_loss(network) == 0 && !plan.has_outages(network);
}

double all_bytes_on_the_wire(const SizedFabric& plan, int network) {
  const NicSpec& nic = plan.nic_spec_on(network);
  double bytes = 0;
  plan.for_each_demand_on(network,
                          [&](const Demand& demand) { bytes += demand.bytes + nic.payload; });
  return bytes * (nic.largest_packet() + wire_length(0, nic.overhead)) / nic.payload;
}

}  // namespace

double chance_of_loss(const SizedFabric& plan, const RoundTrip& trip) {
  double injected = 0;
  for (const SwitchClass& switches : plan.switches_on(trip.network)) {
    if (switches.spec.flow_control == FlowControl::drop)
      injected = std::max(injected, switches.spec.injected_loss);
  }
  return (trip.hops + 1) * plan.worst_link_loss(trip.network) + trip.hops * injected;
}

double expected_losses(const SizedFabric& plan, const RoundTrip& trip) {
  const int payload = plan.nic_spec_on(trip.network).payload;
  double packets = 0;
  plan.for_each_demand_on(trip.network,
                          [&](const Demand& demand) { packets += 1 + demand.bytes / payload; });
  return packets * chance_of_loss(plan, trip);
}

Time usual_timeout(const SizedFabric& plan, const NicSpec& nic, const RoundTrip& trip, Time most) {
  const int network = trip.network;
  const Rate slowest = slowest_rate(plan, network);
  double bytes = trip.hops * longest_queue(plan, network) + 4.0 * nic.largest_packet();
  if (nic.fabric_trims) {
    // Where loss is certain, every wait for the worst case is paid in full, and often.
    if (expected_losses(plan, trip) < kCertainLosses)
      bytes += wait_for_headers(plan, nic, network, slowest, bytes);
    // The first windows of an incast may all be trimmed, and their headers go ahead.
    bytes += 2.0 * wire_length(0, nic.overhead) * most_flows_to_a_host(plan, network) * nic.window;
  }
  // Packets that miss their contexts wait in the NICs too.
  if (nic.context_miss_cycles() != 0)
    bytes +=
        std::min(all_bytes_on_the_wire(plan, network),
                 1.0 * nic.largest_packet() * nic.window * most_flows_to_a_host(plan, network));
  // Back-pressure can hold a packet for as long as any other is left, and there is no hurry.
  if (is_lossless(plan, network)) bytes = std::max(bytes, all_bytes_on_the_wire(plan, network));
  const double ps = bytes * 8e12 / static_cast<double>(slowest.bits_per_second());
  const Time queueing{static_cast<std::int64_t>(std::min(ps, static_cast<double>(most.count())))};

  // The retries, with their backing off, should outlast the wait for new routes.
  std::int64_t waits = 0;
  for (int retry = 0; retry <= nic.retries; ++retry)
    waits += 1 << std::min<int>(retry, kMaxBackoff);
  const Time usual = std::max(3 * trip.time + queueing, 2 * plan.reroute / waits);
  return std::min<Time>(std::chrono::ceil<std::chrono::microseconds>(usual), most);
}

}  // namespace weft
