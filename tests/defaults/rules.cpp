#include "defaults/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/runs.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft::test {
namespace {

constexpr double kMostSpread = 1.25;
constexpr double kMostCost = 1.25;
constexpr double kMostError = 0.05;

double finish_of(const Result& result, const Plan& plan) {
  if (result.status() != "complete") throw std::runtime_error("a run ends " + result.status());
  return result[plan.traffic.flows.empty() ? "max(jobs.*.finish_ns)" : "max(flows.*.finish_ns)"];
}

/// Flows are equal if the fabric cannot tell them apart: all those of a star, and in an incast
/// those from one leaf, unless hashes may put some of them on one path and not others.
std::map<int, std::vector<std::size_t>> equal_flows(const DrawnScenario& drawn, const Plan& plan) {
  const bool is_star = drawn.fabric == "star";
  const bool sprays = !Sprayers::get(plan.nic_spec().spray).keeps_order();
  const auto leaf_of = [&](int host) { return plan.topology.device(host).ports[0].device; };
  std::map<int, std::vector<std::size_t>> groups;
  for (std::size_t index = 0; const Flow& flow : plan.traffic.flows) {
    const bool is_local = leaf_of(flow.from) == leaf_of(flow.to);
    if (is_star || (drawn.traffic == "incast" && (sprays || is_local)))
      groups[leaf_of(flow.from)].push_back(index);
    ++index;
  }
  return groups;
}

double worst_spread(const DrawnScenario& drawn, const Plan& plan, const Result& result) {
  double worst = 1;
  for (const auto& [leaf, flows] : equal_flows(drawn, plan)) {
    std::vector<double> times;
    for (const std::size_t flow : flows)
      times.push_back(result[fmt::format("flows.{}.finish_ns", flow)]);
    worst = std::max(worst, std::ranges::max(times) / std::ranges::min(times));
  }
  return worst;
}

Settings doubled_buffers(const Plan& plan) {
  Settings settings;
  if (plan.switch_spec().shares_memory())
    settings.push_back(
        fmt::format("switch.shared_buffer={}B",
                    std::min<std::int64_t>(2 * plan.switch_spec().shared_bytes, 1 << 30)));
  else if (plan.topology.has(Role::switch_))
    settings.push_back(fmt::format("switch.buffer={}B", 2 * plan.switch_spec().buffer_bytes));
  if (plan.topology.has(Role::router))
    settings.push_back(fmt::format("router.buffer={}B", 2 * plan.router_spec().buffer_bytes));
  return settings;
}

}  // namespace

Judgement judge(const DrawnScenario& drawn, bool with_cycle) {
  Judgement found;
  const Plan plan = plan_of(drawn.yaml());
  for (const std::string& warning : plan.warnings)
    found.breaches.push_back({"no warning", warning});
  const Result result = run(drawn.yaml());
  found.drops = result.incidents("drop") > 0;
  if (found.drops) return found;

  const double needless = result["packets.retransmitted"] - result["packets.trimmed"];
  if (needless > 0) found.breaches.push_back({"no needless resend", fmt::format("{}", needless)});
  if (const double spread = worst_spread(drawn, plan, result); spread > kMostSpread)
    found.breaches.push_back({"equal flows", fmt::format("{:.2f} times", spread)});

  const double finish = finish_of(result, plan);
  const auto over_usual = [&](const std::string& yaml, const Settings& settings) {
    return finish_of(run(yaml, settings), plan) / finish;
  };
  const auto limit_cost = [&](const char* rule, double cost) {
    if (cost > kMostCost) found.breaches.push_back({rule, fmt::format("{:.2f} times", cost)});
  };
  limit_cost("faster links", over_usual(drawn.yaml(2), {}));
  limit_cost("a larger buffer", over_usual(drawn.yaml(), doubled_buffers(plan)));
  limit_cost("more cable", over_usual(drawn.yaml(1, 1.01), {}));
  const double error = with_cycle ? 1 / over_usual(drawn.yaml(), {"fidelity=cycle"}) - 1 : 0;
  if (std::abs(error) > kMostError)
    found.breaches.push_back({"tlm beside cycle", fmt::format("{:+.1f}%", 100 * error)});
  return found;
}

}  // namespace weft::test
