#include "topology/topology.hpp"

namespace weft {
namespace {

void add_link(Topology& topology, Section& link, Topology::Cable cable) {
  const std::vector<Node> ends = link.words("between");
  cable.spec.rate = link.rate("rate", cable.spec.rate);
  if (link.has("loss")) cable.spec.loss = link.number("loss", kRequired, {0, 1});
  if (link.has("bit_error_rate"))
    cable.spec.bit_error_rate = link.number("bit_error_rate", kRequired, {0, 1});
  cable = cable.delayed(link, "delay").made_of(link);
  link.refuse_unknown_keys();
  if (ends.size() != 2) link.refuse("between", "should name two devices, such as [H0, A]");
  const int one = topology.device_named(ends[0].text, ends[0].where);
  const int other = topology.device_named(ends[1].text, ends[1].where);
  topology.join(one, other, cable, link.where());
  if (topology.links().back().medium != Medium::chip) return;
  for (const char* key : {"bit_error_rate", "medium"})
    link.ignore(key, "a host's link to its router is on the chip");
}

Topology build(Section& section, const Topology::Cable& cable) {
  const std::vector<Node> hosts = section.words("hosts");
  const std::vector<Node> switches = section.words("switches");
  const std::vector<Node> routers = section.words("routers");
  const std::vector<Node> high_radix = section.words("high_radix_routers");
  section.has("links");
  section.refuse_unknown_keys();
  if (hosts.empty()) section.refuse("hosts", "should list the hosts, such as [H0, H1]");

  Topology topology;
  for (const Node& name : hosts) topology.add(name.text, Role::host, name.where);
  for (const Node& name : switches) topology.add(name.text, Role::switch_, name.where);
  for (const Node& name : routers) topology.add(name.text, Role::router, name.where);
  for (const Node& name : high_radix)
    topology.device(topology.add(name.text, Role::router, name.where)).chip = Chip::hrs;
  for (Section* link : section.sections("links")) add_link(topology, *link, cable);
  topology.refuse_unlinked();
  return topology;
}

const bool kAdded = Topologies::add("custom", build);

}  // namespace
}  // namespace weft
