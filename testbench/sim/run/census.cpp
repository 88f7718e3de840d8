#include "run/census.hpp"

#include "fabric/fabric.hpp"
#include "ranks/parcel.hpp"

namespace weft {

void serialize(auto& archive, Census::PortEntry& port) {
  auto& [counters, busy, incidents, last_losses] = port.statistics;
  archive(counters, busy, incidents, last_losses, port.free_at, port.waiting, port.pausing_lanes);
}

void serialize(auto& archive, Census::DeviceEntry& device) {
  archive(device.ports, device.buffer, device.most_resequenced, device.peak_cells);
}

void serialize(auto& archive, Census& census) {
  archive(census.seen, census.devices, census.waiters, census.in_flight, census.packet_hops,
          census.flit_hops, census.lockstep, census.busy_lockstep_cycles);
}

namespace {

void count_ports(const Device& device, Census::DeviceEntry& entry, Census& census) {
  entry.ports.reserve(device.port_count());
  for (int index = 0; index < device.port_count(); ++index) {
    const Port& port = device.port(index);
    entry.ports.push_back({port.statistics(), port.wire().free_at(), {}, port.pausing_lanes()});
    entry.buffer = port.buffer();
    if (const RetryChecker* retries = port.retry_checker())
      census.in_flight += retries->owed_data();
  }
}

void count_relay(const Switch& relay, const Topology& topology, int number, Census& census) {
  for (int port = 0; port < relay.port_count(); ++port)
    census.devices[number].ports[port].waiting = relay.waiting(port);
  census.devices[number].peak_cells = relay.peak_cells();
  census.packet_hops += relay.packet_hops();
  census.flit_hops += relay.flit_hops();
  relay.transit().for_each_resident([&](const TransitChecker::Resident& resident) {
    census.in_flight += resident.arrival.packet.is_live_data() ? 1 : 0;
    if (resident.output < 0 || resident.is_unpaid()) return;  // on its way in, or takes no credit
    const Header& header = resident.arrival.packet.header;
    const Topology::Neighbour& far = topology.device(number).ports[resident.output];
    census.waiters.push_back({{number, resident.input, resident.arrival_lane},
                              header.length,
                              {far.device, far.port, header.lane}});
  });
}

void merge(Census& census, Census& other) {
  census.seen.merge(other.seen);
  for (std::size_t device = 0; device < other.devices.size(); ++device) {
    if (!other.devices[device].ports.empty())
      census.devices[device] = std::move(other.devices[device]);
  }
  census.waiters.insert(census.waiters.end(), other.waiters.begin(), other.waiters.end());
  census.in_flight += other.in_flight;
  census.packet_hops += other.packet_hops;
  census.flit_hops += other.flit_hops;
  census.lockstep.cycles += other.lockstep.cycles;
  census.lockstep.mismatches += other.lockstep.mismatches;
  census.busy_lockstep_cycles += other.busy_lockstep_cycles;
}

}  // namespace

std::uint64_t Census::count(Incident::Kind kind, bool of_data) const {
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

Census take_census(Fabric& fabric) {
  const Scenario& scenario = fabric.scenario();
  const Topology& topology = scenario.topology;
  fabric.finish();
  Census census{.seen = fabric.measurements(),
                .devices = std::vector<Census::DeviceEntry>(topology.devices().size()),
                .lockstep = fabric.lockstep(),
                .busy_lockstep_cycles = fabric.busy_lockstep_cycles()};
  for (const int number : fabric.own_devices()) {
    count_ports(fabric.device(number), census.devices[number], census);
    if (number >= topology.hosts()) {
      count_relay(fabric.relay(number), topology, number, census);
    } else {
      census.in_flight += fabric.nic(number).packets_inbound();
      census.devices[number].most_resequenced = fabric.nic(number).most_resequenced();
    }
  }
  gather(fabric.ranks(), census, {Measurements(scenario)},
         [&](Census& other) { merge(census, other); });
  census.seen.merge_restarts(scenario.traffic.flows);
  return census;
}

}  // namespace weft
