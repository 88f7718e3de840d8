#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weft/bus/specs.hpp"
#include "weft/host/host_spec.hpp"

namespace weft {

// The start of every host's memory.
inline constexpr std::uint64_t kCounterAddress = 0;  ///< that atomics add to
/// Flows and jobs read each packet from one place, and write it to another.
inline constexpr std::uint64_t kSourceAddress = 1 << 16;
inline constexpr std::uint64_t kSinkAddress = 2 << 16;
inline constexpr std::uint64_t kFirstFreeAddress = 3 << 16;

/// What stands behind each NIC, where that is not ideal.
struct HostPlan {
  struct Machine {
    HostLinkSpec link;
    MemorySpec memory;
    int traffic_connections = 0;  ///< of flows and jobs; those of its peers follow
    std::vector<Peer> peers;
    bool is_pooled = false;

    /// How long a NIC's read of a few bytes takes.
    Time read_time() const { return 2 * link.latency + memory.latency; }
    Rate slowest() const { return std::min(link.rate, memory.rate); }
  };

  std::vector<Machine> machines;  ///< by host; empty if they are ideal
  std::vector<int> pool;
  std::int64_t send_buffer = 0;
  int transactions = 1;
  Time post_time = std::chrono::nanoseconds(205);  ///< as measured with a ConnectX-6
  int inline_bytes = 236;                          ///< perftest's default for a send
  Time completion_time{};

  bool is_ideal() const { return machines.empty(); }
  /// At the slowest host: a post, a doorbell, a read of the descriptor and one of the data.
  Time time_to_send() const {
    if (is_ideal()) return {};
    return post_time +
           longest([](const Machine& each) { return each.link.latency + 2 * each.read_time(); });
  }
  Time time_to_receive() const {
    return longest([](const Machine& each) { return each.link.latency + each.memory.latency; });
  }

 private:
  Time longest(Time (*time_of)(const Machine&)) const {
    Time most{};
    for (const Machine& machine : machines) most = std::max(most, time_of(machine));
    return most;
  }
};

}  // namespace weft
