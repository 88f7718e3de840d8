#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "output/json_fields.hpp"
#include "output/table.hpp"
#include "report/status_text.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostFlowsShown = 20;
constexpr std::size_t kMostPortsShown = 5;

std::string decimal(std::optional<double> value) {
  return value ? fmt::format("{:.2f}", *value) : "-";
}
std::string decimal_ns(std::optional<Time> time) { return time ? decimal(in_ns(*time)) : "-"; }

/// The first `count` in the order of `key`; of equals, the earlier.
template <class Row>
std::vector<const Row*> first_by(const std::vector<Row>& rows, std::size_t count, auto key) {
  std::vector<const Row*> first;
  first.reserve(rows.size());
  for (const Row& row : rows) first.push_back(&row);
  std::ranges::sort(first, {}, [&](const Row* row) { return std::pair(key(*row), row); });
  first.resize(std::min(count, first.size()));
  return first;
}

bool is_open_loop(const RunResult& result) {
  return result.flows.empty() && result.jobs.empty() && result.operations.empty() &&
         result.unified_memory.empty();
}

std::string totals_section(const RunResult& result) {
  const PacketCounts& packets = result.packets;
  const Load& load = result.load;
  Table totals("ll");
  totals.add({"packets",
              fmt::format("{} injected, {} delivered ({} marked), {} in flight", packets.injected,
                          packets.delivered, packets.marked, packets.in_flight)});
  if (packets.copied && packets.reduced)
    totals.add({"switches", fmt::format("{} packets added by multicast, {} taken away by reduction",
                                        *packets.copied, *packets.reduced)});
  if (packets.dropped + packets.trimmed + packets.retransmitted > 0) {
    totals.add({"", fmt::format("{} dropped, {} trimmed, {} retransmitted", packets.dropped,
                                packets.trimmed, packets.retransmitted)});
  }
  if (const auto& skips = result.fast_forward) {
    totals.add({"skipped",
                fmt::format("{:.2f}% of the payload; the figures of packets and ports leave it out",
                            100 * skips->skipped_share)});
  }
  totals.add({"load", fmt::format("{:.4f} offered, {:.4f} accepted, of the senders' link rate",
                                  load.offered, load.accepted)});
  if (is_open_loop(result)) {
    const boost::json::value& window = result.scenario.at("measure");
    totals.add({"measured", fmt::format("from {} to {}", cell_text(window.at("from")),
                                        cell_text(window.at("to")))});
    if (result.status == Status::complete && backlog_warning(result).empty() &&
        packets.dropped + packets.trimmed == 0 && load.accepted < 0.98 * load.offered) {
      totals.add(
          {"",
           "the gap is packets under way, not saturation: start `measure` later, or lengthen it"});
    }
  }
  if (result.lockstep.cycles > 0) {
    totals.add({"lockstep", fmt::format("{} device-cycles compared, {} mismatches",
                                        result.lockstep.cycles, result.lockstep.mismatches)});
  }
  return totals.text();
}

std::string flows_section(const std::vector<FlowRow>& flows) {
  if (flows.empty()) return {};
  const bool shows_all = flows.size() <= kMostFlowsShown;
  const auto slowest_first = [&](const FlowRow& flow) {
    return shows_all ? 0 : flow.goodput_gbps.value_or(-1);
  };
  const bool has_window = flows.front().window_goodput_gbps.has_value();
  Table table("lllrrrrr");
  table.add({"name", "from", "to", "size (B)", "delivered (B)", "finish (ns)", "goodput (Gb/s)",
             has_window ? "in window (Gb/s)" : ""});
  for (const FlowRow* flow : first_by(flows, kMostFlowsShown, slowest_first)) {
    table.add({flow->name, flow->from, flow->to, std::to_string(flow->bytes),
               std::to_string(flow->delivered_bytes), decimal_ns(flow->finish),
               decimal(flow->goodput_gbps), has_window ? decimal(*flow->window_goodput_gbps) : ""});
  }
  return (shows_all ? "\nflows\n"
                    : fmt::format("\nthe {} slowest of {} flows (--json has them all)\n",
                                  kMostFlowsShown, flows.size())) +
         table.text();
}

std::string latency_section(const RunResult& result) {
  Table table("lrrrrrr");
  table.add({"", "min", "mean", "p50", "p99", "p99.9", "max"});
  const auto add = [&](const char* label, const LatencyStatistics& row) {
    table.add({label, decimal_ns(row.min), decimal_ns(row.mean), decimal_ns(row.p50),
               decimal_ns(row.p99), decimal_ns(row.p999), decimal_ns(row.max)});
  };
  add("in the network", result.latency);
  if (is_open_loop(result)) add("from creation", result.total_latency);
  return "\npacket latency (ns)\n" + table.text();
}

std::string breakdown_section(const LatencyBreakdown& breakdown) {
  if (!breakdown.all.total) return {};
  Table table("lrrrrrrr");
  table.add({"", "NIC", "serialisation", "wire", "pipeline", "queueing", "credit", "total"});
  const auto add = [&](const char* label, const MeanLatency& mean) {
    std::vector<std::string> row{label};
    std::ranges::transform(mean.parts, std::back_inserter(row), decimal_ns);
    row.push_back(decimal_ns(mean.total));
    table.add(std::move(row));
  };
  add("all packets", breakdown.all);
  add("the slowest 1%", breakdown.from_p99);
  return "\nwhere it goes, from creation (mean ns)\n" + table.text();
}

std::string energy_section(const boost::json::object& energy) {
  return section_of(
      fmt::format("energy of the logic in {}, without SRAM or SerDes: {} uJ, {} pJ a bit",
                  cell_text(energy.at("library")), cell_text(energy.at("total_uj")),
                  cell_text(energy.at("pj_per_bit"))),
      energy.at("devices").as_array());
}

std::string waits_section(const std::vector<PortRow>& ports) {
  const auto has_waits = [](const PortRow& port) {
    return port.mean_wait >= std::chrono::nanoseconds(1);
  };
  if (std::ranges::none_of(ports, has_waits)) return {};
  const auto longest_first = [&](const PortRow& port) {
    return has_waits(port) ? -in_ns(*port.mean_wait) * static_cast<double>(port.counters.tx_packets)
                           : 1;
  };
  Table table("lrrrrr");
  table.add({"output", "packets", "marked", "busy (%)", "mean wait (ns)", "max wait (ns)"});
  for (const PortRow* port : first_by(ports, kMostPortsShown, longest_first)) {
    if (!has_waits(*port)) break;
    table.add({port->link, std::to_string(port->counters.tx_packets),
               std::to_string(port->counters.tx_marked),
               port->utilisation ? fmt::format("{:.1f}", 100 * *port->utilisation) : "-",
               decimal_ns(port->mean_wait), decimal_ns(port->max_wait)});
  }
  return "\nwhere packets waited most\n" + table.text();
}

std::string memory_section(const std::vector<SwitchRow>& switches) {
  if (switches.empty()) return {};
  Table table("lrr");
  table.add({"device", "SRAM (B)", "most in use (B)"});
  const auto fullest_first = [](const SwitchRow& row) { return -row.peak_buffer_bytes; };
  for (const SwitchRow* row : first_by(switches, kMostPortsShown, fullest_first))
    table.add(
        {row->device, std::to_string(row->sram_bytes), std::to_string(row->peak_buffer_bytes)});
  return fmt::format(
      "\npacket memory{}\n{}",
      switches.size() > kMostPortsShown
          ? fmt::format(", of the {} fullest of {} switches", kMostPortsShown, switches.size())
          : "",
      table.text());
}

/// A row for each kind and reason, with the place that had most.
std::string incidents_section(const std::vector<IncidentRow>& incidents) {
  struct Total {
    std::uint64_t count = 0;
    int places = 0;
    const IncidentRow* worst = nullptr;
  };
  std::map<std::array<std::string, 3>, Total> totals;
  for (const IncidentRow& row : incidents) {
    Total& total = totals[{row.what, row.reason, row.of}];
    total.count += row.count;
    ++total.places;
    if (total.worst == nullptr || row.count > total.worst->count) total.worst = &row;
  }
  if (totals.empty()) return {};
  Table table("lllrrlr");
  table.add({"what", "reason", "of", "count", "ports", "most at", "count there"});
  for (const auto& [kind, total] : totals) {
    table.add({kind[0], kind[1], kind[2], std::to_string(total.count), std::to_string(total.places),
               total.worst->link, std::to_string(total.worst->count)});
  }
  return "\nincidents\n" + table.text();
}

std::string datapaths_section(const std::vector<DatapathRow>& datapaths) {
  if (datapaths.empty()) return {};
  Table table("lrrrlr");
  table.add({"device", "clock (GHz)", "width (B)", "Mpackets/s", "", "line rate from (B)"});
  for (const DatapathRow& row : datapaths) {
    table.add({row.device, fmt::format("{:.4g}", row.clock_ghz), std::to_string(row.beat_bytes),
               fmt::format("{:.0f}", row.mpps),
               row.device == "nic" || row.device == "connection" ? "in all" : "a port",
               std::to_string(row.line_rate_from_bytes)});
  }
  return "\ndatapaths\n" + table.text();
}

std::string faults_section(const std::vector<FaultRow>& faults) {
  if (faults.empty()) return {};
  Table table("rlrrrrr");
  table.add({"at (ns)", "links down", "sources told", "new routes", "last loss", "recovery",
             "last resend"});
  for (const FaultRow& fault : faults) {
    table.add({decimal_ns(fault.at),
               fault.link + (fault.links > 1 ? fmt::format(" and {} more", fault.links - 1) : ""),
               std::to_string(fault.sources_told), decimal_ns(fault.told),
               decimal_ns(fault.last_loss), decimal_ns(fault.recovery), decimal_ns(fault.resent)});
  }
  return "\nfaults (ns after each)\n" + table.text();
}

}  // namespace

std::string summarise(const RunResult& result) {
  // A job may go on computing after its last packet.
  Time end = result.simulated;
  for (const JobRow& job : result.jobs) end = std::max(end, job.finish.value_or(end));
  const std::string why = explain_status(result);
  std::string out = fmt::format("{} at {:.2f} ns{}{}\n", name_of(result.status), in_ns(end),
                                why.empty() ? "" : ": ", why);
  out += totals_section(result);
  if (result.topoopt) out += summarise_search(*result.topoopt, result.scenario.at("topology"));
  out += summarise_jobs(result.jobs) + flows_section(result.flows) + summarise_hosts(result);
  out += latency_section(result) + breakdown_section(result.latency_breakdown);
  if (result.slowdown_by_size.size() > 1)
    out += section_of("slowdown by size", json_of(result.slowdown_by_size).as_array());
  out += waits_section(result.ports) + datapaths_section(result.datapaths) +
         memory_section(result.switches) + incidents_section(result.incidents);
  if (result.faults) out += faults_section(*result.faults);
  if (result.energy) out += energy_section(*result.energy);
  return out;
}

}  // namespace weft
