// `link.for`: the settings that differ on some links.

#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "resolve/network/stage.hpp"
#include "topology/selection.hpp"

namespace weft {
namespace {

struct SomeLinks {
  std::string word;
  int narrowness;  // a network, a role, devices, and last a link's own name
  std::vector<int> links;
};

SomeLinks links_named(const Topology& topology, const std::string& word, const Location& where) {
  SomeLinks some{word, static_cast<int>(Selection::Way::name) + 1};
  for (const auto& [device, port] : topology.ports_named(word))
    some.links.push_back(topology.device(device).ports[port].link);
  if (!some.links.empty()) return some;

  const Selection selection = select(topology, word, where);
  some.narrowness = static_cast<int>(selection.way);
  for (const int device : selection.devices) {
    for (const int port : topology.ports_on(device, selection.network))
      some.links.push_back(topology.device(device).ports[port].link);
  }
  return some;
}

void refine(Section& entry, Topology::Link& link) {
  if (entry.has(keys::link::kRate)) link.spec.rate = entry.read(keys::link::kRate);
  if (entry.has(keys::link::kDelay)) {
    link.spec.delay = entry.read(keys::link::kDelay);
    link.delay_section = &entry;
    link.delay_key = keys::link::kDelay.name();
  }
  if (entry.has(keys::link::kLoss)) link.spec.loss = entry.read(keys::link::kLoss);
  if (entry.has(keys::link::kBitErrorRate)) {
    const double errors = entry.read(keys::link::kBitErrorRate);
    link.spec.bit_error_rate = link.medium == Medium::chip ? 0 : errors;
  }
  if (entry.has(keys::link::kSerdesRate)) link.serdes_rate = entry.read(keys::link::kSerdesRate);
}

}  // namespace

void refine_links(Section& link, Topology& topology) {
  if (!link.has(keys::refinement::kFor)) return;
  Section& entries = link.section(keys::refinement::kFor);
  std::vector<SomeLinks> all;
  for (const std::string& word : entries.keys()) {
    if (entries.has(word)) all.push_back(links_named(topology, word, entries.where(word)));
  }
  std::ranges::stable_sort(all, {}, &SomeLinks::narrowness);
  for (const auto& [word, narrowness, links] : all) {
    if (links.empty()) entries.ignore(word, "the topology has no such link");
    for (const int number : links) refine(entries.section(word), topology.links()[number]);
  }
}

}  // namespace weft
