#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include "output/json_fields.hpp"
#include "output/table.hpp"
#include "report/summary.hpp"

namespace weft {
namespace {

std::string scaling_note(const JobRow& job) {
  if (!job.scaling_excess_ns) return {};
  return fmt::format(" (simulated at 1/{}; scaling back has added roughly {:.2f} us of latency)",
                     cell_text(job.scale), *job.scaling_excess_ns / 1000);
}

std::string accounts_section(const JobRow& job) {
  if (!job.time_ns || job.compute_ns == 0) return {};
  Table table("lrrr");
  table.add({"", "time (us)", "share (%)", "sent (B)"});
  const auto add = [&](const std::string& label, double ns, const std::string& sent) {
    table.add({label, fmt::format("{:.2f}", ns / 1000),
               fmt::format("{:.1f}", 100 * ns / *job.time_ns), sent});
  };
  add("computing", *job.compute_ns, "");
  for (auto sent = job.sent_bytes.begin(); const auto& [activity, ns] : job.exposed_ns) {
    const double bytes = sent++->second;
    if (*ns + bytes > 0) add("exposed " + activity, *ns, cell_text(bytes));
  }
  add("done early", *job.idle_ns, "");
  return "\nthe mean rank\n" + table.text();
}

}  // namespace

std::string summarise_jobs(const std::vector<JobRow>& jobs) {
  std::string out;
  for (const JobRow& job : jobs) {
    out += '\n' + printable(fmt::format(
                      "job {}: {} on {} hosts, {}{}", job.name, job.kind, job.ranks,
                      job.time_ns ? fmt::format("{:.2f} us", *job.time_ns / 1000) : "unfinished",
                      scaling_note(job)));
    const std::string results = section_of("", job.results);
    out += (results.empty() ? "\n" : results) + accounts_section(job);
    if (job.timeline)
      out += section_of("its collectives, as simulated", json_of(job.algorithms).as_array());
  }
  return out;
}

std::string summarise_search(const SearchSummary& search, const boost::json::value& topology) {
  const auto& [estimate_ns, steps] = search;
  Table found("ll");
  for (const boost::json::value& rings : topology.at("rings").as_array()) {
    found.add(
        {"rings", fmt::format("of {} hosts {} apart, with strides {}", cell_text(rings.at("size")),
                              cell_text(rings.at("spacing")), serialize(rings.at("strides")))});
  }
  found.add({"matched", fmt::format("{} links", topology.at("links").as_array().size())});
  found.add(
      {"estimate", cell_text(estimate_ns) + (steps.empty() ? " ns of communication" : " ns")});
  return "\nTopoOpt's fabric\n" + found.text() +
         section_of("its search", json_of(steps).as_array());
}

}  // namespace weft
