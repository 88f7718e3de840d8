#include "report/host_result.hpp"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "output/json_text.hpp"
#include "output/table.hpp"
#include "report/latency_result.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostRowsShown = 20;
constexpr std::array kWorkKeys{"operations", "unified_memory"};

class Rows {
 public:
  Rows(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending)
      : scenario_(scenario), snapshot_(snapshot), ending_(ending) {}

  json::object of(const OperationStream& stream, const HostProgress::Operations& progress) const {
    json::object row{{"name", stream.name},
                     {"kind", verb_names()[static_cast<int>(stream.verb)]},
                     {"from", name_of(stream.from.host)},
                     {"to", names_of(stream.to)},
                     {"bytes", stream.bytes},
                     {"count", stream.count},
                     {"completed", progress.done},
                     {"failed", progress.failed}};
    add_times(stream.start, static_cast<double>(stream.count) * stream.bytes, progress, row);
    if (scenario_.measure)
      row["window_goodput_gbps"] =
          gbps(static_cast<double>(progress.bytes_in_span), ending_.measured);
    row["latency_ns"] = statistics_of(progress.latency);
    return row;
  }

  json::object of(const UnifiedRun& run, const HostProgress::Paging& progress) const {
    json::object row{{"name", run.name},
                     {"policy", run.policy},
                     {"host", name_of(run.host)},
                     {"home", names_of(run.homes)},
                     {"pages", run.pages},
                     {"accesses", run.accesses},
                     {"completed", progress.done},
                     {"faults", progress.faults},
                     {"fault_batches", progress.fault_batches},
                     {"pages_in", progress.pages_in},
                     {"evictions", progress.evictions},
                     {"pages_out", progress.pages_out}};
    add_times(run.start, static_cast<double>(run.accesses) * run.access, progress, row);
    return row;
  }

  json::object of(int host, const HostProgress::Usage& usage) const {
    const auto share = [&](Time busy) {
      return significant(in_ns(busy) / in_ns(std::max({ending_.lasted(), busy, Time{1}})));
    };
    return {{"name", name_of(host)},
            {"to_host_utilisation", share(usage.to_host)},
            {"to_device_utilisation", share(usage.to_device)},
            {"memory_utilisation", share(usage.memory)},
            {"max_send_buffer_bytes", usage.most_to_send},
            {"max_receive_buffer_bytes", usage.most_received}};
  }

 private:
  const std::string& name_of(int host) const { return scenario_.topology.device(host).name; }
  std::string names_of(const auto& ends) const {
    const std::string& first = name_of(ends.front().host);
    return ends.size() == 1 ? first : fmt::format("{} and {} more", first, ends.size() - 1);
  }

  void add_times(Time start, double bytes, const HostProgress::Work& work,
                 json::object& row) const {
    const auto if_finished = [&](Time time) {
      return work.has_finished ? json::value(in_ns(time)) : json::value();
    };
    row["start_ns"] = in_ns(start);
    row["finish_ns"] = if_finished(work.finish);
    row["time_ns"] = if_finished(work.finish - start);
    row["goodput_gbps"] = gbps(bytes, work.has_finished ? work.finish - start : Time{});
    if (!work.has_finished)
      row["unfinished"] = ending_.why_unfinished(snapshot_.seen.hosts.has_given_up(), true);
  }

  const Scenario& scenario_;
  const Snapshot& snapshot_;
  const Ending& ending_;
};

/// The first rows of a list, in the given columns. A column is a JSON pointer and a heading.
using Columns = std::vector<std::pair<const char*, const char*>>;
std::string section_for(const json::object& result, const char* key, const Columns& columns) {
  if (!result.contains(key)) return {};
  const json::array& all = result.at(key).as_array();
  json::array rows;
  for (const json::value& row : std::span(all.data(), std::min(all.size(), kMostRowsShown))) {
    json::object& shown = rows.emplace_back(json::object()).get_object();
    for (const auto& [pointer, heading] : columns) shown[heading] = row.at_pointer(pointer);
  }
  return section_of(all.size() == rows.size()
                        ? key
                        : fmt::format("{}: the first {} of {} (--json has them all)", key,
                                      rows.size(), all.size()),
                    rows);
}

}  // namespace

void add_hosts(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending,
               json::object& result) {
  const Rows rows(scenario, snapshot, ending);
  const HostProgress& seen = snapshot.seen.hosts;
  const auto add = [&](const char* key, json::object row) {
    result.emplace(key, json::array()).first->value().as_array().push_back(std::move(row));
  };
  for (const auto& [number, progress] : seen.operations)
    add("operations", rows.of(scenario.traffic.memory.operations[number], progress));
  for (const auto& [number, progress] : seen.paging)
    add("unified_memory", rows.of(scenario.traffic.memory.unified[number], progress));
  for (const auto& [host, usage] : seen.usage) {
    if (usage.to_host + usage.to_device > Time{}) add("hosts", rows.of(host, usage));
  }
}

bool has_memory_work(const json::object& result) {
  return std::ranges::any_of(kWorkKeys, [&](const char* key) { return result.contains(key); });
}

std::string summarise_hosts(const json::object& result) {
  return section_for(result, "operations",
                     {{"/name", "name"},
                      {"/kind", "kind"},
                      {"/from", "from"},
                      {"/to", "to"},
                      {"/bytes", "size (B)"},
                      {"/completed", "done"},
                      {"/time_ns", "time (ns)"},
                      {"/goodput_gbps", "goodput (Gb/s)"},
                      {"/latency_ns/mean", "mean latency (ns)"},
                      {"/latency_ns/p99", "p99 (ns)"}}) +
         section_for(result, "unified_memory",
                     {{"/name", "name"},
                      {"/policy", "policy"},
                      {"/home", "home"},
                      {"/completed", "accesses"},
                      {"/time_ns", "time (ns)"},
                      {"/goodput_gbps", "goodput (Gb/s)"},
                      {"/faults", "faults"},
                      {"/pages_in", "pages in"},
                      {"/evictions", "evicted"},
                      {"/pages_out", "written home"}}) +
         section_for(result, "hosts",
                     {{"/name", "name"},
                      {"/to_host_utilisation", "link to host (share)"},
                      {"/to_device_utilisation", "to device"},
                      {"/memory_utilisation", "memory"},
                      {"/max_send_buffer_bytes", "most to send (B)"},
                      {"/max_receive_buffer_bytes", "most received (B)"}});
}

std::vector<std::string> unfinished_memory_work(const json::object& result) {
  std::vector<std::string> reasons;
  for (const char* key : kWorkKeys) {
    if (!result.contains(key)) continue;
    for (const json::value& row : result.at(key).as_array()) {
      if (!row.at("finish_ns").is_null()) continue;
      if (reasons.size() == kMostRowsShown) {
        reasons.emplace_back("...");
        return reasons;
      }
      reasons.push_back(printable(fmt::format("{} is unfinished ({})", cell_text(row.at("name")),
                                              cell_text(row.at("unfinished")))));
    }
  }
  return reasons;
}

}  // namespace weft
