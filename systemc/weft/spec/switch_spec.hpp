#pragma once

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
#include "weft/spec/lane_shares.hpp"
#include "weft/spec/path_table.hpp"
#include "weft/spec/pipelines.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

/// Twice this still compares rightly in serial numbers that wrap.
inline constexpr std::uint32_t kMaxRetryBeats = 1U << (kSequenceBits - 2);

inline constexpr std::uint32_t kNoLimit = std::numeric_limits<std::uint32_t>::max();

enum class Queueing : std::uint8_t { voq, fifo, output };
enum class Balancing : std::uint8_t { ecmp, adaptive, containers };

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
  std::int64_t lane_reserve =
      0;  ///< bytes of it that each data lane keeps; at least a largest packet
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
  Balancing balancing = Balancing::ecmp;
  LaneShares shares;
  /// Of the control lane against all data, in bytes. Infinity is strict priority; by default that,
  /// or under trimming just enough that no header is lost.
  std::optional<double> control_weight;
  std::array<QueueRules, kMaxLanes> queues{};

  std::uint32_t retry_beats = 2048;  ///< routers: what each port keeps for its link's retry

  FlowControl flow_control = FlowControl::credit;
  // Without credit.
  std::int64_t shared_bytes = 0;  ///< if not zero, one buffer for all inputs in place of theirs
  std::uint32_t control_bytes = 64 * 1024;
  double alpha = 0;  ///< if not zero, a queue may hold this many times what is free
  double injected_loss = 0;
  Pfc pfc;

  bool uses_credit() const { return flow_control == FlowControl::credit; }
  bool is_lossy() const {
    return flow_control == FlowControl::drop || flow_control == FlowControl::trim;
  }

  int beat_bytes() const { return flit_bytes * flits_per_cycle; }
  int largest_beats() const { return divide_up(largest_packet, beat_bytes()); }
  int header_beats() const { return divide_up(header_bytes, beat_bytes()); }
  Cycle added_cycles() const { return clock.cycle_at(latency) - kSwitchDepth; }
  /// The speedup that the crossbar has: it moves at most a beat a cycle.
  double speedup_over(Rate fastest_port) const;
  /// An output takes another packet while no more than this is staged for its link: enough to keep
  /// the link busy while an input finishes a packet for another output, and the pipeline refills.
  std::uint32_t staged_limit(Rate fastest_port) const {
    return static_cast<std::uint32_t>(largest_packet / speedup_over(fastest_port)) +
           8 * beat_bytes();
  }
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

  Rate rate_of(int port) const { return port_rates.empty() ? fastest_port : port_rates[port]; }
  std::uint32_t staged_limit() const { return spec.staged_limit(fastest_port); }
  /// The further rounds by which an output lets a busy input fall behind before it waits for it;
  /// or kNoTurns.
  int starvation_grace() const;
  /// The crossbar's time for a byte, in cycles with kHoldFractionBits of fraction.
  std::uint32_t cycles_per_byte() const;
  /// It drops nothing and rewrites nothing but a mark, so its links show all that it does.
  bool only_forwards() const { return spec.uses_credit() && places.empty() && retrying.empty(); }
  std::uint32_t salt() const { return (seed / "salt").word(); }
  Seed mark_seed(int port) const { return seed / "mark" / port; }
  Seed loss_seed(int port) const { return seed / "loss" / port; }
};

}  // namespace weft
