#pragma once

#include <vector>

#include "collective/collective.hpp"
#include "collective/shape.hpp"
#include "weft/base/registry.hpp"

namespace weft {

/// One member of a line. A line's data has a *part* for each place, and its root is place 0.
struct OwnPlace {
  const GroupAxis& axis;
  int own;
  int variant;       ///< which of the algorithm's trees
  bool is_reversed;  ///< the moves will be undone, last first
  int root = 0;      ///< which member of the line is place 0

  int size() const { return axis.size; }
  /// So many places further on, or back, round the line.
  int operator+(int places) const { return ((own + places) % size() + size()) % size(); }
  int operator-(int places) const { return *this + -places; }
};

/// What the switches do with a message.
enum class Via : std::uint8_t {
  unicast,
  multicast,  ///< every other member of the line gets it
  reduce,     ///< they add it to every member's, and its peer gets the sum as if from itself
  all_reduce  ///< likewise, and every member gets the sum
};

/// A message between two places.
struct Move {
  int peer;
  int first = 0;  ///< it has `count` parts from this one on, round the line
  int count = 1;
  int share = 0;  ///< and of their bytes, this one of `shares`
  int shares = 1;
  Via via = Via::unicast;
};

/// What one member sends and receives in one round of a collective.
template <class Message>
struct Round {
  std::vector<Message> sends;
  std::vector<Message> receives;

  void clear() {
    sends.clear();
    receives.clear();
  }
};

/// How a line does one job, in rounds. A round's sends wait for all earlier receives. Run backwards
/// it does the opposite job: a reduce-scatter gives an all-gather, and a reduce a broadcast.
struct Pattern {
  int (*rounds)(const GroupAxis& axis);
  void (*add_moves)(const OwnPlace& place, int round, Round<Move>& moves);
  /// For a pipeline, in which data is passed on so many times.
  int (*depth)(const GroupAxis& axis) = nullptr;
};

/// Patterns, and the axes that they take in turn. What has no pattern, it cannot do.
struct Algorithm {
  Shape (*arrange)(const Shape& shape);
  const Pattern* reduce_scatter = nullptr;
  const Pattern* all_to_all = nullptr;  ///< a part takes the place of its sender's
  const Pattern* reduce = nullptr;
  const Pattern* gather = nullptr;
  const Pattern* in_server = nullptr;  ///< if given, it takes their place on an axis with rails
  /// One that needs multicast or reduction in the switches has this in place of those.
  const Pattern* (*in_switches)(Collective kind, const Shape& shape, int axis) = nullptr;
  int slices = 1;  ///< that follow each other, outside pipelines
  int variants = 1;
  bool rotates = false;      ///< a share of the data starts on each axis of a mesh
  bool is_one_ring = false;  ///< so one member of each server sends for all
  int preference = 0;        ///< `auto` takes the highest of those that are equally quick

  /// Null if it cannot.
  const Pattern* pattern_for(Collective kind) const {
    if (in_switches != nullptr) return in_switches(kind, Shape{{2}}, 0);
    switch (kind) {
      case Collective::all_reduce:
      case Collective::barrier:
        return reduce_scatter != nullptr ? reduce_scatter : reduce;
      case Collective::reduce_scatter:
      case Collective::all_gather:
        return reduce_scatter;
      case Collective::all_to_all:
        return all_to_all;
      case Collective::broadcast:
      case Collective::reduce:
        return reduce;
      default:
        return gather;
    }
  }
};
using Algorithms = Registry<Algorithm>;

// For algorithms.

inline Shape as_one_line(const Shape& shape) { return {{members_of(shape)}}; }
inline Shape as_it_is(const Shape& shape) { return shape; }

/// The servers' own axis, if there is one, and all the rest as another.
Shape by_servers(const Shape& shape);

extern const Pattern kRing;
extern const Pattern kTree;
extern const Pattern kChain;
/// Each part goes straight to its place.
extern const Pattern kDirect;

}  // namespace weft
