#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/base/random.hpp"
#include "weft/base/time.hpp"
#include "weft/protocol/packet.hpp"
#include "weft/spec/buffer_spec.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

inline constexpr int kMaxNicPorts = 64;
inline constexpr int kMaxConnections = 65536;
/// Cycles from a post, or from a packet's last beat, to the first bit of what it causes.
inline constexpr int kNicDepth = 5;

/// docs/nic.md explains each setting.
struct NicSpec {
  int address = 0;
  int ports = 1;
  Clock clock;
  Time latency{};
  int data_lanes = 1;
  int connections = 256;
  int receive_slots = 1024;  ///< packets, for data and again for acknowledgements, on each port
  int payload = 4096;
  int overhead = 82;
  std::uint32_t window = 0;  ///< packets; with none, nothing is acknowledged
  int ack_every = 1;
  std::string spray = "none";
  int entropies = 65536;

  Lanes lanes() const { return {.data = data_lanes, .acknowledgements = window != 0}; }
  Cycle added_cycles() const { return clock.cycle_at(latency); }
  BufferSpec buffer() const;
  /// Throws std::invalid_argument if no device could be built so.
  void validate() const;
};

/// All that a NIC is told at reset.
struct NicSetup {
  NicSpec spec;
  RouteTable routes;
  std::vector<BufferSpec> peers;  ///< by port
  Seed seed{1};

  Seed spray_seed() const { return seed / "spray"; }
};

}  // namespace weft
