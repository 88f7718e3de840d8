#include "verify/verification.hpp"

#include <re2/re2.h>

#include "output/json_text.hpp"
#include "processes/messages.hpp"
#include "result/status.hpp"
#include "system/forked_jobs.hpp"
#include "verify/shrink.hpp"

namespace weft {
namespace {

namespace json = boost::json;

/// Shrinking may simulate so many times the failing case's cycles, and at least so many.
constexpr Cycle kShrinkingEffort = 300;
constexpr Cycle kLeastShrinkingCycles = 300'000;
/// What it costs to start one.
constexpr Cycle kCyclesForATry = 100;

std::string pack_case(const CaseOutcome& outcome) {
  return pack(outcome.failure, outcome.cycles, outcome.checked, outcome.corners,
              outcome.coverage.counts());
}

/// Each case has a process of its own, so that a design which crashes fails only that case.
CaseOutcome unpack_case(const JobOutcome& job) {
  if (!job.succeeded) return {.failure = "the simulation ends: " + job.text};
  CaseOutcome outcome;
  std::string counts;
  unpack(job.text, outcome.failure, outcome.cycles, outcome.checked, outcome.corners, counts);
  outcome.coverage.add(counts);
  return outcome;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

FailedCase case_of(std::uint64_t seed, const Stimuli& stimuli, const CaseOutcome& outcome) {
  return {seed, std::ranges::count(stimuli, Stimulus::Kind::packet, &Stimulus::kind),
          outcome.cycles, FailureReport::of(outcome.failure)};
}

/// A failure's words, without its numbers and details. A user's own assertion has nothing else by
/// which to tell it from another.
std::string kind_of(const std::string& failure) {
  std::string words = first_line(failure).substr(0, failure.find(';'));
  RE2::GlobalReplace(&words, "0x[0-9a-f]+|[0-9]+", "");
  return words;
}

CaseOutcome try_case(const Bench& bench, std::uint64_t seed, const Stimuli& stimuli,
                     const CosimOptions& options) {
  return unpack_case(run_forked([&] {
    const CaseOutcome outcome = bench.run(seed, stimuli, options);
    return pack_case({outcome.failure, outcome.cycles});
  }));
}

FailedCase shrink_case(const Bench& bench, CaseOutcome outcome, Verification& verification) {
  Cycle budget = std::max(kShrinkingEffort * outcome.cycles, kLeastShrinkingCycles);
  verification.stimuli =
      shrink(verification.stimuli, bench.constraints(), [&](const Stimuli& trial) {
        if (budget <= 0) return false;
        const CaseOutcome tried = try_case(bench, verification.seed, trial, bench.options());
        budget -= std::max(tried.cycles, kCyclesForATry);
        if (kind_of(tried.failure) != kind_of(outcome.failure)) return false;
        outcome = tried;
        return true;
      });
  FailedCase shrunk = case_of(verification.seed, verification.stimuli, outcome);
  CosimOptions from_zeros = bench.options();
  from_zeros.starts_from_zeros = true;
  shrunk.passes_from_zeros =
      try_case(bench, verification.seed, verification.stimuli, from_zeros).failure.empty();
  shrunk.directed.emplace();
  for (const Stimulus& stimulus : verification.stimuli)
    shrunk.directed->push_back(to_yaml(stimulus, bench.constraints()));
  return shrunk;
}

CheckRow check_of(const Bench& bench, const std::string& what, const std::string& failure) {
  return {.vector = bench.name(),
          .what = what,
          .fidelity = bench.is_lockstep() ? "lockstep" : "rtl",
          .measured = json::value(failure.empty() ? "no failure" : first_line(failure)),
          .expected = "no failure",
          .basis = bench.is_lockstep() ? "model" : "scoreboard",
          .passed = failure.empty()};
}

std::vector<CornerRow> corner_rows(const Corners& corners) {
  std::vector<CornerRow> rows;
  for (const Corners::Corner& corner : corners.all())
    rows.push_back(
        {corner.name, corner.hits, static_cast<int>(corner.bins_hit.size()), corner.bins});
  return rows;
}

}  // namespace

Verification verify(const Bench& bench, int jobs, const std::function<void(int)>& progress) {
  Verification verification{.design = bench.name(),
                            .compare = bench.is_lockstep() ? "lockstep" : "scoreboard",
                            .cases = bench.cases(),
                            .scenario = to_json(bench.settings()).as_object(),
                            .seed = bench.first_seed()};
  std::vector<CaseOutcome> outcomes(bench.cases());
  int done = 0;
  run_forked(
      bench.cases(), jobs,
      [&](int number) {
        const std::uint64_t seed = bench.first_seed() + number;
        return pack_case(bench.run(seed, bench.stimuli_of(seed), bench.options()));
      },
      [&](int number, const JobOutcome& job) {
        outcomes[number] = unpack_case(job);
        verification.coverage.add(std::exchange(outcomes[number].coverage, {}).counts());
        if (progress) progress(++done);
      });

  CaseOutcome total;
  std::vector<CheckRow>& checks = verification.checks;
  for (const CaseOutcome& outcome : outcomes) {
    checks.push_back(check_of(bench, "seed " + std::to_string(bench.first_seed() + checks.size()),
                              outcome.failure));
    total.cycles += outcome.cycles;
    total.checked += outcome.checked;
    for (const Corners::Corner& corner : outcome.corners.all()) total.corners.add(corner);
  }
  const auto has_failed = [](const CaseOutcome& outcome) { return !outcome.failure.empty(); };
  const auto first = std::ranges::find_if(outcomes, has_failed);
  const bool is_idle = total.checked == 0 && first == outcomes.end();
  if (is_idle)
    checks.push_back(check_of(bench, "all cases", "nothing came through, so nothing was checked"));

  if (!is_idle && first == outcomes.end()) verification.status = Status::complete;
  verification.failed_cases = std::ranges::count_if(outcomes, has_failed);
  verification.cycles = total.cycles;
  verification.checked = total.checked;
  verification.corners = corner_rows(total.corners);
  if (first != outcomes.end()) verification.seed += first - outcomes.begin();
  verification.stimuli = bench.stimuli_of(verification.seed);
  if (first != outcomes.end()) {
    verification.first_failure = case_of(verification.seed, verification.stimuli, *first);
    verification.shrunk = shrink_case(bench, *first, verification);
  }
  return verification;
}

}  // namespace weft
