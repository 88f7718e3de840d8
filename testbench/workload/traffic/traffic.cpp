#include "traffic/traffic.hpp"

#include <fmt/ranges.h>

#include <set>

#include "jobs/job_reader.hpp"
#include "system/memory.hpp"
#include "traffic/flow_file.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {
namespace {

Flow read_flow(Section& item, const Topology& topology, const std::string& usual_name) {
  Flow flow;
  flow.name = item.text("name", usual_name);
  flow.from = topology.read_host(item, "from");
  flow.to = topology.read_host(item, "to");
  flow.bytes = read_flow_size(item, "size");
  flow.start = item.time("start", Time{});
  if (item.has("hideable")) flow.hideable = item.flag("hideable", false);
  if (item.has("lane")) flow.lane = item.count("lane", kRequired, {0, kMaxLanes - 1});
  flow.where = item.where();
  if (flow.from == flow.to) item.refuse("to", "is the sender; a flow joins two hosts");
  return flow;
}

/// Copies are NAME#0, NAME#1, ..., each with both its ends `stride` hosts further on.
void add_copies(Section& item, const Topology& topology, const Flow& flow, Traffic& traffic) {
  const int hosts =
      std::max(flow.from, flow.to) < topology.workers() ? topology.workers() : topology.hosts();
  const int copies = item.count("copies", kRequired, {1, hosts});
  const int stride = item.count("stride", 1, {0, hosts});
  for (std::int64_t index = 0; index < copies; ++index) {
    Flow& copy = traffic.flows.emplace_back(flow);
    copy.name = fmt::format("{}#{}", flow.name, index);
    copy.from = static_cast<int>((flow.from + index * stride) % hosts);
    copy.to = static_cast<int>((flow.to + index * stride) % hosts);
  }
  if (traffic.flows.size() > kMaxFlows)
    item.refuse("copies", fmt::format("makes more than {} flows, the limit", kMaxFlows));
}

void add_flows(Section& section, const Topology& topology, Traffic& traffic) {
  const std::vector<Section*> items = section.sections("flows");
  if (items.empty()) section.refuse("flows", "should list a flow or more");
  std::set<std::string> names;
  for (const Flow& flow : traffic.flows) names.insert(flow.name);
  for (Section* item : items) {
    if (!item->has("name")) continue;
    const std::string name = item->text("name", kRequired);
    if (!names.insert(name).second) item->refuse("name", "'" + name + "' is taken by another flow");
  }
  for (Section* item : items) {
    std::string fallback = fmt::format("F{}", traffic.flows.size() + 1);
    while (!item->has("name") && !names.insert(fallback).second) fallback += '_';
    const Flow flow = read_flow(*item, topology, fallback);
    if (item->has("copies")) {
      add_copies(*item, topology, flow, traffic);
    } else {
      item->ignore("stride", "there are no copies");
      traffic.flows.push_back(flow);
    }
  }
}

void read_bursts(Section& section, OpenLoop& loop) {
  if (!section.has("burst")) return section.ignore("burst_load", "there is no burst");
  loop.burst = section.number("burst", kRequired, {1, 1e6});
  loop.burst_load = section.number("burst_load", 1, {loop.load, 1});
  // A source stays off for a slot at least.
  if (loop.burst * (loop.burst_load - loop.load) < loop.load) {
    section.refuse("burst", fmt::format("is too short for this load; it should be {:g} or more",
                                        loop.load / (loop.burst_load - loop.load)));
  }
}

}  // namespace

Time Traffic::first_start() const {
  Time first = kNever;
  for (const Flow& flow : flows) {
    if (flow.trigger == kNoTrigger) first = std::min(first, flow.start);
  }
  for (const Job& job : workload.jobs) first = std::min(first, job.start);
  for (const OperationStream& stream : memory.operations) first = std::min(first, stream.start);
  for (const UnifiedRun& run : memory.unified) first = std::min(first, run.start);
  return first == kNever ? Time{} : first;
}

Traffic read_traffic(Section& section, const Topology& topology, Seed seed) {
  note_size(topology.hosts(), 0);
  const bool has_flows = section.has("flows");
  std::optional<FlowList> listed = read_flow_file(section, topology, seed);
  std::vector<Job> jobs = read_jobs(section, topology, listed ? "file" : "");
  const bool has_other_work = has_memory_work(section) || has_flows || !jobs.empty();
  Traffic traffic;
  if (listed) {
    if (section.has("pattern"))
      section.refuse("pattern", "cannot go with a file of flows; keep one of them");
    traffic = place(std::move(*listed), topology);
  } else if (section.has("pattern")) {
    traffic = Patterns::get(section.choice("pattern", kRequired, Patterns::names()))(
        section, topology, seed);
  } else if (!has_other_work) {
    for (const char* key : {"load", "size", "flow_size"}) section.has(key);
    section.refuse_unknown_keys();
    section.refuse(
        "", fmt::format(
                "needs a list of flows, operations or unified_memory, a job ({}) or a pattern: {}",
                fmt::join(JobKinds::names(), ", "), fmt::join(Patterns::names(), ", ")));
  }
  if (has_other_work && traffic.open_loop) {
    section.refuse("pattern",
                   "is open loop, and cannot go with flows, jobs or operations; keep one of them");
  }
  for (std::uint64_t number = 0; Job & job : jobs) {
    if (job.slicing.order) job.slicing.order = seed / "order" / number;
    ++number;
  }
  traffic.workload.jobs = std::move(jobs);
  if (has_flows) add_flows(section, topology, traffic);
  note_size(topology.hosts(), traffic.flows.size());
  const std::vector<Job>& beside = traffic.workload.jobs;
  if (!traffic.flows.empty() && !beside.empty() && beside.front().scale != 1) {
    section.warn(has_flows ? "flows"
                 : listed  ? "file"
                           : "pattern",
                 fmt::format("is not scaled, so beside the jobs each size and time counts {} times",
                             beside.front().scale));
  }
  return traffic;
}

bool has_memory_work(Section& section) {
  const bool has_operations = section.has("operations");
  return section.has("unified_memory") || has_operations;
}

std::int64_t read_flow_size(Section& section, const std::string& key) {
  return section.quantity(key, kBytes, kRequired, {1, kMaxTransferBytes});
}

OpenLoop read_open_loop(Section& section, const Topology& topology, bool includes_self) {
  OpenLoop loop;
  loop.load = section.number("load", kRequired, {0.0001, 1});
  loop.packet_bytes = section.bytes("size", 1024, {kHeaderBytes, kMaxPacketBytes});
  loop.includes_self = includes_self;
  const int hosts = topology.workers();
  if (hosts == 1 && !includes_self) section.refuse("pattern", "needs two hosts or more");
  loop.receivers = loop.senders = span_of(0, hosts);
  read_bursts(section, loop);
  loop.destination = [hosts, includes_self](int from, Rng& rng) {
    return includes_self ? rng.below(hosts) : rng.other_than(from, hosts);
  };
  return loop;
}

Traffic flow_from_each(Section& section, const std::vector<int>& senders,
                       const std::function<int(int from)>& receiver_of) {
  const std::int64_t bytes = read_flow_size(section, "flow_size");
  for (const char* key : {"load", "size"}) section.ignore(key, "flow_size makes these flows");
  Traffic traffic;
  for (const int from : senders)
    traffic.flows.push_back(
        numbered_flow(traffic, from, receiver_of(from), bytes, section.where()));
  return traffic;
}

Traffic traffic_to_partners(Section& section, const Topology& topology,
                            const std::vector<int>& partners) {
  const bool has_flows = section.has("flow_size") || !section.has("load");
  std::vector<int> senders = span_of(0, topology.workers());
  const bool includes_self = !has_flows && section.flag("include_self", false);
  if (!includes_self) std::erase_if(senders, [&](int from) { return partners[from] == from; });
  if (senders.empty()) section.refuse("pattern", "has every host send to itself here");

  if (has_flows) return flow_from_each(section, senders, [&](int from) { return partners[from]; });
  Traffic traffic;
  OpenLoop& loop = traffic.open_loop.emplace(read_open_loop(section, topology, includes_self));
  loop.receivers = loop.senders = senders;
  loop.destination = [partners](int from, Rng& /*rng*/) { return partners[from]; };
  return traffic;
}

Flow numbered_flow(const Traffic& traffic, int from, int to, std::int64_t bytes, Location where) {
  return {fmt::format("F{}", traffic.flows.size() + 1), from, to, bytes, Time{}, std::move(where)};
}

}  // namespace weft
