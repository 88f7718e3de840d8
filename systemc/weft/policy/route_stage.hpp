#pragma once

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/policy/load_sampler.hpp"
#include "weft/policy/route_selector.hpp"
#include "weft/policy/ugal.hpp"

namespace weft {

inline constexpr int kAllLanes = -1;

/// Gives each packet its output and, under all-path routing, its next lane and source route.
class RouteStage {
 public:
  /// Keeps a reference to `setup`.
  explicit RouteStage(const SwitchSetup& setup);
  RouteStage(const RouteStage&) = delete;
  RouteStage& operator=(const RouteStage&) = delete;
  ~RouteStage() = default;

  void change(const RouteChange& change);

  // For a balancer that goes by samples.
  void note_queued(Cycle now, int output, int bytes) {
    if (sampler_) sampler_->note_queued(now, output, bytes);
  }
  void note_sent(Cycle now, int output, int length) {
    if (sampler_) sampler_->note_sent(now, output, length);
  }

  /// `is_down(port)` is asked only if `may_be_down`. `load(port, lane)` is the bytes ahead of the
  /// packet, on one lane or on kAllLanes.
  template <class IsDown, class Load>
  Routed route(const Header& header, int input, Cycle now, bool may_be_down, IsDown is_down,
               Load load) {
    if (sampler_) sampler_->note_arrival(now);
    SourceRoute path = places_.empty() ? SourceRoute(header.route) : path_of(header, input);
    int port = 0;
    if (!places_.empty() && path.is_detour() && places_[input].is_host) {
      const Detour detour = path.detour();
      const auto is_cut = [&](int output) { return may_be_down && is_down(output); };
      const auto total = [&](int output) { return load(output, kAllLanes); };
      const bool is_taken = !ugal_bias_ || takes_detour(detour, *ugal_bias_, is_cut, total);
      path = is_taken ? path.as_sent() : SourceRoute();
      port = is_taken ? detour.port : detour.minimal_port;
    } else {
      const Route& allowed =
          places_.empty() ? routes_->to(header.destination) : follow(header, path);
      if (allowed.ports.empty()) return {.valid = true, .misrouted = Misroute::unroutable};
      if (hop_limit_ != 0 && path.is_spent() && path.hops() >= hop_limit_)
        return {.valid = true, .misrouted = Misroute::hop_limit};
      port = selector_.select(may_be_down ? selector_.alive(allowed, is_down) : allowed, header,
                              input, now, [&](int output) -> std::uint32_t {
                                return sampler_ ? sampler_->band(now, output)
                                                : load(output, header.lane);
                              });
    }
    return {.valid = true,
            .port = static_cast<std::uint16_t>(port),
            .lane = in_class_ == 0 ? header.lane : lane_for(header.lane, input, port, path),
            .route = after_hop(path).bits()};
  }

  void prefetch() const { routes_->prefetch(); }

 private:
  std::uint8_t lane_for(int lane, int input, int output, SourceRoute path) const {
    const int next = next_lane(lane & in_class_, places_[input], places_[output], path.is_detour());
    return static_cast<std::uint8_t>((lane & ~in_class_) | (next & in_class_));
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
  int in_class_;  // the bits of a lane's number that change on the way
  std::optional<std::uint32_t> ugal_bias_;
  int hop_limit_;
  RouteSelector selector_;
  std::unique_ptr<LoadSampler> sampler_;  // null unless the balancer reads it
  std::vector<Route> by_neighbour_;       // and last, one with no ports
  std::optional<RouteTable> changed_routes_;
  std::map<std::tuple<int, int, int>, SourceRoute> changed_paths_;  // by destination, input and way
};

}  // namespace weft
