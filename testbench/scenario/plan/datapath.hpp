#pragma once

#include <cstdint>

#include "plan/device_class.hpp"

namespace weft {

/// The clock and the width of one class of devices, beside the links that it must serve.
struct Datapath {
  Clock clock;
  int beat_bytes = 0;
  Rate port_rate;  ///< of its fastest link
  /// The least time between two packets, and the most that they share: one port of a switch or a
  /// router, and all the ports of a NIC.
  Time packet_time{};
  Rate shared_rate;
  int spare_cycles = 0;  ///< that a packet takes of a port, beside one for each beat

  /// Packets of this size on the wire, and all larger ones, keep up with the links.
  std::int64_t line_rate_from_bytes() const;
};

Datapath datapath_of(const Topology& topology, const SwitchClass& switches);
/// In an open loop, the host `posts_each_packet` as a message of its own.
Datapath datapath_of(const Topology& topology, const NicClass& nics, bool posts_each_packet);
/// That of one connection of a NIC, whose steps wait for each other.
Datapath connection_path_of(const Topology& topology, const NicClass& nics);

/// The least bytes that take a link so long.
std::int64_t bytes_to_last(Rate rate, Time time);
/// The fastest link, now or after a fault, at any of them.
Rate fastest_link(const Topology& topology, const DeviceClass& devices);
/// Of any one of them; at least 1.
int most_ports(const Topology& topology, const DeviceClass& devices);
/// The sum of the links of the NIC that has most.
Rate busiest_nic_rate(const Topology& topology, const DeviceClass& nics);

}  // namespace weft
