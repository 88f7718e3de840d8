#include "run/snapshot.hpp"

#include "fabric/fabric.hpp"
#include "measure/merge.hpp"
#include "processes/messages.hpp"

namespace weft {

void serialize(auto& archive, Snapshot::PortEntry& port) {
  auto& [counters, busy, incidents, last_losses] = port.statistics;
  archive(counters, busy, incidents, last_losses, port.free_at, port.waiting, port.pausing_lanes);
}

void serialize(auto& archive, Snapshot::DeviceEntry& device) {
  archive(device.ports, device.buffer, device.most_resequenced, device.peak_cells);
}

void serialize(auto& archive, Snapshot& snapshot) {
  archive(snapshot.seen, snapshot.devices, snapshot.waiters, snapshot.in_flight, snapshot.copied,
          snapshot.reduced, snapshot.packet_hops, snapshot.flit_hops, snapshot.lockstep,
          snapshot.busy_lockstep_cycles);
}

namespace {

void count_ports(const Fabric& fabric, int number, Snapshot& snapshot) {
  Snapshot::DeviceEntry& entry = snapshot.devices[number];
  const auto ports = static_cast<int>(fabric.plan().topology.device(number).ports.size());
  entry.ports.reserve(ports);
  for (int index = 0; index < ports; ++index) {
    const Port& port = fabric.port(number, index);
    entry.ports.push_back({port.statistics(), port.wire().free_at(), {}, port.pausing_lanes()});
    entry.buffer = port.buffer();
    if (const RetryChecker* retries = port.retry_checker())
      snapshot.in_flight += retries->owed_data();
  }
}

void count_switch(const Switch& node, const Topology& topology, int number, Snapshot& snapshot) {
  for (int port = 0; port < node.port_count(); ++port)
    snapshot.devices[number].ports[port].waiting = node.waiting(port);
  snapshot.devices[number].peak_cells = node.peak_cells();
  snapshot.packet_hops += node.packet_hops();
  snapshot.flit_hops += node.flit_hops();
  snapshot.copied += node.copied();
  snapshot.reduced += node.reduced();
  node.transit().for_each_resident([&](const Resident& resident) {
    snapshot.in_flight += resident.arrival.packet.is_live_data() ? 1 : 0;
    if (resident.output < 0 || resident.is_unpaid()) return;  // on its way in, or takes no credit
    if (resident.output >= node.port_count()) return;         // its copies wait in its place
    const Header& header = resident.arrival.packet.header;
    const Topology::Neighbour& far = topology.device(number).ports[resident.output];
    snapshot.waiters.push_back({{number, resident.input, resident.arrival_lane},
                                header.length,
                                {far.device, far.port, header.lane}});
  });
}

void merge(Snapshot& snapshot, Snapshot& other) {
  merge_into(snapshot.seen, other.seen);
  for (std::size_t device = 0; device < other.devices.size(); ++device) {
    if (!other.devices[device].ports.empty())
      snapshot.devices[device] = std::move(other.devices[device]);
  }
  snapshot.waiters.insert(snapshot.waiters.end(), other.waiters.begin(), other.waiters.end());
  snapshot.in_flight += other.in_flight;
  snapshot.copied += other.copied;
  snapshot.reduced += other.reduced;
  snapshot.packet_hops += other.packet_hops;
  snapshot.flit_hops += other.flit_hops;
  snapshot.lockstep.cycles += other.lockstep.cycles;
  snapshot.lockstep.mismatches += other.lockstep.mismatches;
  snapshot.busy_lockstep_cycles += other.busy_lockstep_cycles;
}

}  // namespace

std::uint64_t Snapshot::count(Incident::Kind kind, bool of_data) const {
  std::uint64_t total = 0;
  for (const DeviceEntry& device : devices) {
    for (const PortEntry& port : device.ports) {
      for (const auto& [incident, count] : port.statistics.incidents) {
        if (incident.kind == kind && incident.is_data == of_data) total += count;
      }
    }
  }
  return total;
}

Snapshot take_snapshot(Fabric& fabric) {
  const Plan& plan = fabric.plan();
  const Topology& topology = plan.topology;
  fabric.finish();
  Snapshot snapshot{.seen = fabric.measurements(),
                    .devices = std::vector<Snapshot::DeviceEntry>(topology.devices().size()),
                    .lockstep = fabric.lockstep(),
                    .busy_lockstep_cycles = fabric.busy_lockstep_cycles()};
  for (const int number : fabric.own_devices()) {
    count_ports(fabric, number, snapshot);
    if (number >= topology.hosts()) {
      count_switch(fabric.switch_at(number), topology, number, snapshot);
    } else {
      fabric.for_each_nic(number, [&](const Nic& nic) {
        snapshot.in_flight += nic.packets_inbound();
        snapshot.devices[number].most_resequenced += nic.most_resequenced();
      });
    }
  }
  gather(fabric.processes(), snapshot, {Measurements(plan)},
         [&](Snapshot& other) { merge(snapshot, other); });
  merge_restarts(snapshot.seen.flows, plan.traffic.flows);
  merge_pieces(snapshot.seen.flows, plan.traffic.flows);
  return snapshot;
}

}  // namespace weft
