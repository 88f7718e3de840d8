// The topology of ns3-datacenter, which starts with NODES SWITCHES TORS LINKS.

#include "topology_formats/ns3_network.hpp"

namespace weft {
namespace {

bool recognises(const TextFile& start) {
  return ns3::kind_of(start) == ns3::File::datacenter_topology;
}

Topology read(const TopologyFormat::Source& source) {
  Lines lines(source.file);
  lines.skip_title(ns3::is_head, &source.section);
  ns3::Counts counts;
  counts.nodes = lines.take_count({1, kMaxDevices}, "the count of nodes");
  counts.switches = lines.take_count({0, counts.nodes - 1}, "the count of switches");
  lines.take_count({0, counts.nodes - 1}, "the count of ToR switches");
  counts.links = lines.take_count({1, kMaxLinks}, "the count of links");
  // Reverie's files add two rates, which their links give again.
  while (lines.has_number()) lines.take();
  return ns3::read_network(source, lines, counts);
}

const bool kAdded = TopologyFormats::add("an ns3-datacenter topology", {recognises, read});

}  // namespace
}  // namespace weft
