#include "plan/datapath.hpp"

#include <algorithm>

#include "weft/congestion/congestion_control.hpp"
#include "weft/spec/shared_layout.hpp"

namespace weft {
namespace {

/// For each packet, its connection takes these: one to cut it, and one for its acknowledgement, its
/// grant and its host's allowance. Other controls give a command only now and then.
int steps_per_packet(const NicSpec& nic) {
  return 1 + (nic.acknowledged() ? 1 : 0) + (ungranted_packets(nic) ? 1 : 0) + nic.dma_stages();
}

/// Of a NIC's send engine, which also acknowledges a packet that comes the other way. Where there
/// is a control lane, a post needs a cycle with no step, as one with a reply is.
int cycles_per_packet(const NicSpec& nic, bool posts_each_packet) {
  const int replies = (nic.acknowledged() ? 1 : 0) + (ungranted_packets(nic) ? 1 : 0);
  const int posts = posts_each_packet && nic.lanes().has_control ? 1 : 0;
  return steps_per_packet(nic) + std::max(replies, posts);
}

}  // namespace

std::int64_t bytes_to_last(Rate rate, Time time) { return rate.bytes_in(time - Time{1}) + 1; }

std::int64_t Datapath::line_rate_from_bytes() const {
  std::int64_t least =
      std::max<std::int64_t>(kHeaderBytes, bytes_to_last(shared_rate, packet_time));
  // Of the packets with so many beats, the shorter ones take the link less time than the port.
  for (std::int64_t beats = 1; (beats - 1) * beat_bytes < kMaxPacketBytes; ++beats) {
    const std::int64_t enough = bytes_to_last(port_rate, clock.time_of(beats + spare_cycles));
    if (enough <= (beats - 1) * beat_bytes + 1) break;
    least = std::max(least, enough);
  }
  return least;
}

Rate fastest_link(const Topology& topology, const DeviceClass& devices) {
  Rate fastest(1'000'000);
  devices.for_each_port(topology, [&](int device, int port) {
    fastest = std::max(fastest, topology.link_at(device, port).fastest());
  });
  return fastest;
}

int most_ports(const Topology& topology, const DeviceClass& devices) {
  std::size_t most = 1;
  for (const int device : devices.devices)
    most = std::max(most, topology.ports_on(device, devices.network).size());
  return static_cast<int>(most);
}

Rate busiest_nic_rate(const Topology& topology, const DeviceClass& nics) {
  Rate busiest = fastest_link(topology, nics);
  for (const int host : nics.devices)
    busiest = std::max(busiest, topology.rate_of(host, nics.network));
  return busiest;
}

Datapath datapath_of(const Topology& topology, const NicClass& nics, bool posts_each_packet) {
  const NicSpec& nic = nics.spec;
  return {nic.clock, nic.beat_bytes, fastest_link(topology, nics),
          nic.clock.time_of(cycles_per_packet(nic, posts_each_packet)),
          busiest_nic_rate(topology, nics)};
}

Datapath datapath_of(const Topology& topology, const SwitchClass& switches) {
  const Rate fastest = fastest_link(topology, switches);
  const SwitchSpec& spec = switches.spec;
  if (!spec.shares_memory())
    return {spec.clock, spec.beat_bytes(), fastest, spec.clock.period(), fastest};
  SwitchSpec widest = spec;
  widest.ports = most_ports(topology, switches);
  const Time packet_time =
      spec.clock.time_of(SharedLayout(widest).cycles_per_packet) / (1 << kPacketFractionBits);
  return {spec.clock, spec.beat_bytes(), fastest, packet_time, fastest, kBankTurnCycles};
}

Datapath connection_path_of(const Topology& topology, const NicClass& nics) {
  Datapath path = datapath_of(topology, nics, false);
  path.packet_time =
      path.clock.time_of(std::max(kRequeue, kNicSendCycles * steps_per_packet(nics.spec)));
  return path;
}

}  // namespace weft
