// Runs seeded random work in lockstep until enough busy device-cycles have been compared.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <systemc>

#include "constrained_random/device_run.hpp"
#include "output/json_text.hpp"
#include "report/result_json.hpp"
#include "support/random_scenario.hpp"
#include "support/runs.hpp"
#include "system/forked_jobs.hpp"
#include "system/output_file.hpp"
#include "verilated/rtl_model.hpp"

namespace weft::test {
namespace {

constexpr int kBatch = 20;

struct Tally {
  int runs = 0;
  double busy = 0;
  int failures = 0;
};

/// "BUSY_CYCLES FAILURE", a NUL, and coverage.
std::string report_of(double busy, const std::string& failure, const CodeCoverage& coverage) {
  return fmt::format("{} {}", busy, failure) + '\0' + coverage.counts();
}

std::string run_fabric(std::uint64_t seed, const CosimOptions& options) {
  const std::string yaml = random_scenario(seed, Sizes::many);
  CodeCoverage coverage;
  const Result result{to_json(
      simulate(plan_of(yaml, {"fidelity=lockstep"}), {.cosim = options, .coverage = &coverage}))};
  const std::string failure = result.text("/failure");
  return report_of(result["lockstep.busy_cycles"], failure.empty() ? "" : failure + '\n' + yaml,
                   coverage);
}

std::string run_one_random_test(const std::string& device, std::uint64_t seed,
                                const CosimOptions& options) {
  RtlDesign design = random_test_design(device);
  design.counting = options.counting;
  CodeCoverage coverage;
  const auto rtl = std::make_shared<RtlModel>(options.builder->library(design), device, Seed(seed));
  const bool counts = options.counting != Counting::nothing;
  if (counts) rtl->count_coverage(options.builder->sources());
  const DeviceRunOutcome outcome = run_random_test(device, seed, rtl);
  if (counts) rtl->add_coverage_to(coverage);
  return report_of(static_cast<double>(outcome.busy_cycles), outcome.failure, coverage);
}

Tally run_until(const std::string& kind, double wanted, std::uint64_t first_seed, int jobs,
                const CosimOptions& options, CodeCoverage& coverage) {
  Tally tally;
  for (; tally.busy < wanted && tally.failures == 0; tally.runs += kBatch) {
    const std::uint64_t seed = first_seed + tally.runs;
    run_forked(
        kBatch, jobs,
        [&](int job) {
          return kind == "fabrics" ? run_fabric(seed + job, options)
                                   : run_one_random_test(kind, seed + job, options);
        },
        [&](int job, const JobOutcome& outcome) {
          const std::string text =
              outcome.succeeded ? outcome.text : report_of(0, outcome.text, {});
          const std::size_t from = text.find(' ') + 1;
          const std::string failure = text.substr(from, text.find('\0') - from);
          tally.busy += std::stod(text);
          coverage.add(text.substr(text.find('\0') + 1));
          if (failure.empty()) return;
          ++tally.failures;
          fmt::print("{}, seed {}: {}\n", kind, seed + job, failure);
        });
  }
  return tally;
}

int campaign(int argc, char** argv) {
  double wanted = 0;
  std::uint64_t first_seed = 1;
  int jobs = core_count();
  std::vector<std::string> kinds{"switch", "shared_switch", "multicast_switch",
                                 "router", "nic",           "fabrics"};
  std::string coverage_file;
  bool counts_toggles = false;
  CLI::App app("Random work in lockstep");
  app.add_option("cycles", wanted, "Busy device-cycles, shared equally among the kinds")
      ->required();
  app.add_option("--seed", first_seed, "The first");
  app.add_option("--jobs", jobs)->check(CLI::PositiveNumber);
  app.add_option("--only", kinds, "Constrained-random tests of one device, or random fabrics")
      ->check(CLI::IsMember(std::vector(kinds)));
  app.add_option("--coverage", coverage_file, "Write line coverage here, for lcov");
  app.add_flag("--toggles", counts_toggles, "And toggle coverage");
  CLI11_PARSE(app, argc, argv);

  CosimOptions options = on_rtl({});
  if (!coverage_file.empty())
    options.counting = counts_toggles ? Counting::lines_and_toggles : Counting::lines;
  CodeCoverage coverage;
  int failures = 0;
  for (const std::string& kind : kinds) {
    const Tally tally = run_until(kind, wanted / static_cast<double>(kinds.size()), first_seed,
                                  jobs, options, coverage);
    fmt::print("{}: {} runs, {:.0f} busy device-cycles, {} failures\n", kind, tally.runs,
               tally.busy, tally.failures);
    static_cast<void>(std::fflush(stdout));
    failures += tally.failures;
  }
  if (!coverage_file.empty()) {
    write_whole(coverage_file, coverage.lcov());
    fmt::print("{} of {} lines, {} of {} toggles\n", coverage.lines().hit, coverage.lines().all,
               coverage.toggles().hit, coverage.toggles().all);
  }
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) { return weft::test::campaign(argc, argv); }
