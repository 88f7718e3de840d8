#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "resolve/readers.hpp"
#include "routing/routing.hpp"
#include "topology/topology_file.hpp"

namespace weft {
namespace {

void refuse_unreachable(const Scenario& scenario, int from, int to, const Location& where) {
  if (trace_path(scenario.topology, scenario.routes, from, to)) return;
  throw InputError(
      where, fmt::format("no path leads from {} to {}; hosts do not relay, so join "
                         "them by a link, switches or routers",
                         scenario.topology.device(from).name, scenario.topology.device(to).name));
}

}  // namespace

void read_network(Section& root, Scenario& scenario) {
  Section& link = root.section("link");
  Topology::Cable cable{{}, &link};
  cable.spec.rate = link.rate("rate", cable.spec.rate);
  cable.spec.delay = link.time("delay", cable.spec.delay, kLongestDelay);
  cable.spec.loss = link.number("loss", 0, {0, 1});
  cable.spec.bit_error_rate = link.number("bit_error_rate", 0, {0, 1});
  scenario.serdes_rate = link.rate("serdes_rate", scenario.serdes_rate);

  Section& section = root.section("topology");
  Topology& topology = scenario.topology;
  std::vector<std::string> kinds = Topologies::names();
  kinds.emplace_back("topoopt");  // for the error's list: by now it has become another
  topology = section.has("file")
                 ? read_topology_file(section, link, cable)
                 : Topologies::get(section.choice("kind", kRequired, kinds))(section, cable);
  section.refuse_unknown_keys();
  read_faults(root, scenario);
  scenario.routes = scenario.tables_without({});
}

void check_reachable(Section& root, const Scenario& scenario) {
  const Topology& topology = scenario.topology;
  // A table keeps its route where no other is left.
  const DownLinks& unusable = scenario.traffic.unusable_links;
  const auto left =
      unusable.empty() ? std::vector<RouteTable>() : shortest_paths(topology, unusable);
  scenario.traffic.for_each_demand([&](const Demand& demand) {
    if (!left.empty() && !trace_path(topology, left, demand.from, demand.to))
      throw InputError(demand.where, "the failed links leave no path for this flow");
    refuse_unreachable(scenario, demand.from, demand.to, demand.where);
  });
  const std::optional<OpenLoop>& loop = scenario.traffic.open_loop;
  // A kind of topology that makes its own tables joins all its hosts.
  if (!loop || scenario.topology.routing) return;
  // Senders on the same lone switch reach the same hosts.
  std::set<int> tried;
  for (const int from : loop->senders) {
    const auto& ports = scenario.topology.device(from).ports;
    const bool has_one_neighbour =
        std::ranges::all_of(ports, [](const auto& far) { return far.number == 0; });
    if (has_one_neighbour && ports.front().device >= scenario.topology.hosts() &&
        !tried.insert(ports.front().device).second) {
      continue;
    }
    for (const int to : loop->receivers) {
      if (from != to || loop->includes_self) {
        refuse_unreachable(scenario, from, to, root.where("traffic"));
      }
    }
  }
}

void raise_short_delays(Section& root, Scenario& scenario) {
  Time period = scenario.nic_spec.clock.period();
  for (int device = scenario.topology.hosts(); device < std::ssize(scenario.topology.devices());
       ++device) {
    period = std::max(period, scenario.switch_spec_at(device).clock.period());
  }
  std::set<std::pair<Section*, std::string>> raised;
  for (Topology::Link& link : scenario.topology.links()) {
    Section* section = std::exchange(link.delay_section, nullptr);
    if (link.spec.delay >= period) continue;
    link.spec.delay = period;
    if (!raised.emplace(section, link.delay_key).second) continue;
    const std::string delay = kPicoseconds.format(period.count());
    const std::string what = "is below one clock period, and is raised to " + delay;
    if (section == nullptr) {
      root.section("topology").warn("file", "has a link whose delay " + what);
      continue;
    }
    section->warn(link.delay_key, what);
    section->record(link.delay_key, delay);
  }
}

Rate fastest_link(const Topology& topology, Role role) {
  Rate fastest(1'000'000);
  for (const Topology::Link& link : topology.links()) {
    if (topology.device(link.one).role == role || topology.device(link.other).role == role) {
      fastest = std::max(fastest, link.spec.fastest());
    }
  }
  return fastest;
}

}  // namespace weft
