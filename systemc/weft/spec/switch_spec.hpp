#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/random.hpp"
#include "weft/base/rate.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/buffer_spec.hpp"
#include "weft/spec/route_table.hpp"

namespace weft {

/// Cycles from a header on the pins to its first bit out, with no added latency.
inline constexpr int kSwitchDepth = 5;

enum class Queueing : std::uint8_t { voq, fifo, output };

/// ECN: the probability rises from 0 at `from` bytes waiting to `probability` at `to`, then is 1.
struct Marking {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  double probability = 1;

  /// The depth above `from` at which the ramp would reach 1.
  std::uint32_t span() const;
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
  int largest_packet = 4178;
  int ack_bytes = 82;
  int header_bytes = 64;
  bool cut_through = true;
  Time latency = std::chrono::nanoseconds(100);
  double speedup = 2;
  Queueing queueing = Queueing::voq;
  std::string allocator = "islip";
  int iterations = 1;
  bool adaptive = false;
  std::optional<Marking> marking;

  int beat_bytes() const { return flit_bytes * flits_per_cycle; }
  int header_beats() const { return divide_up(header_bytes, beat_bytes()); }
  Cycle added_cycles() const { return clock.cycle_at(latency) - kSwitchDepth; }
  /// An output takes another packet while no more than this is staged for its link: enough to keep
  /// the link busy while an input finishes a packet for another output, and the pipeline refills.
  std::uint32_t staged_limit() const {
    return static_cast<std::uint32_t>(largest_packet / speedup) + 8 * beat_bytes();
  }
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

  /// The crossbar's time for a byte, in cycles with kHoldFractionBits of fraction.
  std::uint32_t cycles_per_byte() const;
  std::uint32_t salt() const { return (seed / "salt").word(); }
  Seed mark_seed(int port) const { return seed / "mark" / port; }
};

}  // namespace weft
