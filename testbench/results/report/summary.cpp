#include "report/summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <map>
#include <vector>

#include "output/table.hpp"
#include "report/failure_text.hpp"
#include "report/host_result.hpp"
#include "report/job_result.hpp"
#include "report/search_result.hpp"
#include "run/run.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostFlowsShown = 20;
constexpr std::size_t kMostPortsShown = 5;

double number(const json::value& row, const char* key) { return row.at(key).to_number<double>(); }
std::string text(const json::value& row, const char* key) {
  return std::string(row.at(key).as_string());
}
std::string whole(const json::value& row, const char* key) {
  return fmt::format("{:.0f}", number(row, key));
}
std::string decimal(const json::value& row, const char* key) {
  return row.at(key).is_null() ? "-" : fmt::format("{:.2f}", number(row, key));
}

const json::array& jobs_in(const json::object& result) {
  static const json::array none;
  return result.contains("jobs") ? result.at("jobs").as_array() : none;
}

bool is_finished(const json::value& flow) { return !flow.at("finish_ns").is_null(); }

std::string flows_section(const json::array& flows) {
  if (flows.empty()) return {};
  std::vector<const json::value*> shown;
  for (const json::value& flow : flows) shown.push_back(&flow);
  std::string out = "\nflows\n";
  if (shown.size() > kMostFlowsShown) {
    std::ranges::sort(shown, {}, [](const json::value* flow) {
      return std::pair(is_finished(*flow) ? number(*flow, "goodput_gbps") : -1, flow);
    });
    shown.resize(kMostFlowsShown);
    out = fmt::format("\nthe {} slowest of {} flows (--json has them all)\n", shown.size(),
                      flows.size());
  }

  const bool has_window = flows.front().as_object().contains("window_goodput_gbps");
  Table table("lllrrrrr");
  table.add({"name", "from", "to", "size (B)", "delivered (B)", "finish (ns)", "goodput (Gb/s)",
             has_window ? "in window (Gb/s)" : ""});
  for (const json::value* flow : shown) {
    table.add({text(*flow, "name"), text(*flow, "from"), text(*flow, "to"), whole(*flow, "bytes"),
               whole(*flow, "delivered_bytes"), decimal(*flow, "finish_ns"),
               decimal(*flow, "goodput_gbps"),
               has_window ? decimal(*flow, "window_goodput_gbps") : ""});
  }
  return out + table.text();
}

std::string latency_section(const json::object& result, bool is_open_loop) {
  Table table("lrrrrrr");
  table.add({"", "min", "mean", "p50", "p99", "p99.9", "max"});
  const auto add = [&](const char* label, const json::value& row) {
    table.add({label, decimal(row, "min"), decimal(row, "mean"), decimal(row, "p50"),
               decimal(row, "p99"), decimal(row, "p999"), decimal(row, "max")});
  };
  add("in the network", result.at("latency_ns"));
  if (is_open_loop) add("from creation", result.at("total_latency_ns"));
  return "\npacket latency (ns)\n" + table.text();
}

std::string breakdown_section(const json::value& breakdown) {
  if (breakdown.at("all").at("total").is_null()) return {};
  Table table("lrrrrrrr");
  table.add({"", "NIC", "serialisation", "wire", "pipeline", "queueing", "credit", "total"});
  for (const auto& [key, label] :
       {std::pair{"all", "all packets"}, {"from_p99", "the slowest 1%"}}) {
    std::vector<std::string> row{label};
    for (const auto& part : breakdown.at(key).as_object())
      row.push_back(decimal(breakdown.at(key), part.key_c_str()));
    table.add(std::move(row));
  }
  return "\nwhere it goes, from creation (mean ns)\n" + table.text();
}

std::string energy_section(const json::value* energy) {
  if (energy == nullptr) return {};
  return section_of(
      fmt::format("energy of the logic in {}, without SRAM or SerDes: {} uJ, {} pJ a bit",
                  text(*energy, "library"), cell_text(energy->at("total_uj")),
                  cell_text(energy->at("pj_per_bit"))),
      energy->at("devices").as_array());
}

std::string waits_section(const json::array& ports) {
  std::vector<const json::value*> shown;
  for (const json::value& port : ports) {
    if (port.as_object().contains("mean_wait_ns") && number(port, "mean_wait_ns") >= 1)
      shown.push_back(&port);
  }
  if (shown.empty()) return {};
  std::ranges::sort(shown, {}, [](const json::value* port) {
    return std::pair(-number(*port, "mean_wait_ns") * number(*port, "tx_packets"), port);
  });
  shown.resize(std::min(shown.size(), kMostPortsShown));

  Table table("lrrrrr");
  table.add({"output", "packets", "marked", "busy (%)", "mean wait (ns)", "max wait (ns)"});
  for (const json::value* port : shown) {
    table.add({text(*port, "link"), whole(*port, "tx_packets"), whole(*port, "tx_marked"),
               fmt::format("{:.1f}", 100 * number(*port, "utilisation")),
               decimal(*port, "mean_wait_ns"), decimal(*port, "max_wait_ns")});
  }
  return "\nwhere packets waited most\n" + table.text();
}

std::string memory_section(json::array switches) {
  const std::size_t count = switches.size();
  std::ranges::stable_sort(switches, std::greater{},
                           [](const json::value& row) { return number(row, "peak_buffer_bytes"); });
  Table table("lrr");
  table.add({"device", "SRAM (B)", "most in use (B)"});
  for (std::size_t index = 0; index < std::min(count, kMostPortsShown); ++index) {
    const json::value& row = switches[index];
    table.add({text(row, "device"), whole(row, "sram_bytes"), whole(row, "peak_buffer_bytes")});
  }
  if (count == 0) return {};
  return fmt::format("\npacket memory{}\n{}",
                     count > kMostPortsShown
                         ? fmt::format(", of the {} fullest of {} switches", kMostPortsShown, count)
                         : "",
                     table.text());
}

/// Results of earlier versions have no `backlog`.
std::string explain_saturation(const json::value* backlog) {
  std::string out = "the fabric accepts less than is offered";
  if (backlog == nullptr) return out;
  if (backlog->as_object().contains("place")) {
    out += fmt::format("; the backlog that grew most is that of {} {}, by {} packets",
                       text(*backlog, "kind"), printable(text(*backlog, "place")),
                       whole(*backlog, "rise_packets"));
  }
  if (backlog->at("filling").as_bool())
    out += "; buffers were still filling, so it may accept less later";
  return out;
}

/// A row for each kind and reason, with the place that had most.
std::string incidents_section(const json::array& incidents) {
  struct Total {
    double count = 0;
    int places = 0;
    const json::value* worst = nullptr;
  };
  std::map<std::vector<std::string>, Total> totals;
  for (const json::value& row : incidents) {
    Total& total = totals[{text(row, "what"), text(row, "reason"), text(row, "of")}];
    total.count += number(row, "count");
    ++total.places;
    if (total.worst == nullptr || number(row, "count") > number(*total.worst, "count"))
      total.worst = &row;
  }
  if (totals.empty()) return {};
  Table table("lllrrlr");
  table.add({"what", "reason", "of", "count", "ports", "most at", "count there"});
  for (const auto& [kind, total] : totals) {
    table.add({kind[0], kind[1], kind[2], fmt::format("{:.0f}", total.count),
               std::to_string(total.places), text(*total.worst, "link"),
               whole(*total.worst, "count")});
  }
  return "\nincidents\n" + table.text();
}

std::string faults_section(const json::value* faults) {
  if (faults == nullptr || faults->as_array().empty()) return {};
  Table table("rlrrrrr");
  table.add({"at (ns)", "links down", "sources told", "new routes", "last loss", "recovery",
             "last resend"});
  for (const json::value& fault : faults->as_array()) {
    const double more = number(fault, "links") - 1;
    table.add({decimal(fault, "at_ns"),
               text(fault, "link") + (more > 0 ? fmt::format(" and {} more", more) : ""),
               whole(fault, "sources_told"), decimal(fault, "told_ns"),
               decimal(fault, "last_loss_ns"), decimal(fault, "recovery_ns"),
               decimal(fault, "resent_ns")});
  }
  return "\nfaults (ns after each)\n" + table.text();
}

std::string unfinished_flows(const json::array& flows, bool has_stop) {
  std::map<std::string, std::vector<std::string>> names_by_reason;
  std::size_t count = 0;
  for (const json::value& flow : flows) {
    if (is_finished(flow)) continue;
    names_by_reason[text(flow, "unfinished")].push_back(printable(text(flow, "name")));
    ++count;
  }
  if (count == 0) return {};
  std::vector<std::string> groups;
  for (auto& [reason, names] : names_by_reason) {
    if (names.size() > kMostFlowsShown) {
      names.resize(kMostFlowsShown);
      names.emplace_back("...");
    }
    const bool ran_an_hour = reason == kRunStopped && !has_stop;
    groups.push_back(fmt::format("{} ({})", fmt::join(names, ", "),
                                 ran_an_hour ? "a run ends after one simulated hour" : reason));
  }
  return fmt::format("{} of {} flows are unfinished: {}", count, flows.size(),
                     fmt::join(groups, "; "));
}

}  // namespace

std::string explain_status(const json::object& result) {
  const json::string& status = result.at("status").as_string();
  if (status == "failed") return failure_text(result);
  if (status == "incomplete") {
    const bool has_stop = result.at("scenario").as_object().contains("stop");
    std::vector<std::string> reasons = unfinished_jobs(jobs_in(result));
    reasons.push_back(unfinished_flows(result.at("flows").as_array(), has_stop));
    std::ranges::copy(unfinished_memory_work(result), std::back_inserter(reasons));
    std::erase(reasons, "");
    if (!reasons.empty()) return fmt::to_string(fmt::join(reasons, "; "));
    return result.contains("interrupted") ? "the run was interrupted"
                                          : "the run stopped before `measure` ended";
  }
  if (status == "saturated") return explain_saturation(result.if_contains("backlog"));
  if (status != "deadlocked") return {};
  return "each of these buffers is full, and waits for the next:" +
         list_buffers(result.at("deadlock").as_array());
}

std::string backlog_warning(const json::object& result) {
  const json::value* backlog = result.if_contains("backlog");
  if (backlog == nullptr || backlog->at("trend") != "unclear") return {};
  return "warning: measure is too short to tell whether backlogs settle or keep growing; lengthen "
         "it, or leave out measure and stop";
}

std::string list_buffers(const json::array& buffers) {
  std::string out;
  for (const json::value& buffer : buffers) {
    out +=
        printable(fmt::format("{} port {} lane {} (from link {})", text(buffer, "device"),
                              whole(buffer, "port"), whole(buffer, "lane"), text(buffer, "link")))
            .insert(0, "\n  ");
  }
  return out;
}

std::string summarise(const json::object& result) {
  // A job may go on computing after its last packet.
  double end = result.at("simulated_ns").to_number<double>();
  for (const json::value& job : jobs_in(result)) {
    if (is_finished(job)) end = std::max(end, number(job, "finish_ns"));
  }
  const std::string why = explain_status(result);
  std::string out = fmt::format("{} at {:.2f} ns{}{}\n", result.at("status").as_string().c_str(),
                                end, why.empty() ? "" : ": ", why);
  const json::value& packets = result.at("packets");
  const json::value& load = result.at("load");
  const json::value& lockstep = result.at("lockstep");
  Table totals("ll");
  totals.add({"packets", fmt::format("{} injected, {} delivered ({} marked), {} in flight",
                                     whole(packets, "injected"), whole(packets, "delivered"),
                                     whole(packets, "marked"), whole(packets, "in_flight"))});
  if (number(packets, "dropped") + number(packets, "trimmed") + number(packets, "retransmitted") >
      0) {
    totals.add(
        {"", fmt::format("{} dropped, {} trimmed, {} retransmitted", whole(packets, "dropped"),
                         whole(packets, "trimmed"), whole(packets, "retransmitted"))});
  }
  totals.add({"load", fmt::format("{:.4f} offered, {:.4f} accepted, of the senders' link rate",
                                  number(load, "offered"), number(load, "accepted"))});
  const json::array& flows = result.at("flows").as_array();
  const bool is_open_loop = flows.empty() && jobs_in(result).empty() && !has_memory_work(result);
  if (is_open_loop) {
    const json::value& window = result.at("scenario").at("measure");
    totals.add(
        {"measured", fmt::format("from {} to {}", text(window, "from"), text(window, "to"))});
  }
  if (is_open_loop && why.empty() && backlog_warning(result).empty() &&
      number(packets, "dropped") + number(packets, "trimmed") == 0 &&
      number(load, "accepted") < 0.98 * number(load, "offered")) {
    totals.add(
        {"",
         "the gap is packets under way, not saturation: start `measure` later, or lengthen it"});
  }
  if (number(lockstep, "cycles") > 0) {
    totals.add({"lockstep", fmt::format("{} device-cycles compared, {} mismatches",
                                        whole(lockstep, "cycles"), whole(lockstep, "mismatches"))});
  }
  const json::array& sizes = result.at("slowdown_by_size").as_array();
  return out + totals.text() + summarise_search(result) + summarise_jobs(jobs_in(result)) +
         flows_section(flows) + summarise_hosts(result) + latency_section(result, is_open_loop) +
         breakdown_section(result.at("latency_breakdown_ns")) +
         (sizes.size() > 1 ? section_of("slowdown by size", sizes) : "") +
         waits_section(result.at("ports").as_array()) +
         memory_section(result.at("switches").as_array()) +
         incidents_section(result.at("incidents").as_array()) +
         faults_section(result.if_contains("faults")) +
         energy_section(result.if_contains("energy"));
}

}  // namespace weft
