#include "report/result.hpp"

#include <array>
#include <boost/json/value.hpp>
#include <cmath>

#include "measure/path_bounds.hpp"
#include "report/failure_text.hpp"
#include "report/json_text.hpp"
#include "report/latency_result.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr int kFormat = 1;
constexpr std::array kStatusNames{"failed", "deadlocked", "incomplete", "saturated", "complete"};

double rounded(double value) { return std::round(value * 1e6) / 1e6; }

json::value gbps(double bytes, Time time) {
  return time > Time{} ? json::value(rounded(8 * bytes / in_ns(time))) : json::value();
}

const char* why_unfinished(const Measurements::FlowProgress& progress, const Ending& ending) {
  if (progress.abandoned) return "retries ran out";
  if (ending.status == Status::failed) return "the run failed";
  if (ending.status == Status::deadlocked) return "deadlock";
  return ending.stopped ? "the run stopped" : "packets were lost, with no recovery";
}

json::array flows_of(const Fabric& fabric, const Ending& ending) {
  const Scenario& scenario = fabric.scenario();
  json::array flows;
  for (const Measurements::FlowProgress& progress : fabric.measurements().flows) {
    const Flow& flow = scenario.traffic.flows[flows.size()];
    const bool finished = progress.finished;
    json::object row{
        {"name", flow.name},
        {"from", scenario.topology.device(flow.from).name},
        {"to", scenario.topology.device(flow.to).name},
        {"bytes", flow.bytes},
        {"delivered_bytes", progress.delivered_bytes},
        {"start_ns", in_ns(flow.start)},
        {"finish_ns", finished ? json::value(in_ns(progress.last_arrival)) : json::value()},
        {"goodput_gbps", gbps(static_cast<double>(flow.bytes),
                              finished ? progress.last_arrival - flow.start : Time{})}};
    const double ideal =
        in_ns(ideal_time(scenario, flow, finished ? progress.last_arrival : ending.simulated));
    row["ideal_ns"] = ideal;
    row["slowdown"] = finished
                          ? json::value(rounded(in_ns(progress.last_arrival - flow.start) / ideal))
                          : json::value();
    if (!finished) row["unfinished"] = why_unfinished(progress, ending);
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
      row["window_goodput_gbps"] =
          gbps(static_cast<double>(progress.parts_in_span) / Measurements::kPartsPerByte,
               ending.measured);
    }
    flows.push_back(std::move(row));
  }
  return flows;
}

json::object port_row(const Fabric& fabric, int device, int index, Time simulated) {
  const Topology& topology = fabric.scenario().topology;
  const Port& port = fabric.device(device).port(index);
  const PortCounters& counters = port.statistics().counters;
  // A run that is stopped may have committed the wire beyond its end.
  const Time busy = port.statistics().busy - std::max(port.wire().free_at() - simulated, Time{});
  json::object row;
  row.reserve(13);
  row["device"] = topology.device(device).name;
  row["port"] = index;
  row["link"] = topology.link_name(device, index);
  Layout<PortCounters>::visit([&](const char* name, int /*bit*/, int /*width*/, auto member) {
    row[name] = counters.*member;
  });
  row["utilisation"] = busy > Time{} ? rounded(in_ns(busy) / in_ns(simulated)) : 0.0;
  if (device >= topology.hosts()) {
    const Waiting& waiting = fabric.relay(device).waiting(index);
    const Wide mean = waiting.total_ps / std::max<std::uint64_t>(counters.tx_packets, 1);
    row["mean_wait_ns"] = in_ns(Time{static_cast<std::int64_t>(mean)});
    row["max_wait_ns"] = in_ns(waiting.longest);
  }
  row["max_queued_bytes"] =
      device >= topology.hosts() ? fabric.relay(device).waiting(index).most_bytes : 0;
  if (Sprayers::get(fabric.scenario().nic_spec.spray).is_resequenced) {
    row["max_reordered_bytes"] =
        device < topology.hosts() ? fabric.nics()[device]->most_resequenced() : 0;
  }
  return row;
}

json::array ports_of(const Fabric& fabric, Time simulated) {
  json::array ports;
  for (int device = 0; device < std::ssize(fabric.scenario().fidelities); ++device) {
    for (int index = 0; index < fabric.device(device).port_count(); ++index) {
      ports.push_back(port_row(fabric, device, index, simulated));
    }
  }
  return ports;
}

json::array incidents_of(const Fabric& fabric) {
  const Topology& topology = fabric.scenario().topology;
  json::array rows;
  for (int device = 0; device < std::ssize(topology.devices()); ++device) {
    for (int port = 0; port < fabric.device(device).port_count(); ++port) {
      for (const auto& [incident, count] :
           fabric.device(device).port(port).statistics().incidents) {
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
Time last_loss_of(const Fabric& fabric, const Fault& fault) {
  const Topology& topology = fabric.scenario().topology;
  Time last = fault.at;
  for (const int number : fault.links) {
    const Topology::Link& link = topology.links()[number];
    const auto outage =
        std::ranges::find(link.spec.outages, fault.at, &Outage::from) - link.spec.outages.begin();
    for (const int end : {link.one, link.other}) {
      const std::vector<Topology::Neighbour>& ports = topology.device(end).ports;
      const auto port = static_cast<int>(
          std::ranges::find(ports, number, &Topology::Neighbour::link) - ports.begin());
      last = std::max(last, fabric.device(end).port(port).statistics().last_losses[outage]);
    }
  }
  return last;
}

Time recovery_of(const Fault& fault, Time last_loss) {
  if (!fault.is_heard || fault.pairs_cut_off > 0) return kNever;
  return fault.told == kNever ? last_loss : std::max(fault.told, last_loss);
}

json::array faults_of(const Fabric& fabric, const Ending& ending) {
  json::array rows;
  for (const Fault& fault : fabric.scenario().faults) {
    if (fault.at > ending.simulated) break;
    const Time last_loss = last_loss_of(fabric, fault);
    rows.push_back(
        {{"at_ns", in_ns(fault.at)},
         {"link", fabric.scenario().topology.link_name(fault.links.front())},
         {"links", fault.links.size()},
         {"sources_told", fault.sources},
         {"pairs_cut_off", fault.pairs_cut_off},
         {"told_ns", after(fault.at, fault.told)},
         {"last_loss_ns", after(fault.at, last_loss)},
         {"recovery_ns", after(fault.at, recovery_of(fault, last_loss))},
         {"resent_ns", after(fault.at, fabric.measurements().last_resends.at(fault.at))}});
  }
  return rows;
}

json::object work_of(const Fabric& fabric) {
  std::uint64_t packet_hops = 0;
  std::uint64_t flit_hops = 0;
  for (const Switch* relay : fabric.relays()) {
    packet_hops += relay->packet_hops();
    flit_hops += relay->flit_hops();
  }
  return {{"packet_hops", packet_hops}, {"flit_hops", flit_hops}};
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

json::object make_result(const Fabric& fabric, const Ending& ending) {
  const Measurements& seen = fabric.measurements();
  json::object result{{"format", kFormat},
                      {"status", kStatusNames[static_cast<int>(ending.status)]}};
  if (!ending.failure.empty()) add_failure(ending.failure, result);
  if (!ending.deadlock.empty()) {
    result["deadlock"] = buffers_of(fabric.scenario().topology, ending.deadlock);
  }
  result["simulated_ns"] = in_ns(ending.simulated);
  result["flows"] = flows_of(fabric, ending);

  result["packets"] = {{"injected", seen.injected},
                       {"delivered", seen.delivered},
                       {"dropped", fabric.count(Incident::Kind::drop)},
                       {"in_flight", ending.in_flight},
                       {"trimmed", fabric.count(Incident::Kind::trim)},
                       {"retransmitted", fabric.count(Incident::Kind::resend)},
                       {"marked", seen.marked}};
  result["control"] = {{"dropped", fabric.count(Incident::Kind::drop, false)},
                       {"pauses", fabric.count(Incident::Kind::pause)}};
  if (fabric.scenario().has_link_retry()) {
    const auto count = [&](Incident::Kind kind) {
      return fabric.count(kind) + fabric.count(kind, false);
    };
    result["link_retry"] = {{"damaged", count(Incident::Kind::damage)},
                            {"replayed", count(Incident::Kind::replay)},
                            {"bad_copies", count(Incident::Kind::discard)}};
  }
  if (!fabric.scenario().faults.empty()) result["faults"] = faults_of(fabric, ending);
  add_latencies(seen, result);
  result["slowdown_by_size"] = slowdown_by_size(result.at("flows").as_array());
  result["load"] = {{"offered", rounded(ending.load.offered)},
                    {"accepted", rounded(ending.load.accepted)}};
  result["lockstep"] = {{"cycles", fabric.lockstep().cycles},
                        {"busy_cycles", fabric.busy_lockstep_cycles()},
                        {"mismatches", fabric.lockstep().mismatches}};
  result["work"] = work_of(fabric);
  result["incidents"] = incidents_of(fabric);
  result["ports"] = ports_of(fabric, ending.simulated);
  result["scenario"] = to_json(fabric.scenario().settings);
  return result;
}

}  // namespace weft
