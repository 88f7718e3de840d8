#include "vectors/plan.hpp"

#include <algorithm>

#include "inspect/inspection.hpp"
#include "report/simulation.hpp"

namespace weft {
namespace {

void add_runs(Plan& plan, const Variant& variant, const std::string& fidelity, bool shortened,
              Overrides overrides) {
  if (!variant.fidelities.empty() && !fidelity.empty() &&
      std::ranges::count(variant.fidelities, fidelity) == 0) {
    return;
  }
  Node document = plan.vector->scenario_of(variant, shortened);
  overrides.fidelity = fidelity;
  overrides.apply_to(document);

  const int short_seeds = fidelity == "tlm" ? variant.shortened_seeds : 1;
  for (int step = 0; step < (shortened ? short_seeds : variant.seeds); ++step) {
    advance_seed(document, step == 0 ? 0 : 1);
    plan.runs.push_back({&variant, fidelity, shortened, document, {}});
  }
}

}  // namespace

Plan plan_runs(const Vector& vector, const Overrides& overrides) {
  Plan plan{&vector, vector.fidelities, {}};
  if (!overrides.fidelity.empty() || plan.fidelities.empty())
    plan.fidelities = {overrides.fidelity};
  for (const Variant& variant : vector.variants) {
    for (const std::string& fidelity : plan.fidelities)
      add_runs(plan, variant, fidelity, false, overrides);
    if (!vector.shortened || !overrides.fidelity.empty() || !variant.simulates()) continue;
    for (const char* fidelity : {"tlm", "lockstep"})
      add_runs(plan, variant, fidelity, true, overrides);
  }
  return plan;
}

boost::json::object carry_out(const PlannedRun& run, const std::filesystem::path& rtl) try {
  const Purpose purpose = run.variant->purpose;
  const Scenario scenario = read_scenario(run.document, std::min(purpose, Purpose::inspection));
  if (purpose == Purpose::run) return simulate(scenario, {on_rtl(rtl)});
  std::optional<Scenario> failing;
  if (purpose == Purpose::fault_survey) failing = read_scenario(run.document, purpose);
  boost::json::object inspection = inspect(scenario, {.each_fault = failing ? &*failing : nullptr});
  inspection["status"] = "complete";
  return inspection;
} catch (const InputError& error) {
  if (run.variant->refusal.empty()) throw;
  return {{"status", "refused"}, {"error", error.what()}};
}

}  // namespace weft
