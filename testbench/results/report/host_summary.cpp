#include <fmt/format.h>

#include <span>

#include "output/json_fields.hpp"
#include "output/table.hpp"
#include "report/summary.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostRowsShown = 20;

/// The first rows of a list, in the given columns. A column is a JSON pointer and a heading.
using Columns = std::vector<std::pair<const char*, const char*>>;
std::string section_for(const auto& all, const char* key, const Columns& columns) {
  json::array rows;
  for (const auto& each : std::span(all.data(), std::min(all.size(), kMostRowsShown))) {
    const json::value row = json_of(each);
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

std::string summarise_hosts(const RunResult& result) {
  return section_for(result.operations, "operations",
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
         section_for(result.unified_memory, "unified_memory",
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
         section_for(result.hosts, "hosts",
                     {{"/name", "name"},
                      {"/to_host_utilisation", "link to host (share)"},
                      {"/to_device_utilisation", "to device"},
                      {"/memory_utilisation", "memory"},
                      {"/max_send_buffer_bytes", "most to send (B)"},
                      {"/max_receive_buffer_bytes", "most received (B)"}});
}

}  // namespace weft
