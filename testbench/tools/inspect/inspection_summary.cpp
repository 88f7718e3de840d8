#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "inspect/inspection.hpp"
#include "output/json_fields.hpp"
#include "output/table.hpp"
#include "report/status_text.hpp"
#include "report/summary.hpp"

namespace weft {
namespace {

namespace json = boost::json;

std::string figure(const json::value& row, const char* key) {
  return row.as_object().contains(key) ? fmt::format("{:.0f}", row.at(key).to_number<double>())
                                       : "";
}

std::string parts_section(const json::value& inspection) {
  Table table("lrrrr");
  table.add({"part", "count", "ports", "SerDes lanes",
             fmt::format("cost ({})", inspection.at("cost_unit").as_string().c_str())});
  for (const auto& [group, suffix] : {std::pair{"devices", ""}, {"media", " links"}}) {
    for (const auto& [name, row] : inspection.at(group).as_object()) {
      if (row.at("count").to_number<double>() == 0 || name == "chip") continue;
      table.add({fmt::format("{}{}", std::string(name), suffix), figure(row, "count"),
                 figure(row, "ports"), figure(row, "serdes_lanes"), figure(row, "cost")});
    }
  }
  table.add({"in all", "", "", "", figure(inspection, "cost")});
  return table.text();
}

std::string survey_section(const json::value& survey) {
  std::string out = fmt::format("of {} single link faults, {} give a cycle and {} cut hosts off\n",
                                figure(survey, "faults"), figure(survey, "with_cycle"),
                                figure(survey, "with_hosts_cut_off"));
  if (const json::value* cycle = survey.as_object().if_contains("cycle")) {
    out += fmt::format("without {}, each of these buffers can wait for the next:{}\n",
                       printable(std::string(survey.at("first_link").as_string())),
                       list_buffers(from_json<std::vector<BufferRow>>(*cycle)));
  }
  return out;
}

std::string search_section(const json::object& inspection) {
  const json::value* search = inspection.if_contains("topoopt");
  if (search == nullptr) return {};
  return summarise_search(from_json<SearchSummary>(*search),
                          inspection.at("scenario").at("topology"));
}

}  // namespace

std::string summarise_inspection(const json::object& inspection) {
  const json::value all(inspection);
  Table shape("ll");
  shape.add(
      {"hops", fmt::format("{:.3f} on average, {} at most", all.at("mean_hops").to_number<double>(),
                           figure(all, "max_hops"))});
  shape.add(
      {"bisection", figure(all, "bisection_gbps") + " Gb/s each way, the least of the cuts tried"});
  if (all.at("unreachable_pairs").to_number<double>() > 0)
    shape.add({"no route", figure(all, "unreachable_pairs") + " pairs of hosts"});

  std::string out =
      fmt::format("{} hosts, {} switches, {} routers, {} links between those\n{}\n{}\n",
                  figure(all, "hosts"), figure(all, "switches"), figure(all, "routers"),
                  figure(all, "links"), shape.text(), parts_section(all));
  const json::value* cycle = inspection.if_contains("cycle");
  out += cycle == nullptr
             ? "free of deadlock: no cycle of buffers can form\n"
             : fmt::format("it can deadlock: each of these buffers can wait for the next:{}\n",
                           list_buffers(from_json<std::vector<BufferRow>>(*cycle)));
  if (const json::value* survey = inspection.if_contains("each_fault"))
    out += survey_section(*survey);
  return out + search_section(inspection);
}

}  // namespace weft
