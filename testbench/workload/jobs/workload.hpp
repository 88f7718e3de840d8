#pragma once

#include <vector>

#include "collective/link_loads.hpp"
#include "jobs/job.hpp"
#include "routing/switch_tree.hpp"

namespace weft {

/// The most flows in a scenario, and the most queue pairs.
inline constexpr std::size_t kMaxFlows = 1 << 24;

/// The numbers of one connection at its two NICs.
struct Connections {
  std::uint16_t at_sender = 0;
  std::uint16_t at_receiver = 0;
};

/// An address that stands for the hosts of a tree.
struct GroupAddress {
  int tree;
  Via via;
  int host;  ///< that multicasts, or that gets the sum
  int address = 0;
  int slots = 0;
  std::uint16_t at_receivers = 0;  ///< the first of its connections, which they all number alike
};

/// Messages from one host to another, which start and are handed over in order. Each of its slots
/// is a connection at both NICs. With a group's address it is only one end of such messages, and
/// the other host is just one of the group.
struct QueuePair {
  enum class Ends : std::uint8_t { both, sending, receiving };

  /// In place of a group.
  static constexpr int kSends = -1;

  struct Key {
    int job;
    int group;
    int channel;
    int from;  ///< these two are ranks
    int to;
    int rail = Schedule::kNoRail;
    Via via = Via::unicast;
    int axis = 0;  ///< of the schedule, unless it is unicast
    int leg = 0;   ///< of a way through relays, counted from the sender

    auto operator<=>(const Key&) const = default;
  };

  Key key;
  int from;  ///< and these hosts
  int to;
  double bytes;
  std::uint16_t slots;
  bool reuses_slots;
  bool hideable;
  bool is_relayed;   ///< its receiver sends each message on, by the next leg
  Connections data;  ///< those of its first slot
  /// Where only the receiver's host can say that a slot is free again.
  std::optional<Connections> receipts;
  Ends ends = Ends::both;
  int group_address = -1;  ///< its place in the workload's, unless it has both ends
};

/// A scenario's jobs, and the queue pairs that carry their messages.
struct Workload {
  std::vector<Job> jobs;
  std::vector<QueuePair> queue_pairs;  ///< in order of key
  std::vector<SwitchTree> trees;
  std::vector<GroupAddress> group_addresses;

  bool has_hideable() const;
  /// Chooses each collective's algorithm and slices, and finds the queue pairs. Throws
  /// `InputError`.
  void schedule(const FabricSketch& fabric);
};

}  // namespace weft
