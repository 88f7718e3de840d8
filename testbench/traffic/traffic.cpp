#include "traffic/traffic.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "weft/protocol/packet.hpp"

namespace weft {
namespace {

Traffic read_flows(Section& section, const Topology& topology) {
  Traffic traffic;
  const std::vector<Section*> items = section.sections("flows");
  std::set<std::string> names;
  for (Section* item : items) {
    if (!item->has("name")) continue;
    const std::string name = item->text("name", kRequired);
    if (!names.insert(name).second) item->refuse("name", "'" + name + "' is taken by another flow");
  }
  for (Section* item : items) {
    std::string fallback = fmt::format("F{}", traffic.flows.size() + 1);
    while (!item->has("name") && !names.insert(fallback).second) fallback += '_';
    Flow& flow = traffic.flows.emplace_back();
    flow.name = item->text("name", fallback);
    flow.from = topology.read_host(*item, "from");
    flow.to = topology.read_host(*item, "to");
    flow.bytes = read_flow_size(*item, "size");
    flow.start = item->time("start", Time{});
    flow.where = item->where();
    if (flow.from == flow.to) item->refuse("to", "is the sender; a flow joins two hosts");
  }
  if (traffic.flows.empty()) section.refuse("flows", "should list a flow or more");
  return traffic;
}

}  // namespace

Traffic read_traffic(Section& section, const Topology& topology, Seed seed) {
  const bool has_flows = section.has("flows");
  if (has_flows && section.has("pattern")) {
    section.refuse("pattern", "cannot go with flows; keep one of them");
  }
  if (has_flows) return read_flows(section, topology);
  if (!section.has("pattern")) {
    for (const char* key : {"load", "size", "flow_size"}) section.has(key);
    section.refuse_unknown_keys();
    section.refuse("", fmt::format("needs a list of flows, or a pattern: {}",
                                   fmt::join(Patterns::names(), ", ")));
  }
  const std::string pattern = section.choice("pattern", kRequired, Patterns::names());
  return Patterns::get(pattern)(section, topology, seed);
}

std::int64_t read_flow_size(Section& section, const std::string& key) {
  return section.quantity(key, kBytes, kRequired, {1, std::int64_t{1} << 40});
}

OpenLoop read_open_loop(Section& section, const Topology& topology, bool includes_self) {
  OpenLoop loop;
  loop.load = section.number("load", kRequired, {0.0001, 1});
  loop.packet_bytes = section.bytes("size", 1024, {kHeaderBytes, kMaxPacketBytes});
  loop.includes_self = includes_self;
  const int hosts = topology.hosts();
  if (hosts == 1 && !includes_self) section.refuse("pattern", "needs two hosts or more");
  loop.senders.resize(hosts);
  std::iota(loop.senders.begin(), loop.senders.end(), 0);
  loop.receivers = loop.senders;
  loop.destination = [hosts, includes_self](int from, Dice& dice) {
    if (includes_self) return dice.below(hosts);
    const int to = dice.below(hosts - 1);
    return to < from ? to : to + 1;
  };
  return loop;
}

Flow numbered_flow(const Traffic& traffic, int from, int to, std::int64_t bytes, Location where) {
  return {fmt::format("F{}", traffic.flows.size() + 1), from, to, bytes, Time{}, std::move(where)};
}

}  // namespace weft
