#pragma once

#include <cstdint>
#include <set>
#include <utility>

#include "weft/spec/switch_spec.hpp"

namespace weft {

/// Holds a switch to its tables: a packet takes a port that its route or its source route names,
/// and changes lanes only by the rule of levels. After a change, the old entry and the new both
/// count.
class RouteChecker {
 public:
  /// Keeps a reference to `setup`.
  explicit RouteChecker(const SwitchSetup& setup) : setup_(setup) {}

  void expect(const RouteChange& change);
  /// Throws `Failure`.
  void check(const Header& header, int input, const Routed& routed) const;

 private:
  void check_misroute(const Header& header, SourceRoute path, Misroute misroute) const;
  SourceRoute path_given(const Header& header, int input, const Routed& routed) const;
  SourceRoute installed(const Header& header, int input) const;
  bool has_chosen_on_a_detour(const Header& header, int input, const Routed& routed) const;
  SourceRoute route_after(SourceRoute path) const;
  int lane_for(const Header& header, int input, int output, SourceRoute path) const;
  int target_of(const Header& header, SourceRoute path) const {
    return setup_.places.empty() ? header.destination : path.target(header.destination);
  }
  bool table_allows(int destination, int port) const {
    return setup_.routes.allows(destination, port) || ports_.contains({destination, port});
  }

  const SwitchSetup& setup_;
  // By destination: what some change gives it.
  std::set<std::pair<int, int>> ports_;
  std::set<std::pair<int, std::uint64_t>> paths_;
  std::set<int> withdrawn_;  // destinations that a change leaves with no route
};

}  // namespace weft
