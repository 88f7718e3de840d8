#pragma once

#include <cstdint>
#include <vector>

#include "measure/measurements.hpp"
#include "routing/buffer_graph.hpp"
#include "verilated/lockstep_score.hpp"
#include "weft/switch/switch.hpp"

namespace weft {

class Fabric;

/// What a fabric's devices and hosts show once its run is over, on whichever process they ran.
struct Snapshot {
  struct PortEntry {
    PortStatistics statistics;
    Time free_at{};   ///< of its wire
    Waiting waiting;  ///< not of a NIC
    LaneSet pausing_lanes = 0;
  };
  struct DeviceEntry {
    std::vector<PortEntry> ports;
    BufferSpec buffer;  ///< of each input
    std::uint64_t most_resequenced = 0;
    std::int64_t peak_cells = 0;  ///< not of a NIC
  };
  /// A packet that has been routed, and takes up a buffer.
  struct Waiter {
    BufferId in;
    std::uint32_t length;
    BufferId next;
  };

  /// Over all ports: those that befell data, or else control packets.
  std::uint64_t count(Incident::Kind kind, bool of_data = true) const;
  bool has_losses() const {
    return count(Incident::Kind::drop) + count(Incident::Kind::trim) +
               count(Incident::Kind::drop, false) >
           0;
  }

  Measurements seen;
  std::vector<DeviceEntry> devices;  ///< by number in the topology
  std::vector<Waiter> waiters;
  std::uint64_t in_flight = 0;  ///< these three are of data packets
  std::uint64_t copied = 0;     ///< these two by switches
  std::uint64_t reduced = 0;
  std::uint64_t packet_hops = 0;
  std::uint64_t flit_hops = 0;
  LockstepScore lockstep;
  std::uint64_t busy_lockstep_cycles = 0;
};

/// Every process calls it. Only the leader's is whole.
Snapshot take_snapshot(Fabric& fabric);

}  // namespace weft
