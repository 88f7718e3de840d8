// The topology of SimAI, which starts with NODES GPUS_PER_SERVER NVSWITCHES SWITCHES LINKS
// GPU_TYPE.

#include "topology_formats/ns3_network.hpp"

namespace weft {
namespace {

bool recognises(const TextFile& start) { return ns3::kind_of(start) == ns3::File::simai_topology; }

Topology read(const TopologyFormat::Source& source) {
  Lines lines(source.file);
  lines.skip_title(ns3::is_head, &source.section);
  ns3::Counts counts;
  counts.nodes = lines.take_count({1, kMaxDevices}, "the count of nodes");
  lines.take_count({1, kMaxHosts}, "the count of GPUs in a server");
  counts.nvswitches = lines.take_count({0, counts.nodes - 1}, "the count of NVSwitches");
  counts.switches = counts.nvswitches + lines.take_count({0, counts.nodes - 1 - counts.nvswitches},
                                                         "the count of other switches");
  counts.links = lines.take_count({1, kMaxLinks}, "the count of links");
  lines.take();  // the type of GPU, for SimAI's model of NCCL
  return ns3::read_network(source, lines, counts);
}

const bool kAdded = TopologyFormats::add("a SimAI topology", {recognises, read});

}  // namespace
}  // namespace weft
