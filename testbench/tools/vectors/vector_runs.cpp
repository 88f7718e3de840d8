#include "vectors/vector_runs.hpp"

#include <algorithm>

#include "inspect/inspection.hpp"
#include "report/result_json.hpp"
#include "report/status_text.hpp"
#include "simulate/simulate.hpp"

namespace weft {
namespace {

void add_runs(VectorRuns& planned, const Variant& variant, const std::string& fidelity,
              bool shortened, Overrides overrides) {
  if (!variant.fidelities.empty() && !fidelity.empty() &&
      std::ranges::count(variant.fidelities, fidelity) == 0) {
    return;
  }
  Node document = planned.vector->scenario_of(variant, shortened);
  overrides.fidelity = fidelity;
  overrides.apply_to(document);

  const int short_seeds = fidelity == "lockstep" ? 1 : variant.shortened_seeds;
  for (int step = 0; step < (shortened ? short_seeds : variant.seeds); ++step) {
    advance_seed(document, step == 0 ? 0 : 1);
    planned.runs.push_back({&variant, fidelity, shortened, document, {}});
  }
}

}  // namespace

VectorRuns plan_runs(const Vector& vector, const Overrides& overrides) {
  VectorRuns planned{&vector, vector.fidelities, {}};
  if (!overrides.fidelity.empty() || planned.fidelities.empty())
    planned.fidelities = {overrides.fidelity};
  for (const Variant& variant : vector.variants) {
    for (const std::string& fidelity : planned.fidelities)
      add_runs(planned, variant, fidelity, false, overrides);
    if (!vector.shortened || !overrides.fidelity.empty() || !variant.simulates()) continue;
    for (const char* fidelity : {"tlm", "lockstep"})
      add_runs(planned, variant, fidelity, true, overrides);
    if (variant.shortened_seeds > 1) add_runs(planned, variant, "cycle", true, overrides);
  }
  return planned;
}

VariantResult carry_out(const PlannedRun& run, const std::filesystem::path& rtl) try {
  const Purpose purpose = run.variant->purpose;
  const Plan plan = resolve(run.document, std::min(purpose, Purpose::inspection));
  if (purpose == Purpose::run) {
    const RunResult result = simulate(plan, {on_rtl(rtl)});
    return {outcome_of(result.status), explain_status(result), to_json(result)};
  }
  std::optional<Plan> failing;
  if (purpose == Purpose::fault_survey) failing = resolve(run.document, purpose);
  return {Outcome::complete, "", inspect(plan, {.each_fault = failing ? &*failing : nullptr})};
} catch (const InputError& error) {
  if (run.variant->refusal.empty()) throw;
  return {Outcome::refused, error.what()};
}

}  // namespace weft
