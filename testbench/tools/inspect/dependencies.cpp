#include "inspect/dependencies.hpp"

#include <algorithm>
#include <tuple>

namespace weft {

Dependencies::Dependencies(const Plan& plan, const std::vector<RouteTable>& tables)
    : plan_(&plan),
      topology_(&plan.topology),
      tables_(&tables),
      lanes_(std::min(plan.nic_spec().lanes_per_class, kLanesInPair)),
      first_ports_{0},
      first_bits_{0},
      visits_(tables.size()) {
  for (const Topology::Device& device : topology_->devices()) {
    const std::size_t ports = device.role == Role::host ? 0 : device.ports.size();
    first_ports_.push_back(first_ports_.back() + static_cast<int>(ports));
    first_bits_.push_back(first_bits_.back() + ports * lanes_ * ports);
  }
  needs_.resize(first_bits_.back());
  noted_.resize(static_cast<std::size_t>(first_ports_.back()) * lanes_);
}

std::size_t Dependencies::bit(int device, int port, int lane, int output) const {
  return first_bits_[device] + (port * lanes_ + lane) * topology_->device(device).ports.size() +
         output;
}

void Dependencies::begin_segment(int host, const std::vector<Entry>& entries) {
  frontier_.clear();
  std::vector<State> states;
  states.reserve(entries.size());
  for (const Entry& entry : entries) states.push_back({entry.device, -1, 0, entry.route});
  follow(host, std::move(states), true);

  const auto key = [](const State& state) {
    return std::tuple(state.device, state.port, state.lane, state.route.bits());
  };
  std::ranges::sort(frontier_, {}, key);
  frontier_.erase(
      std::unique(frontier_.begin(), frontier_.end(),
                  [&](const State& one, const State& other) { return key(one) == key(other); }),
      frontier_.end());
}

void Dependencies::add(int host, const std::vector<Entry>& entries) {
  std::vector<State> states = frontier_;
  for (const Entry& entry : entries) states.push_back({entry.device, -1, 0, entry.route});
  follow(host, std::move(states), false);
}

void Dependencies::follow(int host, std::vector<State> states, bool stops_at_pages) {
  for (const int device : std::exchange(visited_, {})) visits_[device].clear();
  const int segment = segment_of(topology_->address(host));
  while (!states.empty()) {
    State state = states.back();
    states.pop_back();
    if (state.route.is_spent()) state.route = SourceRoute();
    if (stops_at_pages && (*tables_)[state.device].has_page(segment)) {
      frontier_.push_back(state);
      continue;
    }
    if (state.port >= 0) note(state, host);
    const PortPlace input = input_of(state);
    if (!is_new(state.device, {input.in_rank, input.dimension, state.lane, state.route})) continue;
    for_each_output(*topology_, *tables_, state.device, host, state.route, [&](int output) {
      const Topology::Neighbour& far = topology_->device(state.device).ports[output];
      if (far.device < topology_->hosts()) return;
      states.push_back(
          {far.device, far.port, lane_after(state, input, output), state.route.after_hop()});
    });
  }
}

void Dependencies::note(const State& state, int host) {
  if (!state.route.neighbour()) {
    const Route* route = &(*tables_)[state.device].to(topology_->address(host));
    if (std::exchange(noted_[buffer(state.device, state.port, state.lane)], route) == route) return;
  }
  for_each_output(*topology_, *tables_, state.device, host, state.route, [&](int output) {
    needs_[bit(state.device, state.port, state.lane, output)] = true;
  });
}

bool Dependencies::is_new(int device, const Visit& visit) {
  std::vector<Visit>& visits = visits_[device];
  if (std::ranges::find(visits, visit) != visits.end()) return false;
  if (visits.empty()) visited_.push_back(device);
  visits.push_back(visit);
  return true;
}

PortPlace Dependencies::input_of(const State& state) const {
  if (state.port < 0 || lanes_ == 1) return {};
  return place_of(*topology_, state.device, state.port);
}

int Dependencies::lane_after(const State& state, const PortPlace& input, int output) const {
  if (lanes_ == 1) return 0;
  return next_lane(state.lane, input, place_of(*topology_, state.device, output), false);
}

std::vector<BufferId> Dependencies::cycle() const {
  std::vector<std::pair<int, int>> edges;
  for (int device = topology_->hosts(); device < std::ssize(topology_->devices()); ++device) {
    const std::vector<Topology::Neighbour>& ports = topology_->device(device).ports;
    for (int input = 0; input < std::ssize(ports) * lanes_; ++input) {
      const State state{device, input / lanes_, input % lanes_, SourceRoute()};
      for (int output = 0; output < std::ssize(ports); ++output) {
        const Topology::Neighbour& far = ports[output];
        // A host always drains, and a device that drops or trims holds no sender back.
        if (!needs_[bit(device, state.port, state.lane, output)] ||
            far.device < topology_->hosts() || plan_->switch_spec_at(far.device).is_lossy())
          continue;
        edges.emplace_back(
            buffer(device, state.port, state.lane),
            buffer(far.device, far.port, lane_after(state, input_of(state), output)));
      }
    }
  }
  std::vector<BufferId> found;
  for (const int vertex : find_cycle(static_cast<int>(noted_.size()), edges)) {
    const int port = vertex / lanes_;
    const auto device =
        static_cast<int>(std::ranges::upper_bound(first_ports_, port) - first_ports_.begin() - 1);
    found.push_back({device, port - first_ports_[device], vertex % lanes_});
  }
  return found;
}

}  // namespace weft
