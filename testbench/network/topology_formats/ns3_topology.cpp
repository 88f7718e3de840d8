// The topology of HPCC, ConWeave and ns3-rdma, which starts with NODES SWITCHES LINKS.

#include "topology_formats/ns3_network.hpp"

namespace weft {
namespace {

bool recognises(const TextFile& start) { return ns3::kind_of(start) == ns3::File::hpcc_topology; }

Topology read(const TopologyFormat::Source& source) {
  Lines lines(source.file);
  lines.skip_title(ns3::is_head, &source.section);
  ns3::Counts counts;
  counts.nodes = lines.take_count({1, kMaxDevices}, "the count of nodes");
  counts.switches = lines.take_count({0, counts.nodes - 1}, "an HPCC topology's count of switches");
  counts.links = lines.take_count({1, kMaxLinks}, "the count of links");
  return ns3::read_network(source, lines, counts);
}

const bool kAdded = TopologyFormats::add("an HPCC or ConWeave topology", {recognises, read});

}  // namespace
}  // namespace weft
