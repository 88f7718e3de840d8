#include "fast_forward/footprints.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>
#include <set>

#include "plan/idle_path.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

/// Follows streams through the fabric as it is at one time.
class Tracer {
 public:
  /// By each direction of each link.
  using Uses = boost::container::flat_map<int, Footprint::Use>;

  Tracer(const Plan& plan, Time time)
      : plan_(plan), topology_(plan.topology), time_(time), down_(links_down_at(topology_, time)) {
    if (!down_.empty()) rerouted_ = plan.balanced_tables_without(down_);
    for (int network = 0; network < std::ssize(topology_.networks); ++network) {
      hashes_.push_back(std::ranges::all_of(
          plan.switches_on(network), [](const SwitchClass& each) { return !adapts(each.spec); }));
    }
  }

  bool has_links_down() const { return !down_.empty(); }

  Uses uses_of(const StreamPlan& stream) const {
    Uses uses;
    if (stream.tree != nullptr) {
      for (const auto& [device, node] : stream.tree->nodes) {
        for (const int port : node.ports()) uses[link_of(device, port)].is_by_chance = true;
      }
      return uses;
    }
    add_paths(stream, uses);
    if (!stream.nic->acknowledged()) return uses;
    StreamPlan back = stream;
    std::swap(back.from, back.to);
    Uses of_acknowledgements;
    add_paths(back, of_acknowledgements);
    for (const auto& [link, use] : of_acknowledgements)
      uses.try_emplace(link, Footprint::Use{.is_for_acknowledgements = true});
    return uses;
  }

  /// Of one of its own ports, if it keeps to one of several; otherwise 0.
  double cost_of_one_port(const StreamPlan& stream) const {
    const std::vector<int>& ports = tables()[stream.from].to(topology_.address(stream.to)).ports;
    return ports.size() > 1 && keeps_to_a_path(stream) ? cost_of(stream, {stream.from, ports[0]})
                                                       : 0;
  }

 private:
  static bool keeps_to_a_path(const StreamPlan& stream) {
    return Sprayers::get(stream.nic->spray).keeps_order();
  }
  const std::vector<RouteTable>& tables() const { return down_.empty() ? plan_.routes : rerouted_; }

  int link_of(int device, int port) const {
    const Topology::Neighbour& far = topology_.device(device).ports[port];
    return 2 * far.link + (far.device < device ? 1 : 0);
  }

  /// In picoseconds for each byte of payload.
  double cost_of(const StreamPlan& stream, Step step) const {
    const LinkSpec& link = topology_.link_at(step.device, step.port);
    return 8e12 * link.padded(stream.nic->largest_packet()) / stream.nic->payload /
           static_cast<double>(link.rate_at(time_).bits_per_second());
  }

  void add(const StreamPlan& stream, Step step, double share, bool is_by_chance, Uses& uses) const {
    Footprint::Use& use = uses[link_of(step.device, step.port)];
    use.ps_per_byte += share * cost_of(stream, step);
    use.is_by_chance |= is_by_chance;
  }

  void add_paths(const StreamPlan& stream, Uses& uses) const {
    const std::vector<int>& ports = tables()[stream.from].to(topology_.address(stream.to)).ports;
    boost::container::flat_map<int, double> entries;
    for (const int port : ports) {
      const double share = 1 / static_cast<double>(ports.size());
      add(stream, {stream.from, port}, share, false, uses);
      entries[topology_.device(stream.from).ports[port].device] += share;
    }
    for (const auto& [device, share] : entries) {
      const std::vector<SourceRoute> routes = routes_from(plan_, device, stream.to);
      for (const SourceRoute route : routes)
        follow(stream, device, share / static_cast<double>(routes.size()), route, uses);
    }
  }

  void follow(const StreamPlan& stream, int entry, double whole, SourceRoute route,
              Uses& uses) const {
    const bool is_hashed = hashes_[stream.network] && keeps_to_a_path(stream);
    boost::container::flat_map<int, double> shares{{entry, whole}};  // by device, after some hops
    boost::container::flat_map<int, double> next;
    std::vector<int> ports;
    // Tables that are made for a fault may loop, where no path is left.
    for (int hops = 0; !shares.empty() && hops < std::ssize(topology_.devices()); ++hops) {
      for (const auto& [device, share] : shares) {
        if (device < topology_.hosts()) continue;
        ports.clear();
        for_each_output(topology_, tables(), device, stream.to, route,
                        [&](int port) { ports.push_back(port); });
        for (const int port : ports) {
          const double part = share / static_cast<double>(ports.size());
          add(stream, {device, port}, part, is_hashed && part < 1, uses);
          next[topology_.device(device).ports[port].device] += part;
        }
      }
      shares = std::exchange(next, {});
      route = route.after_hop();
    }
  }

  const Plan& plan_;
  const Topology& topology_;
  Time time_;
  DownLinks down_;
  std::vector<RouteTable> rerouted_;
  std::vector<bool> hashes_;  // by network
};

}  // namespace

std::vector<Footprint> footprints_at(const Plan& plan, const std::vector<StreamPlan>& streams,
                                     Time time) {
  const Tracer tracer(plan, time);
  // Links with one hash have the same streams, at the same costs.
  std::vector<std::size_t> hashes(2 * plan.topology.links().size());
  for (std::size_t stream = 0; stream < streams.size(); ++stream) {
    for (const auto& [link, use] : tracer.uses_of(streams[stream])) {
      boost::hash_combine(hashes[link], stream);
      boost::hash_combine(hashes[link], static_cast<float>(use.ps_per_byte));
    }
  }

  constexpr int kWholeFabric = 0;
  int links = 1;
  boost::unordered_flat_map<std::size_t, int> numbers;  // by hash
  std::vector<Footprint> footprints;
  footprints.reserve(streams.size());
  for (const StreamPlan& stream : streams) {
    std::vector<Footprint::Use> uses;
    for (auto [link, use] : tracer.uses_of(stream)) {
      const auto [entry, is_new] = numbers.try_emplace(hashes[link], links);
      links += is_new ? 1 : 0;
      use.link = entry->second;
      const auto same = std::ranges::find(uses, use.link, &Footprint::Use::link);
      if (same == uses.end()) {
        uses.push_back(use);
      } else {
        ++same->real_links;
      }
    }
    if (const double cost = tracer.cost_of_one_port(stream); cost > 0)
      uses.push_back({links++, cost, false});
    // The way round a dead link is not always the one in the tables.
    if (tracer.has_links_down()) uses.push_back({kWholeFabric, 0, true});
    footprints.push_back({std::move(uses), stream.from, stream.activity});
  }
  return footprints;
}

std::vector<Time> times_of_faults(const Plan& plan) {
  std::set<Time> times;
  for (const Topology::Link& link : plan.topology.links()) {
    for (const RateChange& change : link.spec.changes) times.insert(change.at);
    for (const Outage& outage : link.spec.outages) times.insert({outage.from, outage.to});
  }
  times.erase(kNever);
  return {times.begin(), times.end()};
}

}  // namespace weft
