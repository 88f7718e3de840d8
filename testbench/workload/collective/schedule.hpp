#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "collective/algorithm.hpp"
#include "weft/base/random.hpp"

namespace weft {

/// What a collective is to do. `bytes` is its size as nccl-tests counts it: the largest buffer.
struct Task {
  Collective kind = Collective::all_reduce;
  std::int64_t bytes = 0;
  int root = 0;

  auto operator<=>(const Task&) const = default;
};

/// Of `Slicing::in_flight` bytes each. A queue pair's eight slots then last for two round trips.
inline constexpr int kSlicesInRoundTrip = 4;

/// How a collective's bytes are cut into channels and slices.
struct Slicing {
  /// Copies of the algorithm, each with connections of its own. With 0, as many as it takes to use
  /// every rail.
  int channels = 0;
  std::int64_t packet = 4096;     ///< no slice has smaller messages
  std::int64_t in_flight = 4096;  ///< nor, if there are more than two, smaller than this
  std::int64_t most = 0;          ///< if given, the user's size in place of those
  /// Shuffles a member's sends, where it sends to all at once. With none it starts at the next.
  std::optional<Seed> order;
  bool crosses_servers = true;  ///< a message reaches its rail within its server, as in NCCL's PXN
  int planes = 1;               ///< the links by which a member reaches its nearest peers
  int at_once = 0;              ///< if given, the slices of a channel that are under way
};

/// Who sends what to whom in one collective, worked out as it is asked for.
///
/// The data has a *block* for each member, or is one block. Each *channel* deals with a span of
/// every block, and each of its *slices* with a span of that. A slice goes through the channel's
/// stages, and waits for no other.
///
/// Some algorithms leave a server by one member. Each channel of those then has the servers'
/// members in another order, and a rail of its own.
class Schedule {
 public:
  static constexpr int kAllSlices = -1;
  static constexpr int kNoRail = -1;

  enum class Effect : std::uint8_t { reduce_scatter, all_to_all, reduce, gather };
  /// A pattern, on all lines of one axis.
  struct Stage {
    const Pattern* pattern;
    int axis;
    std::uint32_t settled;  ///< the axes that have had their turn, if it is run forwards
    bool is_reversed;
    int variant;
    int rounds;
  };
  struct Bytes {
    std::int64_t from;
    std::int64_t to;

    std::int64_t size() const { return to - from; }
    Bytes part(int index, int parts) const {
      return {from + size() * index / parts, from + size() * (index + 1) / parts};
    }
  };
  struct Transfer {
    int peer;  ///< a member
    std::int64_t bytes;
    Bytes span;  ///< of each of its blocks
    int first;   ///< those are `count` places on the stage's axis, from this one on
    int count;
    int rail = kNoRail;  ///< the place in a server of the members whose NICs it goes by
    Via via = Via::unicast;
  };

  /// The algorithm must have a pattern for the task.
  Schedule(const Task& task, const std::string& algorithm, const Shape& shape,
           const Slicing& slicing);

  const std::string& algorithm() const { return algorithm_; }
  const Shape& shape() const { return shape_; }
  int members() const { return members_; }
  Effect effect() const { return effect_; }
  std::int64_t block_bytes() const { return block_; }

  int channels() const { return static_cast<int>(channels_.size()); }
  const std::vector<Stage>& stages(int channel) const { return channels_[channel]; }
  int slices() const { return slices_; }
  /// So many of a channel's slices, begun at once, keep its links busy.
  int slices_at_once() const { return at_once_ != 0 ? at_once_ : 8 + 8 * depth_; }
  bool uses_switches() const { return uses_switches_; }
  /// Cuts its slices so that a channel never has sums of more than so many bytes under way, with at
  /// most so many slices. False if no slices are that small.
  bool keep_sums_within(std::int64_t bytes, int at_once);
  /// How often a pipeline passes its data on; 0 if it is none.
  int depth() const { return depth_; }
  /// The rails that every server of the group has a member on, or 1.
  int rails() const { return rails_; }
  /// The member of another's server that is on a rail.
  int on_rail(int member, int rail) const { return server_of(member).first + rail; }
  /// The member that has some position in the grid, in a channel; and the other way round.
  int member_at(int position, int channel) const { return turned(position, turn_of(channel)); }
  int position_of(int member, int channel) const { return turned(member, -turn_of(channel)); }

  /// The member that comes after another on an axis, round its line.
  int next_in_line(int member, int axis) const {
    const int place = place_of(member, axis);
    return member + ((place + 1) % shape_[axis].size - place) * steps_[axis];
  }

  /// Replaces `transfers` by a member's in one round of a stage.
  void fill(int member, int channel, int slice, const Stage& stage, int round,
            Round<Transfer>& transfers) const;
  /// Calls `visit(send)` for each of a member's in a stage, with all slices as one.
  void for_each_send(int member, int channel, const Stage& stage, auto visit) const {
    Round<Transfer> transfers;
    for (int round = 0; round < stage.rounds; ++round) {
      fill(member, channel, kAllSlices, stage, round, transfers);
      for (const Transfer& send : transfers.sends) visit(send);
    }
  }

 private:
  struct Server {
    int first;  // member
    int size;
  };

  Server server_of(int member) const;
  std::vector<Stage> stages_for(Collective kind, const Algorithm& algorithm, int first_axis,
                                int rotated_axes, int variant) const;
  int count_copies(std::int64_t bytes_of_member, const Slicing& slicing) const;
  int count_slices(int wanted, const Slicing& slicing) const;
  int place_of(int position, int axis) const { return position / steps_[axis] % shape_[axis].size; }
  int turn_of(int channel) const { return funnels_ ? channel % rails_ : 0; }
  int turned(int member, int turn) const {
    if (turn == 0) return member;
    const auto [first, size] = server_of(member);
    return first + (member - first + turn + size) % size;
  }
  int rail_between(int from, int to, int channel) const;
  /// In each of a stage's parts; 0 if the member has no more to do.
  std::int64_t blocks_in_part(int position, int root, const Stage& stage) const;

  std::string algorithm_;
  Shape shape_;
  std::vector<int> steps_;  // between members, on each axis
  int members_;
  int root_;
  bool is_rooted_;
  Effect effect_;
  std::int64_t block_;
  std::vector<std::vector<Stage>> channels_;
  int depth_ = 0;  // of its pipeline
  int slices_ = 1;
  std::optional<Seed> order_;
  int at_once_;
  int rails_ = 1;
  std::vector<int> uneven_servers_;  // as in its shape
  bool funnels_ = false;             // a channel's data leaves each server by one member
  bool crosses_servers_;
  bool uses_switches_ = false;
};

}  // namespace weft
