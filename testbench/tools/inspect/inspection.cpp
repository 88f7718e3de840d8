#include "inspect/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>

#include "inspect/bill.hpp"
#include "inspect/deadlock_verdict.hpp"
#include "inspect/metrics.hpp"
#include "inspect/picture.hpp"
#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "simulate/make_result.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr int kInspectionFormat = 1;

json::object rows_of(const std::vector<Bill::Row>& rows, bool has_ports) {
  json::object all;
  for (const Bill::Row& row : rows) {
    json::object& one = all[row.name].emplace_object();
    one["count"] = row.count;
    if (has_ports) one["ports"] = row.ports;
    one["serdes_lanes"] = row.serdes_lanes;
    one["cost"] = row.cost;
  }
  return all;
}

json::object survey_of(const Topology& topology, const FaultSurvey& survey) {
  json::object row{{"faults", survey.faults},
                   {"with_cycle", survey.with_cycle},
                   {"with_hosts_cut_off", survey.with_hosts_cut_off}};
  if (survey.first_link) {
    row["first_link"] = topology.link_name(*survey.first_link);
    row["cycle"] = json_of(buffer_rows(topology, survey.first_cycle));
  }
  return row;
}

}  // namespace

json::object inspect(const Plan& plan, const InspectionOptions& options) {
  const Topology& topology = plan.topology;
  if (options.each_fault != nullptr && topology.hosts() > kMostSurveyedHosts) {
    throw InputError(
        topology.device(0).where,
        fmt::format("the topology has {} hosts, and each fault can be tried on at most {}",
                    topology.hosts(), kMostSurveyedHosts));
  }
  std::optional<Picture> picture;
  if (!options.picture.empty()) picture.emplace(options.picture);
  const Bill bill = make_bill(plan, options.prices);
  const Hops hops = count_hops(plan);
  const std::vector<BufferId> cycle = dependency_cycle(plan);
  if (picture) picture->draw(topology, cycle);

  const auto count = [&](Role role) {
    return std::ranges::count(topology.devices(), role, &Topology::Device::role);
  };
  const std::int64_t workers = topology.workers();
  json::object result{
      {"format", kInspectionFormat},
      {"hosts", workers},
      {"switches", count(Role::switch_)},
      {"routers", count(Role::router)},
      {"links", std::ranges::count_if(
                    topology.links(),
                    [&](const Topology::Link& link) { return topology.joins_switches(link); })},
      {"mean_hops",
       hops.pairs > 0 ? static_cast<double>(hops.total) / static_cast<double>(hops.pairs) : 0.0},
      {"max_hops", hops.most},
      {"unreachable_pairs", workers * (workers - 1) - hops.pairs},
      {"bisection_gbps", bisection_bandwidth(topology) / 1e9},
      {"devices", rows_of(bill.devices, true)},
      {"media", rows_of(bill.links, false)},
      {"cost", bill.cost()},
      {"cost_unit", bill.unit},
      {"deadlock_free", cycle.empty()}};
  if (!cycle.empty()) result["cycle"] = json_of(buffer_rows(topology, cycle));
  if (options.each_fault != nullptr)
    result["each_fault"] = survey_of(topology, survey_link_faults(*options.each_fault));
  if (plan.topoopt) result["topoopt"] = json_of(search_summary(*plan.topoopt));
  result["scenario"] = to_json(plan.settings);
  return result;
}

}  // namespace weft
