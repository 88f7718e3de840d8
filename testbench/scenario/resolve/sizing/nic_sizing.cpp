#include <fmt/format.h>

#include <algorithm>

#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/sizing/stage.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

constexpr std::int64_t kMostReceiveSlots = 1 << 22;

/// Whether a message that has left is sure to arrive, and before the next on its connection.
bool delivers_in_order(const SizedFabric& plan, int network) {
  return plan.keeps_order(network) && !plan.has_outages(network) &&
         plan.worst_link_loss(network) == 0 &&
         std::ranges::all_of(plan.switches_on(network), &SwitchSpec::uses_credit,
                             &SwitchClass::spec);
}

/// The receivers of one address number its connections alike. Returns the most that any host has.
int number_group_connections(Workload& workload, std::vector<int>& leaving,
                             std::vector<int>& arriving) {
  for (GroupAddress& group : workload.group_addresses) {
    const std::vector<int> receivers =
        group.via == Via::reduce ? std::vector{group.host} : workload.trees[group.tree].hosts;
    int first = 0;
    for (const int host : receivers) first = std::max(first, arriving[host]);
    for (const int host : receivers) arriving[host] = first + group.slots;
    group.at_receivers = static_cast<std::uint16_t>(first);
  }
  for (QueuePair& pair : workload.queue_pairs) {
    if (pair.ends == QueuePair::Ends::both) continue;
    pair.data = {static_cast<std::uint16_t>(leaving[pair.from]),
                 workload.group_addresses[pair.group_address].at_receivers};
    if (pair.ends == QueuePair::Ends::sending) leaving[pair.from] += pair.slots;
  }
  const int most = std::max(std::ranges::max(leaving), std::ranges::max(arriving));
  if (most > kMaxConnections) {
    throw InputError(workload.jobs.front().where,
                     fmt::format("with its groups in the switches, a host has more than {} slots "
                                 "of queue pairs, the limit",
                                 kMaxConnections));
  }
  return most;
}

/// Flows take a host's first connections, and queue pairs the rest. Returns the most that any has.
/// Fast-forward `splits_messages`, so any queue pair may then use a slot again.
int number_connections(SizedFabric& plan, bool splits_messages) {
  std::vector<int> leaving(plan.topology.hosts());
  std::vector<int> arriving(plan.topology.hosts());
  int most = 1;
  const auto take = [&](int from, int to, int count, const Location& where) {
    most = std::max({most, leaving[from] += count, arriving[to] += count});
    if (most > kMaxConnections) {
      throw InputError(
          where, fmt::format("a host has more than {} flows and slots of queue pairs, the limit",
                             kMaxConnections));
    }
    return Connections{static_cast<std::uint16_t>(leaving[from] - count),
                       static_cast<std::uint16_t>(arriving[to] - count)};
  };
  for (Flow& flow : plan.traffic.flows) flow.connections = take(flow.from, flow.to, 1, flow.where);
  Workload& workload = plan.traffic.workload;
  std::vector<bool> is_in_order(plan.topology.networks.size());
  for (const int network : plan.networks()) is_in_order[network] = delivers_in_order(plan, network);
  for (QueuePair& pair : workload.queue_pairs) {
    const Location& where = workload.jobs[pair.key.job].where;
    if (pair.ends != QueuePair::Ends::both) continue;
    pair.data = take(pair.from, pair.to, pair.slots, where);
    const int network = plan.network_between(pair.from, pair.to);
    if ((pair.reuses_slots || splits_messages) && !is_in_order[network] &&
        !plan.nic_spec_at(pair.from, network).acknowledged())
      pair.receipts = take(pair.to, pair.from, 1, where);
  }
  if (!workload.group_addresses.empty())
    most = std::max(most, number_group_connections(workload, leaving, arriving));
  for (int host = 0; HostPlan::Machine & machine : plan.hosts.machines) {
    machine.traffic_connections = std::max(leaving[host], arriving[host]);
    ++host;
  }
  return most;
}

/// Each operation also brings a request or a reply, which halves the mean.
std::int64_t shortest_of_memory_work(const SizedFabric& plan, const NicSpec& nic) {
  int bytes = nic.payload;
  for (const OperationStream& stream : plan.traffic.memory.operations) {
    const HostLinkSpec& link = plan.hosts.machines[stream.from.host].link;
    bytes = std::min({bytes, stream.bytes, stream.uses_queue() ? bytes : link.payload});
  }
  for (const UnifiedRun& run : plan.traffic.memory.unified) bytes = std::min(bytes, run.access);
  return wire_length(bytes / 2, nic.overhead);
}

/// True if it warns.
bool warn_of_packet_rate(Section& section, const char* held, Time packet_time, const char* links,
                         Rate rate, int length) {
  const Time on_the_links = rate.time_of(length);
  if (on_the_links >= packet_time) return false;
  section.warn(
      keys::nic::kClock,
      fmt::format("can hold {} to {:.0f} million packets a second, and {} "
                  "{:.0f} million of {} B; raise it, or use larger packets",
                  held, 1000 / in_ns(packet_time), links, 1000 / in_ns(on_the_links), length));
  return true;
}

void size_nic(const NicSection& nics, const SizedFabric& plan, std::int64_t connections) {
  Section& section = nics.section;
  NicSpec& nic = nics.spec;
  const Topology& topology = plan.topology;
  const int length = nic.largest_packet();
  const Time pipeline = nic.latency + nic.clock.time_of(2 * Cycle{kNicDepth});

  const Datapath path = datapath_of(topology, nics.devices, plan.traffic.open_loop.has_value());
  // Each packet of an open loop has a connection of its own.
  if (!warn_of_packet_rate(section, "a NIC", path.packet_time, "its links carry", path.shared_rate,
                           length) &&
      !plan.traffic.open_loop) {
    warn_of_packet_rate(section, "a connection",
                        connection_path_of(topology, nics.devices).packet_time, "one link carries",
                        path.port_rate, length);
  }
  std::int64_t shortest = length;  // of the packets that can come back to back
  for (const Flow& flow : plan.traffic.flows) {
    shortest = std::min<std::int64_t>(
        shortest, std::max<std::int64_t>(flow.bytes + nic.overhead, kHeaderBytes));
  }
  if (!plan.traffic.workload.jobs.empty()) shortest = wire_length(1, nic.overhead);
  if (!plan.traffic.memory.empty())
    shortest = std::min(shortest, shortest_of_memory_work(plan, nic));
  // Requests and grants come beside the acknowledgements.
  const int replies = ungranted_packets(nic) ? 2 : 1;
  // Trimmed headers can fill a link.
  if (nic.fabric_trims) shortest = wire_length(0, nic.overhead);
  std::int64_t slots = 0;
  std::int64_t least_slots = 0;
  for (const int host : nics.devices.devices) {
    const int ports = static_cast<int>(topology.device(host).ports.size());
    for (const int port : topology.ports_on(host, nics.devices.network)) {
      const LinkSpec& link = topology.link_at(host, port);
      const std::int64_t bytes = link.fastest().bytes_in(2 * link.delay + pipeline);
      slots = std::max(slots, bytes / shortest * replies + 64);
      least_slots = std::max(least_slots, link.fastest().bytes_in(2 * link.delay) / length);
    }
    if (plan.traffic.open_loop) {
      const std::int64_t in_pipeline = plan.host_rate(host).bytes_in(pipeline) / length;
      connections =
          std::max(connections, in_pipeline + std::int64_t{4} * ports * (nic.data_lanes + 1));
    }
  }
  nic.connections = static_cast<int>(std::min<std::int64_t>(connections, kMaxConnections));
  // Before a real host, each slot is also a packet of buffer. And spare slots before an engine that
  // is slower than the links would hide its rate from a short run.
  const bool has_no_spares = nic.dma || path.shared_rate.time_of(length) < nic.clock.period();
  slots = std::min(std::max<std::int64_t>(slots, has_no_spares ? 0 : nic.receive_slots),
                   kMostReceiveSlots);
  nic.receive_slots = section.read(keys::nic::kReceiveSlots, static_cast<int>(slots),
                                   {nic.data_lanes, kMostReceiveSlots});
  if (nic.receive_slots < least_slots) {
    section.warn(keys::nic::kReceiveSlots,
                 fmt::format("is below the {} packets of a link's round trip, so "
                             "it limits that link's rate",
                             least_slots));
  }
}

}  // namespace

void size_nics(Section& root, SizedFabric& plan) {
  const int numbered = number_connections(plan, root.read(keys::scenario::kFastForward));
  int most = 0;
  for (const NicSection& nics : nic_sections(root, plan)) {
    size_nic(nics, plan, numbered);
    most = std::max(most, nics.spec.connections);
  }
  // A host's NICs share its numbers, and a receiver must know its senders'.
  for (NicClass& nics : plan.nic_classes) nics.spec.connections = most;
}

}  // namespace weft
