#pragma once

#include <functional>
#include <map>

#include "plan/routing.hpp"

namespace weft {

/// What a switch or router knows of its way to a host, after some links have changed.
struct Onward {
  bool reaches = true;
  bool has_lost = false;  ///< the change may have cost packets, and the sender is to hear of it
  Time told = kNever;     ///< when it has acted on the change
};

/// Keeps each NIC to the ports that still lead to the hosts that it sends to.
class HostRoutes {
 public:
  using Ask = std::function<Onward(int device, int host)>;

  explicit HostRoutes(Routing& plan) : plan_(plan) {}

  /// Adds the changes for `fault` to the scenario, and the pairs that it cuts off to itself. Call
  /// it in order of time, also for links that come up.
  void follow(Fault& fault, const DownLinks& down, const Ask& ask);

 private:
  /// False if no port leads there.
  bool follow_pair(int from, int to, const Fault& fault, const DownLinks& down, const Ask& ask);

  Routing& plan_;
  std::map<std::pair<int, int>, RouteChange> latest_;  // by sender and receiver
};

}  // namespace weft
