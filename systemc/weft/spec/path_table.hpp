#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "weft/protocol/source_route.hpp"
#include "weft/spec/segment_table.hpp"

namespace weft {

/// The source routes from one router to one destination. A packet from a host takes the one that
/// its input and its *way*, the low bits of its entropy, select.
struct PathSet {
  /// Some of the routes, for one input.
  struct Choice {
    std::uint16_t first = 0;
    std::uint16_t count = 0;
  };

  std::vector<SourceRoute> routes;
  std::vector<Choice> choices;  ///< by input

  /// Inputs start at different routes, so that ways which do not divide evenly even out.
  SourceRoute route(int input, int way) const {
    const Choice choice = choices[input];
    return routes[choice.first + (way + input * kPathWays) % choice.count];
  }
};

/// A set of paths for each destination address that the router's hosts send to.
class PathTable {
 public:
  using Paths = std::shared_ptr<const PathSet>;

  void set(int destination, Paths paths) { indices_.set(destination, add(std::move(paths))); }
  void set_segment(int segment, Paths paths) {
    indices_.set_segment(segment, add(std::move(paths)));
  }

  /// Null if there are none.
  const Paths& to(int destination) const { return sets_[indices_.at(destination)]; }
  bool has_page(int segment) const { return indices_.has_page(segment); }

 private:
  std::uint16_t add(Paths paths) {
    sets_.push_back(std::move(paths));
    return static_cast<std::uint16_t>(sets_.size() - 1);
  }

  SegmentTable indices_;
  std::vector<Paths> sets_{1};
};

}  // namespace weft
