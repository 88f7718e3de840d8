// What it costs to work in several processes, in wall time.

#include <fmt/format.h>

#include "bench/parts.hpp"
#include "bench/sample.hpp"
#include "system/forked_jobs.hpp"

namespace weft::test {
namespace {

Runner copies_of(int copies, const std::vector<std::string>& words) {
  return [=] {
    return Sample{.seconds = wall_seconds([&] {
                    run_forked(
                        copies, copies, [&](int /*copy*/) { return must_succeed(weft(words)).err; },
                        [](int /*copy*/, const JobOutcome& outcome) {
                          if (!outcome.succeeded) throw std::runtime_error(outcome.text);
                        });
                  })};
  };
}

}  // namespace

Table gain_of_processes(int repeats) {
  struct Workload {
    const char* name;
    std::string scenario;
    const char* setting;
  };
  const std::vector<Workload> workloads{
      {"1,024 hosts at tlm", kHtsimScenario, "topology.radix=16"},
      {"the ODCC rig at rtl", kRig + "preset: ant\ntraffic: {pattern: permutation, flow_size: 2MB}",
       "fidelity=rtl"}};
  const auto of_two_runs = [](const auto& runs) { return 2 * runs[0].seconds / runs[1].seconds; };
  const auto of_two_processes = [](const auto& runs) { return runs[0].seconds / runs[2].seconds; };
  const ScratchFolder folder;
  Table table("lrrrrr");
  table.add(
      {"workload", "s, alone", "gain of two runs", "gain of two ranks", "share", "share above 1"});
  for (const auto& [name, scenario, setting] : workloads) {
    const std::string file = folder.write("ranks.yaml", scenario);
    const std::vector<std::string> alone{"run", file, "--set", setting};
    const Samples samples(repeats, {copies_of(1, alone), copies_of(2, alone),
                                    copies_of(1, {"run", file, "--set", setting, "--jobs", "2"})});
    table.add({name, fmt::format("{:.2f}", samples.typical(0).seconds), samples.spread(of_two_runs),
               samples.spread(of_two_processes), samples.spread([&](const auto& runs) {
                 return of_two_processes(runs) / of_two_runs(runs);
               }),
               samples.spread([&](const auto& runs) {
                 return (of_two_processes(runs) - 1) / (of_two_runs(runs) - 1);
               })});
  }
  return table;
}

Table sweep_overhead(int repeats) {
  const ScratchFolder folder;
  Table table("lrr");
  table.add({"flows", "ms a run", "ms more"});
  for (const char* size : {"1MB", "10MB"}) {
    const auto file = folder.write(
        "sweep.yaml",
        fmt::format("{}nic: {{spray: oblivious}}\ntraffic: {{pattern: permutation, flow_size: {}}}",
                    kRig, size));
    // With 1,000 points, the seconds of all are the milliseconds of one.
    const Samples samples(
        repeats, {[&] {
          ProgramResult run;
          const double wall = wall_seconds([&] {
            run = must_succeed(
                weft({"sweep", file, "--vary", "seed=1..10", "--vary", "link.delay=10ns..1us:10ns",
                      "--jobs", "1", "--csv", "t.csv", "--json", "t.json"},
                     ScratchFolder().path()));
          });
          return Sample{.seconds = wall,
                        .outcome = last_number_in(run.err, R"(simulating took ([\d.]+))")};
        }});
    table.add({size, fmt::format("{:.1f}", samples.typical(0).outcome),
               samples.spread([](const auto& runs) { return runs[0].seconds - runs[0].outcome; })});
  }
  return table;
}

}  // namespace weft::test
