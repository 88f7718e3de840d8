#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/random.hpp"
#include "weft/base/rate.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/buffer_spec.hpp"
#include "weft/spec/group_table.hpp"
#include "weft/spec/lane_shares.hpp"
#include "weft/spec/path_table.hpp"
#include "weft/spec/pipelines.hpp"
#include "weft/spec/port_place.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

/// Twice this still compares rightly in serial numbers that wrap.
inline constexpr std::uint32_t kMaxRetryBeats = 1U << (kSequenceBits - 2);

inline constexpr int kMaxBanks = 4096;
inline constexpr int kMaxHopLimit = 65535;
inline constexpr int kMaxQueueStateCycles = 65535;

inline constexpr std::uint32_t kNoLimit = std::numeric_limits<std::uint32_t>::max();

enum class Queueing : std::uint8_t { voq, fifo, output };

/// How the ports' loads are measured, for a balancer that goes by samples.
struct LoadSampling {
  static constexpr Cycle kLeastCycles = 16;
  static constexpr int kMostExponent = 15;
  static constexpr int kMostBands = 256;

  Time interval = std::chrono::microseconds(16);
  int exponent = 2;          ///< a sample counts for 2^-exponent of the mean
  int queue_sixteenths = 8;  ///< of a sample, are the bytes that wait; the rest, those sent
  int bands = 8;
};

struct Flowlets {
  static constexpr Cycle kLeastGapCycles = 4;
  static constexpr int kMostEntries = 65536;

  Time gap = std::chrono::microseconds(256);
  int entries = 512;  ///< in each input's table; a power of two
};

/// When a queue marks packets with ECN. The probability rises from 0 at `from` bytes waiting to
/// `probability` at `to`, then is 1.
struct Marking {
  std::uint32_t from = kNoLimit;
  std::uint32_t to = kNoLimit;
  double probability = 1;
  std::optional<Rate> rate;  ///< if set, the depths are for a port of this rate, and scale with it

  Marking at(Rate port) const;
  /// The depth above `from` at which the ramp would reach 1.
  std::uint32_t span() const;
};

/// When a queue marks, trims or drops. Each limit is on the bytes that wait for one output on one
/// data lane, summed over the inputs.
struct QueueRules {
  Marking marking;
  std::uint32_t limit = kNoLimit;  ///< past it, packets are dropped or trimmed
};

/// The thresholds of priority flow control, in bytes of one lane at one input.
struct Pfc {
  std::uint32_t xoff = kNoLimit;
  std::uint32_t xon = 0;
  std::uint32_t headroom = 0;
  Time response{};
  std::uint32_t headroom_pool =
      kNoLimit;  ///< in a shared memory: for all lanes and inputs together
};

/// A switch or, from `router_spec`, a UB-IO router. docs/switch.md explains each setting.
struct SwitchSpec {
  bool is_router = false;
  int ports = 2;
  Clock clock;
  int flit_bytes = 64;
  int flits_per_cycle = 1;
  int cell_flits = 1;
  Lanes lanes;
  std::int64_t buffer_bytes = std::int64_t{256} * 1024;
  /// Bytes of it that each data lane keeps; under credit, at least a largest packet.
  std::int64_t lane_reserve = 0;
  std::int64_t control_credit = 0;  ///< under credit, the least bytes of each control lane
  int largest_packet = 4178;
  int ack_bytes = 82;
  int header_bytes = 64;
  bool cut_through = true;
  Time latency = std::chrono::nanoseconds(100);
  double speedup = 2;
  Queueing queueing = Queueing::voq;
  std::string allocator = "islip";
  int iterations = 1;
  std::string balancing = "ecmp";
  LoadSampling sampling;
  Flowlets flowlets;
  /// Routers: if set, UGAL chooses whether to take a detour, and adds so many bytes to each load.
  std::optional<std::uint32_t> ugal_bias;
  Time queue_state_delay{};  ///< by which adaptive routing sees loads later than its pipeline must
  int hop_limit = 255;       ///< the switches that a packet may pass; 0: they are not counted
  LaneShares shares;
  /// Of the control lane against all data, in bytes. Infinity is strict priority; by default that,
  /// or under trimming just enough that no header is lost.
  std::optional<double> control_weight;
  std::array<QueueRules, kMaxLanes> queues{};

  std::uint32_t retry_beats = 2048;  ///< routers: what each port keeps for its link's retry

  std::int64_t reduction_bytes = std::int64_t{4} << 20;  ///< for sums that are under way
  std::optional<Rate> reduction_rate;  ///< of operands; by default that of all its links

  FlowControl flow_control = FlowControl::credit;
  // Without credit.
  std::uint32_t control_bytes = 64 * 1024;
  double alpha = 0;  ///< if not zero, a queue may hold this many times what is free
  double injected_loss = 0;
  Pfc pfc;

  /// If not zero, it has one memory for all ports in place of a crossbar, and a beat is a cell.
  std::int64_t shared_bytes = 0;
  int banks = 0;        ///< of that memory; 0 is the fewest
  int descriptors = 0;  ///< the data packets that one input may have in it; 0 is the usual number
  double packet_rate =
      0;  ///< that it can send a second, over all ports; 0 is all that its clock gives

  bool shares_memory() const { return shared_bytes != 0; }
  bool has_output_queues() const { return queueing == Queueing::output && !shares_memory(); }
  bool has_fifos() const { return queueing == Queueing::fifo && !shares_memory(); }
  bool uses_credit() const { return flow_control == FlowControl::credit; }
  bool is_lossy() const {
    return flow_control == FlowControl::drop || flow_control == FlowControl::trim;
  }

  int beat_bytes() const { return flit_bytes * flits_per_cycle; }
  int largest_beats() const { return divide_up(largest_packet, beat_bytes()); }
  /// A packet takes whole beats of a buffer.
  std::uint32_t stored_bytes(int length) const {
    return divide_up(length, beat_bytes()) * beat_bytes();
  }
  /// What it adds to the length of its queue.
  std::uint32_t queued_bytes(int length) const {
    return shares_memory() ? stored_bytes(length) : length;
  }
  /// The cycles of its pipeline.
  int depth() const { return shares_memory() ? kSharedDepth : kSwitchDepth; }
  int header_beats() const { return divide_up(header_bytes, beat_bytes()); }
  Cycle added_cycles() const { return clock.cycle_at(latency) - depth(); }
  Cycle queue_state_cycles() const { return clock.cycle_at(queue_state_delay); }
  Cycle sampling_cycles() const {
    return std::max(clock.cycle_at(sampling.interval), LoadSampling::kLeastCycles);
  }
  Cycle flowlet_gap_cycles() const {
    return std::max(clock.cycle_at(flowlets.gap), Flowlets::kLeastGapCycles);
  }
  /// The speedup that the crossbar has: it moves at most a beat a cycle.
  double speedup_over(Rate fastest_port) const;
  /// An output takes another packet while no more than this is staged for its link.
  std::uint32_t staged_limit(Rate fastest_port) const;
  /// Of the control lane and of data, in that order; both zero for strict priority.
  LaneCosts control_costs() const;
  std::uint32_t alpha_fixed() const;
  /// A random word below this is an injected loss.
  std::uint32_t loss_threshold() const;
  std::int64_t least_buffer_bytes() const;
  BufferSpec buffer() const;
  /// Throws std::invalid_argument if no device could be built so.
  void validate() const;
};

SwitchSpec router_spec();

/// All that a switch is told at reset.
struct SwitchSetup {
  SwitchSpec spec;
  RouteTable routes;
  std::vector<BufferSpec> peers;  ///< by port
  Rate fastest_port;
  Seed seed{1};
  std::uint64_t counters_from = 0;
  // Routers only.
  PortSet retrying;               ///< ports whose link layer is on
  std::vector<PortPlace> places;  ///< by port; none without all-path routing
  PathTable paths;
  std::vector<Rate> port_rates;  ///< none if all are `fastest_port`
  GroupTable groups;             ///< a crossbar switch under credit only

  Rate rate_of(int port) const { return port_rates.empty() ? fastest_port : port_rates[port]; }
  std::uint32_t staged_limit() const { return spec.staged_limit(fastest_port); }
  /// The further rounds by which an output lets a busy input fall behind before it waits for it;
  /// or kNoTurns.
  int starvation_grace() const;
  /// The crossbar's time for a byte, in cycles with kHoldFractionBits of fraction.
  std::uint32_t cycles_per_byte() const;
  /// The width of a band of load, in sixteenths of a byte. Together they span what the port can
  /// send in an interval.
  std::uint64_t band_step(int port) const;
  /// The beats in a port's queue of copies at which it still takes another packet.
  int copy_limit() const { return 2 * spec.largest_beats(); }
  /// That of its crossbar alone, which has a port for each replicator, and whose outputs are
  /// paused.
  SwitchSetup behind_replicators() const;
  /// Its links show all that it does.
  bool only_forwards() const { return spec.uses_credit() && places.empty() && retrying.empty(); }
  std::uint32_t salt() const { return (seed / "salt").word(); }
  Seed mark_seed(int port) const { return seed / "mark" / port; }
  Seed loss_seed(int port) const { return seed / "loss" / port; }
};

}  // namespace weft
