#include "report/search_result.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "output/json_text.hpp"
#include "output/table.hpp"

namespace weft {

namespace json = boost::json;

void add_search(const Scenario& scenario, json::object& result) {
  if (!scenario.topoopt) return;
  json::array turns;
  for (const auto& [start, changes_plan, plan, seconds] : scenario.topoopt->turns) {
    turns.push_back({{"start", start},
                     {"new", changes_plan ? "plan" : "fabric"},
                     {"tp", plan.tp},
                     {"sp", plan.sp},
                     {"ep", plan.ep},
                     {"pp", plan.pp},
                     {"dp", plan.dp},
                     {"estimate_ns", seconds * 1e9}});
  }
  result["topoopt"] =
      significant({{"estimate_ns", scenario.topoopt->seconds * 1e9}, {"turns", std::move(turns)}});
}

std::string summarise_search(const json::object& result) {
  const json::value* search = result.if_contains("topoopt");
  if (search == nullptr) return {};
  const json::value& topology = result.at("scenario").at("topology");
  Table found("ll");
  for (const json::value& rings : topology.at("rings").as_array()) {
    found.add({"rings",
               fmt::format("of {} hosts {} apart, with strides {}", cell_text(rings.at("size")),
                           cell_text(rings.at("spacing")), json::serialize(rings.at("strides")))});
  }
  found.add({"matched", fmt::format("{} links", topology.at("links").as_array().size())});
  found.add(
      {"estimate", cell_text(search->at("estimate_ns")) +
                       (search->at("turns").as_array().empty() ? " ns of communication" : " ns")});
  return "\nTopoOpt's fabric\n" + found.text() +
         section_of("its search", search->at("turns").as_array());
}

}  // namespace weft
