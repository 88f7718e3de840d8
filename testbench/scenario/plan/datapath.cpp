#include "plan/datapath.hpp"

#include <algorithm>

#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

/// Of a NIC, with as much traffic coming as going.
int cycles_per_packet(const Devices& plan) {
  const NicSpec& nic = plan.nic_spec;
  // Each packet of an open loop has a connection of its own, so none waits to be queued again.
  if (plan.traffic.open_loop) return 1;
  // Other controls give a command only now and then.
  if (ungranted_packets(nic)) return nic.most_cycles_per_packet();
  return std::max(kRequeue, (nic.acknowledged() ? 3 : 1) + nic.dma_stages());
}

}  // namespace

std::int64_t bytes_to_last(Rate rate, Time time) { return rate.bytes_in(time - Time{1}) + 1; }

std::int64_t Datapath::line_rate_from_bytes() const {
  std::int64_t least =
      std::max<std::int64_t>(kHeaderBytes, bytes_to_last(shared_rate, packet_time));
  // Of the packets with so many beats, the shorter ones take the link less time than the port.
  for (std::int64_t beats = 1; (beats - 1) * beat_bytes < kMaxPacketBytes; ++beats) {
    const std::int64_t enough = bytes_to_last(port_rate, clock.time_of(beats));
    if (enough <= (beats - 1) * beat_bytes + 1) break;
    least = std::max(least, enough);
  }
  return least;
}

Rate fastest_link(const Topology& topology, Role role) {
  Rate fastest(1'000'000);
  for (const Topology::Link& link : topology.links()) {
    if (topology.device(link.one).role == role || topology.device(link.other).role == role) {
      fastest = std::max(fastest, link.spec.fastest());
    }
  }
  return fastest;
}

Rate busiest_host_rate(const Devices& plan) {
  Rate busiest = fastest_link(plan.topology, Role::host);
  for (int host = 0; host < plan.topology.hosts(); ++host)
    busiest = std::max(busiest, plan.host_rate(host));
  return busiest;
}

Datapath datapath_of(const Devices& plan, Role role) {
  const Rate fastest = fastest_link(plan.topology, role);
  if (role == Role::host) {
    const NicSpec& nic = plan.nic_spec;
    return {nic.clock, nic.beat_bytes, fastest, nic.clock.time_of(cycles_per_packet(plan)),
            busiest_host_rate(plan)};
  }
  const SwitchSpec& spec = role == Role::router ? plan.router_spec : plan.switch_spec;
  return {spec.clock, spec.beat_bytes(), fastest, spec.clock.period(), fastest};
}

}  // namespace weft
