#include <fmt/format.h>

#include <set>

#include "keys/scenario_keys.hpp"
#include "resolve/run/stage.hpp"

namespace weft {
namespace {

/// A device stands for all of its ports, and A-B for each link from A to B.
std::vector<Step> ports_named(const Topology& topology, const Node& name) {
  std::vector<Step> ports;
  for (const auto& [device, port] : topology.ports_named(name.text))
    ports.push_back({device, port});
  const std::optional<int> whole = topology.find(name.text);
  for (int port = 0; whole && port < std::ssize(topology.device(*whole).ports); ++port)
    ports.push_back({*whole, port});
  if (ports.empty()) {
    throw InputError(
        name.where,
        fmt::format("'{}' names no port; give a device, or a link from its sending end, such as {}",
                    name.text, topology.link_name(topology.links().back().other, 0)));
  }
  return ports;
}

}  // namespace

Watch watch_all(const Topology& topology) {
  Watch watch;
  for (int device = 0; device < std::ssize(topology.devices()); ++device) {
    for (int port = 0; port < std::ssize(topology.device(device).ports); ++port)
      watch.ports.push_back({device, port});
  }
  return watch;
}

void read_watch(Section& root, Plan& plan) {
  if (!root.has(keys::scenario::kWatch) || root.peek(keys::scenario::kWatch) == "none") return;
  Section& section = root.section(keys::scenario::kWatch);
  Watch& watch = plan.watch;
  if (!section.has(keys::watch::kPorts) || section.peek(keys::watch::kPorts) == "all") {
    section.record(keys::watch::kPorts, "all");
    watch = watch_all(plan.topology);
  } else {
    for (const Node& name : section.words(keys::watch::kPorts))
      std::ranges::copy(ports_named(plan.topology, name), back_inserter(watch.ports));
  }
  if (watch.ports.empty() || watch.ports.size() > kMostWatchedPorts) {
    section.refuse(keys::watch::kPorts, fmt::format("names {}, and should name from 1 to {}",
                                                    watch.ports.size(), kMostWatchedPorts));
  }
  if (!section.has(keys::watch::kInterval) || section.peek(keys::watch::kInterval) == "auto")
    return section.record(keys::watch::kInterval, "auto");
  watch.interval = section.read(keys::watch::kInterval);
  if (watch.interval == Time{})
    section.refuse(keys::watch::kInterval, "should be above zero, or auto");
}

}  // namespace weft
