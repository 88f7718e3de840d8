#include "traffic/traffic.hpp"

#include <fmt/ranges.h>

#include <set>

#include "jobs/job_reader.hpp"
#include "system/memory.hpp"
#include "traffic/flow_file.hpp"
#include "traffic/traffic_keys.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {
namespace {

Flow read_flow(Section& item, const Topology& topology, const std::string& usual_name) {
  Flow flow;
  flow.name = item.read(keys::flow::kName, usual_name);
  flow.from = topology.read_host(item, keys::flow::kFrom);
  flow.to = topology.read_host(item, keys::flow::kTo);
  flow.bytes = item.read(keys::flow::kSize);
  flow.start = item.read(keys::flow::kStart);
  if (item.has(keys::flow::kHideable)) flow.hideable = item.read(keys::flow::kHideable);
  if (item.has(keys::flow::kLane)) flow.lane = item.read(keys::flow::kLane);
  flow.where = item.where();
  if (flow.from == flow.to) item.refuse(keys::flow::kTo, "is the sender; a flow joins two hosts");
  return flow;
}

/// Copies are NAME#0, NAME#1, ..., each with both its ends `stride` hosts further on.
void add_copies(Section& item, const Topology& topology, const Flow& flow, Traffic& traffic) {
  const int hosts =
      std::max(flow.from, flow.to) < topology.workers() ? topology.workers() : topology.hosts();
  const int copies = item.read_within(keys::flow::kCopies, {1, hosts});
  const int stride = item.read_within(keys::flow::kStride, {0, hosts});
  for (std::int64_t index = 0; index < copies; ++index) {
    Flow& copy = traffic.flows.emplace_back(flow);
    copy.name = fmt::format("{}#{}", flow.name, index);
    copy.from = static_cast<int>((flow.from + index * stride) % hosts);
    copy.to = static_cast<int>((flow.to + index * stride) % hosts);
  }
  if (traffic.flows.size() > kMaxFlows)
    item.refuse(keys::flow::kCopies, fmt::format("makes more than {} flows, the limit", kMaxFlows));
}

void add_flows(Section& section, const Topology& topology, Traffic& traffic) {
  const std::vector<Section*> items = section.sections(keys::traffic::kFlows);
  if (items.empty()) section.refuse(keys::traffic::kFlows, "should list a flow or more");
  std::set<std::string> names;
  for (const Flow& flow : traffic.flows) names.insert(flow.name);
  for (Section* item : items) {
    if (!item->has(keys::flow::kName)) continue;
    const std::string name = item->read(keys::flow::kName);
    if (!names.insert(name).second)
      item->refuse(keys::flow::kName, "'" + name + "' is taken by another flow");
  }
  for (Section* item : items) {
    std::string fallback = fmt::format("F{}", traffic.flows.size() + 1);
    while (!item->has(keys::flow::kName) && !names.insert(fallback).second) fallback += '_';
    const Flow flow = read_flow(*item, topology, fallback);
    if (item->has(keys::flow::kCopies)) {
      add_copies(*item, topology, flow, traffic);
    } else {
      item->ignore(keys::flow::kStride, "there are no copies");
      traffic.flows.push_back(flow);
    }
  }
}

void read_bursts(Section& section, OpenLoop& loop) {
  if (!section.has(keys::pattern::kBurst))
    return section.ignore(keys::pattern::kBurstLoad, "there is no burst");
  loop.burst = section.read(keys::pattern::kBurst);
  loop.burst_load = section.read_within(keys::pattern::kBurstLoad, {loop.load, 1});
  // A source stays off for a slot at least.
  if (loop.burst * (loop.burst_load - loop.load) < loop.load) {
    section.refuse(keys::pattern::kBurst,
                   fmt::format("is too short for this load; it should be {:g} or more",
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
  const bool has_flows = section.has(keys::traffic::kFlows);
  std::optional<FlowList> listed = read_flow_file(section, topology, seed);
  std::vector<Job> jobs = read_jobs(section, topology, listed ? "file" : "");
  const bool has_other_work = has_memory_work(section) || has_flows || !jobs.empty();
  Traffic traffic;
  if (listed) {
    if (section.has(keys::traffic::kPattern))
      section.refuse(keys::traffic::kPattern, "cannot go with a file of flows; keep one of them");
    traffic = place(std::move(*listed), topology);
  } else if (section.has(keys::traffic::kPattern)) {
    traffic = Patterns::get(section.read(keys::traffic::kPattern))(section, topology, seed);
  } else if (!has_other_work) {
    for (const char* key : {"load", "size", "flow_size"}) section.has(key);
    section.refuse_unknown_keys();
    section.refuse(
        "", fmt::format(
                "needs a list of flows, operations or unified_memory, a job ({}) or a pattern: {}",
                fmt::join(JobKinds::names(), ", "), fmt::join(Patterns::names(), ", ")));
  }
  if (has_other_work && traffic.open_loop) {
    section.refuse(keys::traffic::kPattern,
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
  const bool has_operations = section.has(keys::traffic::kOperations);
  return section.has(keys::traffic::kUnifiedMemory) || has_operations;
}

OpenLoop read_open_loop(Section& section, const Topology& topology, bool includes_self) {
  OpenLoop loop;
  loop.load = section.read(keys::pattern::kLoad);
  loop.packet_bytes = section.read(keys::pattern::kSize);
  loop.includes_self = includes_self;
  const int hosts = topology.workers();
  if (hosts == 1 && !includes_self)
    section.refuse(keys::traffic::kPattern, "needs two hosts or more");
  loop.receivers = loop.senders = span_of(0, hosts);
  loop.is_plain = section.read(keys::pattern::kPlain);
  for (int host = 0; loop.is_plain && host < topology.hosts(); ++host) {
    if (topology.device(host).ports.size() != 1)
      section.refuse(
          keys::pattern::kPlain,
          fmt::format("needs hosts of one link, and {} has several", topology.device(host).name));
  }
  read_bursts(section, loop);
  loop.destination = [hosts, includes_self](int from, Rng& rng) {
    return includes_self ? rng.below(hosts) : rng.other_than(from, hosts);
  };
  return loop;
}

Traffic flow_from_each(Section& section, const std::vector<int>& senders,
                       const std::function<int(int from)>& receiver_of) {
  const std::int64_t bytes = section.read(keys::pattern::kFlowSize);
  for (const char* key : {"load", "size"}) section.ignore(key, "flow_size makes these flows");
  Traffic traffic;
  for (const int from : senders)
    traffic.flows.push_back(
        numbered_flow(traffic, from, receiver_of(from), bytes, section.where()));
  return traffic;
}

Traffic traffic_to_partners(Section& section, const Topology& topology,
                            const std::vector<int>& partners) {
  const bool has_flows =
      section.has(keys::pattern::kFlowSize) || !section.has(keys::pattern::kLoad);
  std::vector<int> senders = span_of(0, topology.workers());
  const bool includes_self = !has_flows && section.read(keys::pattern::kIncludeSelf);
  if (!includes_self) std::erase_if(senders, [&](int from) { return partners[from] == from; });
  if (senders.empty())
    section.refuse(keys::traffic::kPattern, "has every host send to itself here");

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
