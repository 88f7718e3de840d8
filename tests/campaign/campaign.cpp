// Runs seeded random scenarios in lockstep until enough busy device-cycles have been compared.
// Usage: weft_campaign BUSY_CYCLES [FIRST_SEED]

#include <fmt/core.h>

#include <systemc>

#include "report/json_text.hpp"
#include "support/random_scenario.hpp"
#include "support/runs.hpp"
#include "system/forked_jobs.hpp"

namespace weft::test {
namespace {

constexpr int kBatch = 50;

int campaign(double wanted, std::uint64_t first_seed) {
  double busy = 0;
  int runs = 0;
  int failures = 0;
  for (; busy < wanted && failures == 0; runs += kBatch) {
    const auto yaml = [&](int job) {
      return random_scenario(first_seed + runs + job, Sizes::many);
    };
    run_forked(
        kBatch, core_count(),
        [&](int job) {
          return to_json_text(simulate(scenario_of(yaml(job), {"fidelity=lockstep"})));
        },
        [&](int job, const JobOutcome& outcome) {
          const Result result{outcome.succeeded ? parse_json(outcome.text) : nullptr};
          const std::string failure = outcome.succeeded ? result.text("/failure") : outcome.text;
          if (outcome.succeeded) busy += result["lockstep.busy_cycles"];
          if (failure.empty()) return;
          ++failures;
          fmt::print("# {}\n{}\n", failure, yaml(job));
        });
  }
  fmt::print("{} scenarios, {:.0f} busy device-cycles in lockstep, {} failures\n", runs, busy,
             failures);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) {
  if (argc < 2) {
    fmt::print(stderr, "usage: weft_campaign BUSY_CYCLES [FIRST_SEED]\n");
    return 2;
  }
  return weft::test::campaign(std::stod(argv[1]), argc > 2 ? std::stoull(argv[2]) : 1);
}
