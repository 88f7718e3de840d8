#include "topology_formats/ns3_network.hpp"

#include <fmt/format.h>

#include <cmath>

namespace weft::ns3 {
namespace {

struct Node {
  int device = 0;
  bool is_nvswitch = false;
};

/// Gives them by id. Hosts come first, whatever their ids.
std::vector<Node> add_devices(Lines& lines, const Counts& counts, Topology& topology) {
  const auto [nodes, switches, links, nvswitches] = counts;
  const Location head = lines.where();
  std::vector<Node> by_id(nodes);
  std::vector<Role> roles(nodes, Role::host);
  for (int count = 0; count < switches; ++count) {
    const int id = lines.onward().take_count({0, nodes - 1}, "a switch's id");
    by_id[id].is_nvswitch = count < nvswitches;
    if (std::exchange(roles[id], Role::switch_) == Role::host) continue;
    throw InputError(lines.where(),
                     fmt::format("switch {} is listed twice, or fewer than {} are", id, switches));
  }
  for (const auto& [role, prefix] : {std::pair{Role::host, "H"}, {Role::switch_, "S"}}) {
    for (int id = 0; id < nodes; ++id) {
      if (roles[id] == role)
        by_id[id].device = topology.add(prefix + std::to_string(id), role, head);
    }
  }
  return by_id;
}

/// With no unit ns-3 takes bits a second. A number too small for that has lost its unit.
Rate take_rate(Lines& lines) {
  Lines after = lines;
  const std::optional<long double> bits = parse_number(after.take());
  const bool has_unit_apart =
      kBitsPerSecond.parse_any_case(fmt::format("1{}", after.word())).has_value();
  if (!bits || has_unit_apart || *bits < kRates.least || *bits > kRates.most)
    return Rate(lines.take_quantity(kBitsPerSecond, kRates, "a rate"));
  lines = after;
  return Rate(std::llround(*bits));
}

}  // namespace

Topology read_network(const TopologyFormat::Source& source, Lines& lines, const Counts& counts) {
  const Location head = lines.where();
  Topology topology;
  const std::vector<Node> nodes = add_devices(lines, counts, topology);
  for (int count = 0; count < counts.links; ++count) {
    require_record(lines, head, count, counts.links, "links");
    const Location where = lines.where();
    const Node& one = nodes[lines.take_count({0, counts.nodes - 1}, "a node's id")];
    const Node& other = nodes[lines.onward().take_count({0, counts.nodes - 1}, "a node's id")];
    Topology::Cable cable = source.cable;
    cable.spec.rate = take_rate(lines.onward());
    cable.spec.delay =
        Time{lines.onward().take_quantity(kPicoseconds, {0, kLongestDelay.count()}, "a delay")};
    // On the delay's line, or else a missing one would take the next link's first id.
    const auto loss = static_cast<double>(lines.take_number({0, 1}, "the chance of a loss"));
    if (loss != 0) cable.spec.loss = loss;
    // Of paths that are equally long, SimAI takes the one through an NVSwitch.
    if (counts.nvswitches > 0 && !one.is_nvswitch && !other.is_nvswitch) cable.cost = 2;
    topology.join(one.device, other.device, cable, where);
  }
  stop_reading(lines, source.section, counts.links, "links");
  for (const char* key : {"rate", "delay"}) source.link.ignore(key, "the topology's file gives it");
  return topology;
}

}  // namespace weft::ns3
