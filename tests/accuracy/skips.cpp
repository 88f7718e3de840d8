// How far fast-forward is from the whole run; see docs/fast-forward.md.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>
#include <cmath>
#include <systemc>

#include "accuracy/long_scenario.hpp"
#include "output/table.hpp"
#include "processes/messages.hpp"
#include "support/runs.hpp"
#include "system/forked_jobs.hpp"
#include "system/progress_bar.hpp"

namespace weft::test {
namespace {

constexpr double kAim = 0.02;

struct Outcome {
  double error = NAN;
  double skipped = 0;
  double chaos = NAN;  // of a miss: how far the whole run moves if its links are nudged
};

/// Of the job that is furthest off.
double error_of(const Result& result, const Result& whole) {
  double worst = 0;
  for (int job = 0; job < whole["count(jobs.*.time_ns)"]; ++job) {
    const std::string time = fmt::format("jobs.{}.time_ns", job);
    const double error = result[time] / whole[time] - 1;
    if (std::isnan(error) || std::abs(error) > std::abs(worst)) worst = error;
  }
  return worst;
}

/// 1% more cable, and 0.2% more or less rate.
std::array<std::string, 3> nudges_of(const LinkSpec& link) {
  const auto rate = [&](int per_mille) {
    return fmt::format("link.rate={}bps", link.rate.bits_per_second() / 1000 * per_mille);
  };
  return {fmt::format("link.delay={}ps", link.delay.count() * 101 / 100), rate(1002), rate(998)};
}

Outcome compare(const LongScenario& scenario) {
  const Result whole = run(scenario.yaml);
  const Result quick = run(scenario.yaml, {"fast_forward=true"});
  Outcome outcome{error_of(quick, whole), quick["fast_forward.skipped_share"]};
  if (std::abs(outcome.error) <= kAim) return outcome;
  for (const std::string& nudge : nudges_of(plan_of(scenario.yaml).topology.links().back().spec)) {
    const double moved = error_of(run(scenario.yaml, {nudge}), whole);
    if (std::isnan(outcome.chaos) || std::abs(moved) > std::abs(outcome.chaos))
      outcome.chaos = moved;
  }
  return outcome;
}

int compare_skips(int argc, char** argv) {
  int first = 1;
  int count = 30;
  int megabytes = 8000;
  int jobs = core_count();
  bool prints = false;
  CLI::App app("Sets fast-forward beside the whole run, on seeded collectives and steps");
  app.add_option("--first", first, "The number of the first scenario")->check(CLI::PositiveNumber);
  app.add_option("--scenarios", count)->check(CLI::Range(1, 1'000'000));
  app.add_option("--megabytes", megabytes, "About what each sends")
      ->check(CLI::Range(64, 1'000'000));
  app.add_option("--jobs", jobs)->check(CLI::PositiveNumber);
  app.add_flag("--print", prints, "Only print the first scenario, for weft run");
  CLI11_PARSE(app, argc, argv);
  if (prints) {
    fmt::print("{}", long_scenario(first, megabytes).yaml);
    return 0;
  }

  std::vector<Outcome> outcomes(count);
  ProgressBar bar;
  double done = 0;
  run_forked(
      count, jobs, [&](int job) { return pack(compare(long_scenario(first + job, megabytes))); },
      [&](int job, const JobOutcome& outcome) {
        if (outcome.succeeded)
          unpack(outcome.text, outcomes[job]);
        else
          fmt::print(stderr, "scenario {} fails: {}\n", first + job, outcome.text);
        bar.show(++done / count, "");
      });

  Table table("rlllrrr");
  table.add({"scenario", "stack", "work", "with", "skipped (%)", "error (%)", "whole, nudged (%)"});
  int within = 0;
  for (int number = first; const auto& [error, skipped, chaos] : outcomes) {
    const LongScenario scenario = long_scenario(number, megabytes);
    table.add({std::to_string(number++), scenario.stack, scenario.work, scenario.twist,
               fmt::format("{:.1f}", 100 * skipped), fmt::format("{:+.2f}", 100 * error),
               std::isnan(chaos) ? "" : fmt::format("{:+.2f}", 100 * chaos)});
    within += std::abs(error) <= kAim ? 1 : 0;
  }
  fmt::print("{}\n{} of {} are within {}%\n", table.text(), within, count, 100 * kAim);
  return within == count ? 0 : 1;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) { return weft::test::compare_skips(argc, argv); }
