#include "report/result.hpp"

#include <array>
#include <boost/json/value.hpp>

#include "measure/ideal_time.hpp"
#include "measure/switch_memory.hpp"
#include "output/json_text.hpp"
#include "report/failure_text.hpp"
#include "report/host_result.hpp"
#include "report/job_result.hpp"
#include "report/latency_result.hpp"
#include "report/search_result.hpp"
#include "run/backlog_meter.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr int kResultFormat = 1;
constexpr std::array kStatusNames{"failed", "deadlocked", "incomplete", "saturated", "complete"};

json::object flow_row(const Scenario& scenario, const Flow& flow,
                      const Measurements::FlowProgress& progress, const Ending& ending) {
  const bool finished = progress.finished;
  const Time start = flow.trigger == kNoTrigger ? flow.start : progress.start;
  json::object row{
      {"name", flow.name},
      {"from", scenario.topology.device(flow.from).name},
      {"to", scenario.topology.device(flow.to).name},
      {"bytes", flow.bytes},
      {"delivered_bytes", progress.delivered_bytes},
      {"start_ns", start == kNever ? json::value() : json::value(in_ns(start))},
      {"finish_ns", finished ? json::value(in_ns(progress.last_arrival)) : json::value()},
      {"goodput_gbps",
       gbps(static_cast<double>(flow.bytes), finished ? progress.last_arrival - start : Time{})}};
  const Time end = finished ? progress.last_arrival : ending.simulated;
  const double ideal = in_ns(ideal_time(scenario, flow, {start == kNever ? end : start, end}));
  row["ideal_ns"] = ideal;
  row["slowdown"] =
      finished ? json::value(rounded(in_ns(progress.last_arrival - start) / ideal)) : json::value();
  if (!finished) row["unfinished"] = ending.why_unfinished(progress.abandoned, true);
  if (ending.status == Status::incomplete && !ending.stopped && !progress.has_begun &&
      !flow.stands_alone())
    row["unfinished"] = "it waits for another that is unfinished";
  if (progress.spare) row["spare"] = scenario.topology.device(*progress.spare).name;
  if (scenario.nic_spec.acknowledged()) {
    row["acknowledged_ns"] =
        progress.acknowledged ? json::value(in_ns(*progress.acknowledged)) : json::value();
  }
  if (scenario.nic_spec.reliable()) {
    row["retransmitted"] = progress.resends;
    row["abandoned"] = progress.abandoned;
  }
  if (scenario.measure) {
    row["window_goodput_gbps"] = gbps(
        static_cast<double>(progress.parts_in_span) / Measurements::kPartsPerByte, ending.measured);
  }
  return row;
}

json::array flows_of(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending) {
  json::array flows;
  for (const Measurements::FlowProgress& progress : snapshot.seen.flows)
    flows.push_back(flow_row(scenario, scenario.traffic.flows[flows.size()], progress, ending));
  return flows;
}

json::object port_row(const Scenario& scenario, const Snapshot& snapshot, int device, int index,
                      const Ending& ending) {
  const Topology& topology = scenario.topology;
  const Snapshot::PortEntry& port = snapshot.devices[device].ports[index];
  const PortCounters& counters = port.statistics.counters;
  // A run that is stopped may have committed the wire beyond its end.
  const Time busy = port.statistics.busy - std::max(port.free_at - ending.simulated, Time{});
  json::object row;
  row.reserve(13);
  row["device"] = topology.device(device).name;
  row["port"] = index;
  row["link"] = topology.link_name(device, index);
  Layout<PortCounters>::visit([&](const char* name, int /*bit*/, int /*width*/, auto member) {
    row[name] = counters.*member;
  });
  row["utilisation"] = busy > Time{} ? rounded(in_ns(busy) / in_ns(ending.lasted())) : 0.0;
  if (device >= topology.hosts()) {
    const Waiting& waiting = port.waiting;
    const Wide mean = waiting.total_ps / std::max<std::uint64_t>(counters.tx_packets, 1);
    row["mean_wait_ns"] = in_ns(Time{static_cast<std::int64_t>(mean)});
    row["max_wait_ns"] = in_ns(waiting.longest);
  }
  row["max_queued_bytes"] = port.waiting.most_bytes;
  if (Sprayers::get(scenario.nic_spec.spray).is_resequenced) {
    row["max_reordered_bytes"] = snapshot.devices[device].most_resequenced;
  }
  return row;
}

json::array ports_of(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending) {
  json::array ports;
  for (int device = 0; device < std::ssize(scenario.fidelities); ++device) {
    for (int index = 0; index < std::ssize(snapshot.devices[device].ports); ++index) {
      ports.push_back(port_row(scenario, snapshot, device, index, ending));
    }
  }
  return ports;
}

json::array switches_of(const Scenario& scenario, const Snapshot& snapshot) {
  const Topology& topology = scenario.topology;
  json::array rows;
  for (int device = topology.hosts(); device < std::ssize(topology.devices()); ++device) {
    const SwitchMemory memory = memory_of(scenario, device);
    // Without credit packets are admitted by their bytes, so their cells can add up to more.
    const std::int64_t cells =
        std::min(snapshot.devices[device].peak_cells, memory.total() / memory.cell);
    rows.push_back({{"device", topology.device(device).name},
                    {"sram_bytes", memory.total()},
                    {"peak_buffer_bytes", cells * memory.cell}});
  }
  return rows;
}

json::object backlog_of(const Scenario& scenario, const BacklogVerdict& verdict) {
  json::object row{
      {"trend", std::array{"steady", "growing", "unclear"}[static_cast<int>(verdict.trend)]},
      {"filling", verdict.is_filling}};
  if (verdict.rise == 0) return row;
  row["kind"] = std::array{"destination", "output", "source"}[verdict.kind];
  row["place"] = place_of(scenario, verdict);
  row["rise_packets"] = verdict.rise;
  return row;
}

json::array incidents_of(const Scenario& scenario, const Snapshot& snapshot) {
  const Topology& topology = scenario.topology;
  json::array rows;
  for (int device = 0; device < std::ssize(topology.devices()); ++device) {
    for (int port = 0; port < std::ssize(snapshot.devices[device].ports); ++port) {
      for (const auto& [incident, count] :
           snapshot.devices[device].ports[port].statistics.incidents) {
        rows.push_back({{"what", name_of(incident.kind)},
                        {"reason", name_of(incident.reason)},
                        {"of", incident.is_data ? "data" : "control"},
                        {"device", topology.device(device).name},
                        {"port", port},
                        {"link", topology.link_name(device, port)},
                        {"count", count}});
      }
    }
  }
  return rows;
}

json::value after(Time at, Time later) {
  return later == kNever ? json::value() : json::value(in_ns(std::max(later - at, Time{})));
}

/// When the last packet that a fault cost was sent.
Time last_loss_of(const Scenario& scenario, const Snapshot& snapshot, const Fault& fault) {
  const Topology& topology = scenario.topology;
  Time last = fault.at;
  for (const int number : fault.links) {
    const Topology::Link& link = topology.links()[number];
    const auto outage =
        std::ranges::find(link.spec.outages, fault.at, &Outage::from) - link.spec.outages.begin();
    for (const int end : {link.one, link.other}) {
      const std::vector<Topology::Neighbour>& ports = topology.device(end).ports;
      const auto port = static_cast<int>(
          std::ranges::find(ports, number, &Topology::Neighbour::link) - ports.begin());
      last = std::max(last, snapshot.devices[end].ports[port].statistics.last_losses[outage]);
    }
  }
  return last;
}

Time recovery_of(const Fault& fault, Time last_loss) {
  if (!fault.is_heard || fault.pairs_cut_off > 0) return kNever;
  return fault.told == kNever ? last_loss : std::max(fault.told, last_loss);
}

json::array faults_of(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending) {
  json::array rows;
  for (const Fault& fault : scenario.faults) {
    if (fault.at > ending.simulated) break;
    const Time last_loss = last_loss_of(scenario, snapshot, fault);
    rows.push_back({{"at_ns", in_ns(fault.at)},
                    {"link", scenario.topology.link_name(fault.links.front())},
                    {"links", fault.links.size()},
                    {"sources_told", fault.sources},
                    {"pairs_cut_off", fault.pairs_cut_off},
                    {"told_ns", after(fault.at, fault.told)},
                    {"last_loss_ns", after(fault.at, last_loss)},
                    {"recovery_ns", after(fault.at, recovery_of(fault, last_loss))},
                    {"resent_ns", after(fault.at, snapshot.seen.last_resends.at(fault.at))}});
  }
  return rows;
}

}  // namespace

json::array buffers_of(const Topology& topology, const std::vector<BufferId>& cycle) {
  json::array buffers;
  for (const BufferId& buffer : cycle) {
    const Topology::Neighbour& sender = topology.device(buffer.device).ports[buffer.port];
    buffers.push_back({{"device", topology.device(buffer.device).name},
                       {"port", buffer.port},
                       {"link", topology.link_name(sender.device, sender.port)},
                       {"lane", buffer.lane}});
  }
  return buffers;
}

json::object make_result(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending) {
  const Measurements& seen = snapshot.seen;
  json::object result{{"format", kResultFormat},
                      {"status", kStatusNames[static_cast<int>(ending.status)]}};
  if (ending.interrupted) result["interrupted"] = true;
  if (!ending.failure.empty()) add_failure(ending.failure, result);
  if (!ending.deadlock.empty()) {
    result["deadlock"] = buffers_of(scenario.topology, ending.deadlock);
  }
  result["began_ns"] = in_ns(ending.began);
  result["simulated_ns"] = in_ns(ending.simulated);
  result["flows"] = flows_of(scenario, snapshot, ending);
  if (!seen.jobs.empty()) result["jobs"] = jobs_of(scenario, snapshot, ending);
  add_hosts(scenario, snapshot, ending, result);

  result["packets"] = {{"injected", seen.injected},
                       {"delivered", seen.delivered},
                       {"dropped", snapshot.count(Incident::Kind::drop)},
                       {"in_flight", snapshot.in_flight},
                       {"trimmed", snapshot.count(Incident::Kind::trim)},
                       {"retransmitted", snapshot.count(Incident::Kind::resend)},
                       {"marked", seen.marked}};
  result["control"] = {{"dropped", snapshot.count(Incident::Kind::drop, false)},
                       {"pauses", snapshot.count(Incident::Kind::pause)}};
  if (scenario.has_link_retry()) {
    const auto count = [&](Incident::Kind kind) {
      return snapshot.count(kind) + snapshot.count(kind, false);
    };
    result["link_retry"] = {{"damaged", count(Incident::Kind::damage)},
                            {"replayed", count(Incident::Kind::replay)},
                            {"bad_copies", count(Incident::Kind::discard)}};
  }
  if (!scenario.faults.empty()) result["faults"] = faults_of(scenario, snapshot, ending);
  add_latencies(seen, result);
  result["slowdown_by_size"] = slowdown_by_size(result.at("flows").as_array());
  result["load"] = {{"offered", rounded(ending.load.offered)},
                    {"accepted", rounded(ending.load.accepted)}};
  if (ending.backlog) result["backlog"] = backlog_of(scenario, *ending.backlog);
  result["lockstep"] = {{"cycles", snapshot.lockstep.cycles},
                        {"busy_cycles", snapshot.busy_lockstep_cycles},
                        {"mismatches", snapshot.lockstep.mismatches}};
  result["work"] = {{"packet_hops", snapshot.packet_hops}, {"flit_hops", snapshot.flit_hops}};
  result["incidents"] = incidents_of(scenario, snapshot);
  result["switches"] = switches_of(scenario, snapshot);
  result["ports"] = ports_of(scenario, snapshot, ending);
  add_search(scenario, result);
  result["scenario"] = to_json(scenario.settings);
  if (scenario.traffic.open_loop) {
    result["scenario"].as_object()["measure"] = {
        {"from", kPicoseconds.format(seen.window.from.count())},
        {"to", kPicoseconds.format(seen.window.to.count())}};
  }
  return result;
}

}  // namespace weft
