#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "jobs/workload.hpp"
#include "real_hosts/memory_work.hpp"
#include "system/rng.hpp"
#include "topology/topology.hpp"

namespace weft {

inline constexpr int kNoTrigger = -1;

/// One message, on a connection of its own.
struct Flow {
  std::string name;
  int from;
  int to;
  std::int64_t bytes;
  Time start;
  Location where;
  bool hideable = false;  ///< computation can hide it
  std::optional<int> lane;
  // When an NPU at one end fails, and a spare takes over.
  Time given_up_at = kNever;
  std::optional<std::size_t> restarts;  ///< that earlier flow; such flows come last
  Connections connections;
  // As in htsim.
  int trigger = kNoTrigger;  ///< that starts it
  int fires_when_sent = kNoTrigger;
  int fires_when_received = kNoTrigger;
  std::optional<std::size_t> first_message;  ///< of those flows that leave one after another
  /// Of a piece of a flow that a relay sends on. All pieces but the first come last.
  struct Whole {
    std::size_t flow;
    int to;
    std::int64_t bytes;
  };
  std::optional<Whole> relayed;

  bool stands_alone() const {
    return std::max({trigger, fires_when_sent, fires_when_received}) == kNoTrigger &&
           !first_message;
  }
};

/// Starts flows when others end.
struct Trigger {
  std::string name;
  std::size_t count = 1;           ///< of firings, at which it starts all that wait,
  bool releases_one_each = false;  ///< unless each firing starts the next
  std::vector<std::size_t> waiting;
  std::set<int> hosts;  ///< at which it is fired or awaited

  /// TriggerCounts count from 0.
  std::span<const std::size_t> released_by(std::size_t firing) const;
};

/// Single packets, made at a set rate whatever the fabric does with them.
struct OpenLoop {
  double load = 0;
  int packet_bytes = 0;
  bool includes_self = false;
  bool is_plain = false;  ///< its hosts have no NICs
  double burst = 0;       ///< the mean slots for which a source is on; 0 if it always is
  double burst_load = 1;  ///< while it is on
  std::vector<int> senders;
  std::vector<int> receivers;
  std::function<int(int from, Rng& rng)> destination;
  /// A `measure` of this length tells whether a load is carried, to about a hundredth of it.
  Time long_window{};
  bool measures_on =
      false;  ///< later and longer windows follow the first, if its backlogs need them
};

/// The bytes that one host will send to another, known before the run.
struct Demand {
  int from;
  int to;
  double bytes;
  const Location& where;
  bool lasts;  ///< it is never handed to a spare
};

/// All that a scenario's hosts do.
struct Traffic {
  std::vector<Flow> flows;
  std::optional<OpenLoop> open_loop;
  Workload workload;
  MemoryWork memory;
  std::vector<Trigger> triggers;
  std::vector<int> unusable_links;  ///< that no route takes; rising

  /// Nothing is sent before it. An open loop starts at 0.
  Time first_start() const;

  /// Calls `visit(demand)` for each flow, each way of memory work and, once the workload is
  /// planned, each queue pair.
  void for_each_demand(auto visit) const {
    for (const Flow& flow : flows)
      visit(Demand{flow.from, flow.to, static_cast<double>(flow.bytes), flow.where,
                   flow.given_up_at == kNever});
    for (const QueuePair& pair : workload.queue_pairs)
      visit(Demand{pair.from, pair.to, pair.bytes, workload.jobs[pair.key.job].where, true});
    memory.for_each_way([&](int from, int to, double bytes, const Location& where) {
      visit(Demand{from, to, bytes, where, true});
    });
  }
};

using PatternBuilder = Traffic (*)(Section& section, const Topology& topology, Seed seed);
using Patterns = Registry<PatternBuilder>;

/// Reads `traffic`, any of a list of flows, a pattern or a file, and jobs.
Traffic read_traffic(Section& section, const Topology& topology, Seed seed);

/// Whether it lists any. That is read with the hosts.
bool has_memory_work(Section& section);

/// Fills in who waits for each trigger, and refuses a flow that can never start.
void link_triggers(Traffic& traffic);

// For patterns.
/// Reads `load` and `size`. Every host sends and receives, to any other alike.
OpenLoop read_open_loop(Section& section, const Topology& topology, bool includes_self);
/// A flow of `flow_size` from each sender.
Traffic flow_from_each(Section& section, const std::vector<int>& senders,
                       const std::function<int(int from)>& receiver_of);
/// From each host to its partner, unless that is itself: a flow of `flow_size`, or else open loop.
Traffic traffic_to_partners(Section& section, const Topology& topology,
                            const std::vector<int>& partners);
Flow numbered_flow(const Traffic& traffic, int from, int to, std::int64_t bytes, Location where);

}  // namespace weft
