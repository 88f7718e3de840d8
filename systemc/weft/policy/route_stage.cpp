#include "weft/policy/route_stage.hpp"

#include <algorithm>

namespace weft {

RouteStage::RouteStage(const SwitchSetup& setup)
    : places_(setup.places),
      paths_(setup.paths),
      routes_(&setup.routes),
      in_class_(places_.empty() ? 0 : setup.spec.lanes.per_class - 1),
      ugal_bias_(setup.spec.ugal_bias),
      hop_limit_(setup.spec.hop_limit),
      selector_(setup.spec, setup.salt()) {
  if (balancer_of(setup.spec).load == PortLoad::sampled)
    sampler_ = std::make_unique<LoadSampler>(setup);
  for (int port = 0; port < std::ssize(places_); ++port) {
    const std::size_t neighbour = places_[port].neighbour;
    by_neighbour_.resize(std::max(by_neighbour_.size(), neighbour + 1));
    by_neighbour_[neighbour].ports.push_back(port);
  }
  by_neighbour_.emplace_back();
}

void RouteStage::change(const RouteChange& change) {
  if (const auto& path = change.path) {
    changed_paths_[{change.destination, path->input, path->way}] = path->route;
    return;
  }
  if (!changed_routes_) routes_ = &changed_routes_.emplace(*routes_);
  changed_routes_->set(change.destination, change.route);
}

SourceRoute RouteStage::path_of(const Header& header, int input) const {
  if (!places_[input].is_host) return SourceRoute(header.route);
  if (routes_->to(header.destination).ports.empty()) return SourceRoute();
  const int way = header.entropy % kPathWays;
  const auto changed = changed_paths_.find({header.destination, input, way});
  if (changed != changed_paths_.end()) return changed->second;
  const PathTable::Paths& paths = paths_.to(header.destination);
  return paths ? paths->route(input, way) : SourceRoute();
}

const Route& RouteStage::follow(const Header& header, SourceRoute path) const {
  const std::optional<int> neighbour = path.neighbour();
  if (!neighbour) return routes_->to(path.target(header.destination));
  return by_neighbour_[std::min<std::size_t>(*neighbour, by_neighbour_.size() - 1)];
}

}  // namespace weft
