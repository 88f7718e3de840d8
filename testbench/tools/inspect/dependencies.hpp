#pragma once

#include <cstdint>
#include <vector>

#include "plan/plan.hpp"
#include "routing/buffer_graph.hpp"

namespace weft {

/// The channel-dependency graph (Dally and Seitz, 1987) of one class of traffic: a buffer depends
/// on each that a packet in it can need next. Every class has the same graph, and no class waits
/// for another's lanes, so a fabric whose graph has no cycle cannot deadlock.
///
/// Both legs of a detour follow the tables, each on a pair of lanes of its own, and no packet goes
/// back to the first pair. So one pair's graph, with all the tables' routes, stands for both.
class Dependencies {
 public:
  /// Packets as they enter the fabric.
  struct Entry {
    int device;
    SourceRoute route;
  };

  /// Keeps references to both.
  Dependencies(const Plan& plan, const std::vector<RouteTable>& tables);

  /// Follows the packets for all the hosts of one segment, as far as they go alike. Then for each
  /// of those hosts, `add` follows them on, with any more that are its own.
  void begin_segment(int host, const std::vector<Entry>& entries);
  void add(int host, const std::vector<Entry>& entries);

  /// Each waits for the next; empty if there is no cycle.
  std::vector<BufferId> cycle() const;

 private:
  struct State {
    int device;
    int port;  // negative at an entry
    int lane;
    SourceRoute route;
  };
  /// What decides how a packet goes on from a device.
  struct Visit {
    int level;
    int dimension;
    int lane;
    SourceRoute route;
    bool operator==(const Visit&) const = default;
  };

  void follow(int host, std::vector<State> states, bool stops_at_pages);
  void note(const State& state, int host);
  bool is_new(int device, const Visit& visit);
  PortPlace input_of(const State& state) const;
  int lane_after(const State& state, const PortPlace& input, int output) const;
  int buffer(int device, int port, int lane) const {
    return (first_ports_[device] + port) * lanes_ + lane;
  }
  std::size_t bit(int device, int port, int lane, int output) const;

  const Plan* plan_;
  const Topology* topology_;
  const std::vector<RouteTable>* tables_;
  int lanes_;
  std::vector<int> first_ports_;         // by device
  std::vector<std::size_t> first_bits_;  // by device
  std::vector<bool> needs_;              // by buffer and output
  std::vector<const Route*> noted_;      // by buffer: the last of the table's that `needs_` has
  std::vector<std::vector<Visit>> visits_;
  std::vector<int> visited_;
  std::vector<State> frontier_;
};

}  // namespace weft
