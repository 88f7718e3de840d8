#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "plan/design.hpp"
#include "scoreboard/expected.hpp"

namespace weft {

/// Holds a switch of any pipeline to its job: each packet leaves once, intact, by a legal port, in
/// order where that is promised, and in time. It knows a packet by its bytes. Throws `Failure`.
class Scoreboard {
 public:
  Scoreboard(const Promises& promises, int ports)
      : promises_(promises), outputs_(ports), fills_(ports) {}

  /// When its first beat is on offer.
  void enter(Cycle now, Expected packet);
  /// The switch has taken one more of its beats.
  void count_beat(int input);
  /// The input's latest packet ends with a bad tail.
  void mark_bad(int input);
  /// A beat that an output has handed over. After a last one, returns the packet's handle.
  std::optional<PacketHandle> leave(Cycle now, int output, std::span<const std::byte> beat,
                                    bool is_last, bool is_bad);
  /// The cycles up to `now` have passed. Those in which the bench holds the switch back do not
  /// count against it.
  void pass_time(Cycle now, bool is_held_back, bool has_moved);
  /// Whatever is inside must never come out.
  void reset();

  /// Whether any packet has yet to come out.
  bool is_owed() const;

 private:
  using Place = std::list<Expected>::iterator;
  struct Output {
    std::vector<Place> candidates;  // for the packet that is leaving
    std::size_t offset = 0;
  };

  struct Fill {
    std::int64_t beats = 0;
    std::int64_t most = 0;
  };

  bool is_owed(const Expected& packet) const {
    return !packet.is_bad || promises_.bad_packets == BadPackets::passed;
  }
  std::string fullest(int input) const;
  void narrow(int output, std::span<const std::byte> beat, bool is_last);
  Place choose(int output, bool is_bad);
  void check_whole(const Expected& packet, int output, bool is_bad);

  Promises promises_;
  PacketHistory history_;
  std::vector<Output> outputs_;
  std::vector<Fill> fills_;                               // by input
  std::map<std::tuple<int, int, int>, Expected> latest_;  // to leave, by input, output and lane
  std::int64_t entered_ = 0;
  Cycle now_ = 0;
  Cycle free_cycles_ = 0;
  Cycle silent_cycles_ = 0;
};

}  // namespace weft
