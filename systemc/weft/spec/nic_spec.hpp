#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/random.hpp"
#include "weft/base/rate.hpp"
#include "weft/protocol/packet.hpp"
#include "weft/spec/buffer_spec.hpp"
#include "weft/spec/context_table.hpp"
#include "weft/spec/lane_shares.hpp"
#include "weft/spec/pipelines.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

inline constexpr int kMaxNicPorts = 64;
inline constexpr int kMaxConnections = 65536;

/// With `dma`, a data packet's overhead also holds what one host tells another of its payload.
inline constexpr int kTransactionBytes = 32;
inline constexpr int kLeastDmaOverhead = kHeaderBytes + kTransactionBytes;
/// With `dma`, a message is posted once its first packet is there.
inline constexpr std::uint32_t kFirstDmaAllowance = 1;

/// Of packets in flight. Twice this still compares rightly in serial numbers that wrap.
inline constexpr std::uint32_t kMaxWindow = 1U << (kSequenceBits - 2);
/// Of packets that a bitmap or DCP's counters can cover.
inline constexpr std::uint32_t kMaxReach = 1U << 15;
inline constexpr int kMaxMissCycles = (1 << 24) - 1;
inline constexpr int kMaxReorderWait = 15;

/// The settings of a NIC. docs/scenarios.md explains each.
struct NicSpec {
  int address = 0;
  int ports = 1;
  Clock clock;
  int beat_bytes = kNicBeatBytes;  ///< that each port moves in a cycle
  Time latency{};
  int data_lanes = 1;
  int lanes_per_class = 1;  ///< as the routers have; the NIC uses the first of each
  int connections = 256;
  int receive_slots = 1024;  ///< packets, for data and again for control, on each port
  int context_cache = 0;     ///< the contexts that each engine has at hand; 0 is all
  Time context_miss = std::chrono::microseconds(1);  ///< to fetch another
  int payload = 4096;
  int overhead = 82;
  std::uint32_t window = 0;  ///< packets; 0 is none
  int ack_every = 1;
  LaneShares shares;
  bool fabric_trims = false;  ///< then there is a control lane, whatever else needs one
  bool others_reply = false;  ///< other NICs of its network need a control lane
  bool dma = false;           ///< it carries the bytes of a `DmaHost`, and waits for that host

  std::string spray = "none";
  int entropies = 65536;
  int container_packets = 4;
  Time reorder_timeout = std::chrono::microseconds(50);

  std::string recovery = "none";
  Time timeout = std::chrono::microseconds(100);
  int retries = 7;
  std::uint32_t reach =
      256;  ///< selective and dcp: packets from the first missing to the last sent
  std::uint32_t tolerance = 0;  ///< selective: packets that may overtake one that is not lost
  int reorder_wait = 0;  ///< selective: and the longest round trips for which it may stay away

  std::string congestion = "none";
  std::map<std::string, double> tuning;  ///< of the congestion control, in bytes, ps and b/s
  Time firmware_latency = std::chrono::nanoseconds(200);
  Time round_trip = std::chrono::microseconds(10);  ///< of the idle fabric

  /// For a post or, nearly, an arriving packet to go through the idle NIC.
  Time idle_time() const { return latency + clock.time_of(kNicDepth + dma_stages()); }
  int dma_stages() const { return dma ? 1 : 0; }
  /// The most that a port has left to send when it takes another packet.
  int staged_bytes() const { return (kNicStagedBeats + dma_stages()) * beat_bytes; }
  /// From one packet of a connection to its next, if the steps for its acknowledgement, the
  /// firmware's command, the pacer and a real host's allowance all come between.
  int most_cycles_per_packet() const {
    return kRequeue + kNicSendCycles * ((congestion == "none" ? 1 : 3) + dma_stages());
  }
  /// 0 if no context ever has to be fetched.
  Cycle context_miss_cycles() const {
    return context_cache != 0 ? clock.cycle_at(context_miss) : 0;
  }
  bool reliable() const { return recovery != "none"; }
  bool acknowledged() const { return window != 0 || reliable(); }
  Lanes lanes() const {
    return {data_lanes, acknowledged() || congestion != "none" || fabric_trims || others_reply,
            lanes_per_class};
  }
  int largest_packet() const { return wire_length(payload, overhead); }
  std::uint32_t first_window() const { return window != 0 ? window : kMaxWindow; }
  Cycle timeout_cycles() const { return clock.cycle_at(timeout); }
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
  Rate line_rate;                 ///< of all its links together
  Seed seed{1};
  std::uint64_t counters_from = 0;
  ContextTables contexts;
  Rate connection_rate;  ///< the most that one connection can send: unsprayed, it has one port

  Seed spray_seed() const { return seed / "spray"; }
};

}  // namespace weft
