#include "accuracy/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "study/statistics.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

constexpr int kLeastSeeds = 3;

Result finished_run(const LoadedScenario& scenario, const char* fidelity, int seed) {
  Result result =
      run(scenario.yaml, {fmt::format("fidelity={}", fidelity), fmt::format("seed={}", seed)});
  if (result.status() != "complete" && result.status() != "saturated") {
    throw std::runtime_error(fmt::format("at {}, seed {} ends {} {}", fidelity, seed,
                                         result.status(), result.text("/failure")));
  }
  return result;
}

}  // namespace

double Comparison::worst() const {
  double most = 0;
  for (std::size_t index = 0; index < kMeasures.size(); ++index)
    most = std::max(most, std::abs(errors[index]) / kMeasures[index].band);
  return most;
}

Comparison compare_fidelities(const LoadedScenario& scenario, int most_seeds) {
  std::array<std::vector<double>, kMeasures.size()> references;
  std::array<std::vector<double>, kMeasures.size()> differences;
  Comparison found;
  while (!found.is_settled && found.seeds < most_seeds) {
    const Result cycle = finished_run(scenario, "cycle", ++found.seeds);
    const Result tlm = finished_run(scenario, "tlm", found.seeds);
    found.is_settled = found.seeds >= kLeastSeeds;
    for (std::size_t index = 0; const Measure& measure : kMeasures) {
      const char* expression = scenario.has_flows ? measure.of_flows : measure.of_open_loop;
      references[index].push_back(cycle[expression]);
      differences[index].push_back(tlm[expression] - cycle[expression]);
      found.holds_for_each_seed &=
          std::abs(differences[index].back()) <= measure.band * references[index].back();
      const double reference = estimate(references[index]).mean;
      const Estimate difference = estimate(differences[index]);
      found.errors[index] = difference.mean / reference;
      found.margins[index] = difference.margin.value_or(0) / reference;
      found.is_settled &= found.margins[index++] <= measure.band / 2;
    }
  }
  return found;
}

}  // namespace weft::test
