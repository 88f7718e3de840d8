#include <algorithm>

#include "topology/selection.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostNetworks = 8;

const KeyTable kTable{"custom", {"scenario.topology"}};
const NestedKey kHosts{kTable, "hosts", kRequired, "The names of the hosts.", {.list = true}};
const NestedKey kSwitches{
    kTable, "switches", Rule{"none"}, "The names of the switches.", {.list = true}};
const NestedKey kRouters{
    kTable, "routers", Rule{"none"}, "The names of the routers.", {.list = true}};
const NestedKey kHighRadixRouters{
    kTable,
    "high_radix_routers",
    Rule{"none"},
    "The names of routers with the [SerDes budget](router.md#serdes) of an HRS.",
    {.list = true}};
const NestedKey kLinks{
    kTable, "links", Rule{"none"}, "The links, each with the keys below.", {.maps = true}};

const KeyTable kLinkTable{"custom-link", {"custom.links"}};
const NestedKey kBetween{
    kLinkTable, "between", kRequired, "The two devices, such as `[H0, A]`.", {.list = true}};
const RateKey kRate{kLinkTable, "rate", Rule{"`link.rate`"}, "This link's rate."};
const TimeKey kDelay{kLinkTable, "delay", Rule{"`link.delay`"}, kLongestDelay, "Its delay."};
const NumberKey kLoss{
    kLinkTable, "loss", Rule{"`link.loss`"}, {0, 1}, "Its chance of losing a packet."};
const NumberKey kBitErrorRate{
    kLinkTable, "bit_error_rate", Rule{"`link.bit_error_rate`"}, {0, 1}, "Its rate of bit errors."};
const ChoiceKey kMedium{kLinkTable,
                        "medium",
                        Rule{"[by its delay](inspect.md)"},
                        {"board", "copper", "optical"},
                        "What it is made of."};
const TextKey kNetwork{
    kLinkTable, "network", Rule{"the main one"},
    "The name of [another network](devices.md#two-networks) that it is part of."};

int read_network(Section& link, Topology& topology) {
  const std::string name = link.read(kNetwork, kRequired);
  if (name.empty() || topology.find(name) || is_role(name))
    link.refuse(kNetwork, "needs a name that no device and no role has");
  if (std::ranges::count(topology.networks, name) == 0 && topology.networks.size() == kMostNetworks)
    link.refuse(kNetwork, "makes more than 8 networks, the limit");
  return topology.network_named(name);
}

void add_link(Topology& topology, Section& link, Topology::Cable cable) {
  const std::vector<Node> ends = link.words(kBetween);
  cable.spec.rate = link.read(kRate, cable.spec.rate);
  if (link.has(kLoss)) cable.spec.loss = link.read(kLoss);
  if (link.has(kBitErrorRate)) cable.spec.bit_error_rate = link.read(kBitErrorRate);
  cable = cable.delayed(link, kDelay).made_of(link, kMedium);
  if (link.has(kNetwork)) cable.network = read_network(link, topology);
  link.refuse_unknown_keys();
  if (ends.size() != 2) link.refuse(kBetween, "should name two devices, such as [H0, A]");
  const int one = topology.device_named(ends[0].text, ends[0].where);
  const int other = topology.device_named(ends[1].text, ends[1].where);
  topology.join(one, other, cable, link.where());
  if (topology.links().back().medium != Medium::chip) return;
  for (const char* key : {"bit_error_rate", "medium"})
    link.ignore(key, "a host's link to its router is on the chip");
}

Topology build(Section& section, const Topology::Cable& cable) {
  const std::vector<Node> hosts = section.words(kHosts);
  const std::vector<Node> switches = section.words(kSwitches);
  const std::vector<Node> routers = section.words(kRouters);
  const std::vector<Node> high_radix = section.words(kHighRadixRouters);
  section.has(kLinks);
  section.refuse_unknown_keys();
  if (hosts.empty()) section.refuse(kHosts, "should list the hosts, such as [H0, H1]");

  Topology topology;
  for (const Node& name : hosts) topology.add(name.text, Role::host, name.where);
  for (const Node& name : switches) topology.add(name.text, Role::switch_, name.where);
  for (const Node& name : routers) topology.add(name.text, Role::router, name.where);
  for (const Node& name : high_radix)
    topology.device(topology.add(name.text, Role::router, name.where)).chip = Chip::hrs;
  for (Section* link : section.sections(kLinks)) add_link(topology, *link, cable);
  topology.refuse_unlinked();
  return topology;
}

const bool kAdded = Topologies::add("custom", build);

}  // namespace
}  // namespace weft
