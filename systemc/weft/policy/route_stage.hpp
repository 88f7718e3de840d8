#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/policy/route_selector.hpp"

namespace weft {

/// Gives each packet its output and, under all-path routing, its next lane and source route.
class RouteStage {
 public:
  /// Keeps a reference to `setup`.
  explicit RouteStage(const SwitchSetup& setup);
  RouteStage(const RouteStage&) = delete;
  RouteStage& operator=(const RouteStage&) = delete;
  ~RouteStage() = default;

  void change(const RouteChange& change);

  /// `is_down(port)` is asked only if `may_be_down`. `load(port)` is the bytes ahead of the packet.
  template <class IsDown, class Load>
  Routed route(const Header& header, int input, bool may_be_down, IsDown is_down, Load load) {
    const SourceRoute path = places_.empty() ? SourceRoute(header.route) : path_of(header, input);
    const Route& allowed = places_.empty() ? routes_->to(header.destination) : follow(header, path);
    if (allowed.ports.empty()) return {.valid = true, .misrouted = Misroute::unroutable};
    if (hop_limit_ != 0 && path.is_spent() && path.hops() >= hop_limit_)
      return {.valid = true, .misrouted = Misroute::hop_limit};

    Routed routed{.valid = true, .lane = header.lane, .route = after_hop(path).bits()};
    routed.port = static_cast<std::uint16_t>(selector_.select(
        may_be_down ? selector_.alive(allowed, is_down) : allowed, header, input, load));
    if (paired_) routed.lane = next_lane(header.lane, places_[input], places_[routed.port]);
    return routed;
  }

  void prefetch() const { routes_->prefetch(); }

 private:
  /// A packet moves to the upper lane of its pair where its links' levels fail to rise. A host
  /// always drains, so it needs only the lower.
  static std::uint8_t next_lane(std::uint8_t lane, const PortPlace& input,
                                const PortPlace& output) {
    if (output.is_host) return lane & ~1U;
    return lane | (output.out_rank <= input.in_rank ? 1U : 0U);
  }

  SourceRoute after_hop(SourceRoute path) const {
    const SourceRoute next = places_.empty() ? path : path.after_hop();
    if (hop_limit_ == 0 || !next.is_spent()) return next;
    return next.with_hops(path.is_spent() ? path.hops() + 1 : 0);
  }
  SourceRoute path_of(const Header& header, int input) const;
  const Route& follow(const Header& header, SourceRoute path) const;

  const std::vector<PortPlace>& places_;
  const PathTable& paths_;
  const RouteTable* routes_;
  bool paired_;
  int hop_limit_;
  RouteSelector selector_;
  std::vector<Route> by_neighbour_;  // and last, one with no ports
  std::optional<RouteTable> changed_routes_;
  std::map<std::tuple<int, int, int>, SourceRoute> changed_paths_;  // by destination, input and way
};

}  // namespace weft
