#include "mutation/trials.hpp"

#include <fmt/format.h>

#include "constrained_random/device_run.hpp"
#include "fabric/device_cores.hpp"
#include "output/json_text.hpp"
#include "support/random_scenario.hpp"
#include "support/runs.hpp"
#include "system/forked_jobs.hpp"
#include "verify/bench.hpp"

namespace weft::test {
namespace {

/// More would cost time, and add little.
constexpr int kMostMutantsInAFabric = 2;

/// A router is sized with a retry buffer even if no link of it retries.
RtlDesign without_retry(RtlDesign design) {
  if (design.parameters.contains("RetryBeats")) design.parameters["RetryBeats"] = 1;
  return design;
}

CosimOptions supplying(const Mutants& mutants, Selection selection) {
  return {
      .fit = Fit::exact,
      .supply = [&mutants, selection](const RtlDesign& needed, const std::string& name, Seed seed) {
        if (!covers(mutants.design(), without_retry(needed)))
          throw std::logic_error("the mutants are too small for " + describe(needed));
        return mutants.power_on(selection, name, seed);
      }};
}

std::string bench_scenario(const std::string& device, int number) {
  const auto turn = [&](std::initializer_list<const char*> options, int every = 1) {
    return options.begin()[number / every % options.size()];
  };
  const std::string text =
      fmt::format("packet: {{payload: {}}}\n", turn({"100B", "430B", "3000B"}));
  if (device == "nic") {
    return text +
           fmt::format(
               "topology: {{kind: custom, hosts: [H0, H1], links: [{{between: [H0, H1]}}, "
               "{{between: [H0, H1]}}]}}\n"
               "nic: {{recovery: {}, spray: {}, bitmap: 256, part: 8, latency: {}}}\nverify: "
               "{{packets: 16}}",
               turn({"selective", "go-back-n", "dcp", "none"}),
               turn({"oblivious", "none", "ant", "reps", "mixed"}), turn({"0ns", "7ns"}, 4));
  }
  return text +
         fmt::format(
             "topology: {{kind: custom, hosts: [H0, H1, H2, H3], {}: [X], links: [{{between: [H0, "
             "X]}}, {{between: [H1, X]}}, {{between: [H2, X]}}, {{between: [H3, X]}}]}}\n"
             "{}: {{virtual_lanes: {}, buffer: 16KiB, queueing: {}, allocator: {}, iterations: 2, "
             "scheduling: {}, forwarding: {}, latency: {}{}}}\nverify: {{packets: 100}}",
             device == "switch" ? "switches" : "routers", device, turn({"4", "4", "2", "3", "1"}),
             turn({"voq", "fifo"}), turn({"islip", "pim"}, 2),
             turn({"round-robin", "strict", "weighted"}, 4),
             turn({"cut-through", "store-and-forward"}, 7), turn({"5ns", "21ns"}, 3),
             device == "router" ? ", flits_per_cycle: 4" : "");
}

Trial bench_trial(const std::string& device, const Mutants& mutants, int number) {
  const auto bench = std::make_shared<Bench>(
      parse_yaml(bench_scenario(device, number), Location::of("bench")), supplying(mutants, {}));
  return {
      fmt::format("bench case {}", number), [bench, &mutants, number](Selection selection) {
        return bench->run(number, bench->stimuli_of(number), supplying(mutants, selection)).failure;
      }};
}

/// Nothing if none of its devices fits the mutants.
std::optional<Trial> fabric_trial(const Mutants& mutants, int seed) {
  const std::string yaml = random_scenario(seed, Sizes::few);
  const Plan plain = plan_of(yaml);
  const bool retries = std::ranges::any_of(plain.topology.links(),
                                           [](const auto& link) { return link.spec.retries; });
  std::vector<std::string> names;
  for (int device = 0; device < std::ssize(plain.fidelities); ++device) {
    const RtlDesign needed = design_of(plain, {device, kMainNetwork}, Fit::exact);
    if (covers(mutants.design(), retries ? needed : without_retry(needed)))
      names.push_back(plain.topology.device(device).name);
  }
  if (names.empty()) return std::nullopt;
  const Result expected = run(yaml, {"fidelity=cycle"});
  // A mutant that is only slower is not at fault here, unless it is a great deal slower.
  Settings settings{"fidelity={default: cycle}",
                    fmt::format("stop={:.0f}ns", 4 * expected["simulated_ns"] + 20'000)};
  if (expected.status() != "complete" && expected.status() != "saturated") return std::nullopt;
  for (int count = 0; count < kMostMutantsInAFabric; ++count)
    settings.push_back(
        fmt::format("fidelity.{}=rtl", names[(seed % 2 * seed + count) % names.size()]));
  return Trial{fmt::format("fabric {}", seed), [&mutants, yaml, settings](Selection selection) {
                 const Result result = run(yaml, settings, {supplying(mutants, selection)});
                 const bool is_stuck =
                     result.status() == "incomplete" || result.status() == "deadlocked";
                 return is_stuck ? "the run ends " + result.status() : result.text("/failure");
               }};
}

}  // namespace

std::vector<Trial> lockstep_trials(const std::string& device, const Mutants& mutants, int count) {
  std::vector<Trial> trials;
  for (int seed = 1; seed <= count; ++seed) {
    trials.push_back(
        {fmt::format("random test {}", seed), [device, &mutants, seed](Selection selection) {
           return run_random_test(device, seed, mutants.power_on(selection, device, Seed(seed)))
               .failure;
         }});
  }
  return trials;
}

std::vector<Trial> checker_trials(const std::string& device, const Mutants& mutants, int count) {
  std::vector<Trial> trials;
  for (int seed = 1; std::ssize(trials) < count; ++seed) {
    if (trials.size() % 4 == 0)
      trials.push_back(bench_trial(device, mutants, static_cast<int>(trials.size()) / 4));
    if (auto trial = fabric_trial(mutants, seed)) trials.push_back(std::move(*trial));
  }
  return trials;
}

}  // namespace weft::test
