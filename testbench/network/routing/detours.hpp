#pragma once

#include <functional>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

/// Finds Valiant's ways by a waypoint: by the tables to another router, and by the tables
/// from there.
class Detours {
 public:
  /// A router keeps no more for one destination.
  static constexpr std::size_t kMostKept = 64;

  struct Found {
    Detour detour;  ///< it must be taken
    int length;     ///< the links between routers, on both legs
  };

  /// Keeps references to both.
  Detours(const Topology& topology, const std::vector<RouteTable>& tables);

  /// Offers `take` one by each router that has a host, until it returns false. Any that follow each
  /// other in that order are spread evenly over the fabric, and every router spreads them alike.
  void offer(int router, int host, const DownLinks& down,
             const std::function<bool(const Found&)>& take) const;
  /// The links between routers on the tables' path; negative if there is none.
  int length(int router, int host) const { return follow(router, host).links; }

 private:
  struct Stop {
    int router;
    int host;
  };
  struct Way {
    int links = -1;
    int last_router = -1;
  };

  Way follow(int router, int host) const;

  const Topology& topology_;
  const std::vector<RouteTable>& tables_;
  std::vector<Stop> stops_;  // in rising order of routers
  std::size_t stride_ = 1;
};

}  // namespace weft
