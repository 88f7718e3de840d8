// `tlm` beside htsim, on the same permutations with the same transport.

#include <fmt/format.h>

#include <algorithm>

#include "bench/parts.hpp"
#include "bench/sample.hpp"

namespace weft::test {

const char* const kHtsimScenario = R"(
preset: uec
topology: {kind: fat-tree, radix: 8}
link: {rate: 100Gbps, delay: 1us}
packet: {payload: 4086B, overhead: 64B}
switch: {forwarding: store-and-forward, latency: 5ns, queueing: output, buffer: 4MiB,
         control_buffer: 356900B, control_weight: strict, queue_limit: 178450B,
         ecn: {min: 37350B, max: 145250B}}
nic: {spray: mixed, ack_every: 4}
traffic: {pattern: permutation, flow_size: 2MB}
)";

namespace {

/// The same fabric and flows, with Weft's own switch and transport.
const char* const kPresetScenario = R"(
preset: uec
topology: {kind: fat-tree, radix: 8}
link: {rate: 100Gbps, delay: 1us}
traffic: {pattern: permutation, flow_size: 2MB}
)";

Sample run_htsim(const std::string& program, const Settings& settings) {
  const Plan plan = plan_of(kHtsimScenario, settings);
  const std::vector<Flow>& flows = plan.traffic.flows;
  std::string matrix =
      fmt::format("Nodes {}\nConnections {}\n", plan.topology.hosts(), flows.size());
  for (int id = 0; const Flow& flow : flows)
    matrix += fmt::format("{}->{} id {} start 0 size {}\n", flow.from, flow.to, ++id, flow.bytes);

  const ScratchFolder folder;
  const ProgramResult run = must_succeed(run_program(
      {program, "-tm", folder.write("flows.cm", matrix), "-linkspeed", "100000", "-end", "10000"},
      folder.path()));
  const std::vector<double> finishes = numbers_in(run.out, R"(finished at ([\d.]+))");
  if (finishes.size() != flows.size()) throw std::runtime_error("htsim leaves flows unfinished");
  return {0, run.cpu_seconds, run.peak_mib, std::ranges::max(finishes)};
}

}  // namespace

Table against_htsim(const std::string& program, int repeats) {
  Table table("rlrrrrr");
  table.add({"hosts", "settings", "M packet-hops", "CPU s", "ratio", "last finish, us", "MiB"});
  for (const int radix : {8, 16}) {
    const Settings settings{fmt::format("topology.radix={}", radix)};
    const auto ours = [&](const char* scenario) {
      return weft_runner(scenario, "work.packet_hops", "simulated_ns / 1000", settings);
    };
    const Samples samples(repeats, {[&] { return run_htsim(program, settings); },
                                    ours(kHtsimScenario), ours(kPresetScenario)});
    const Sample they = samples.typical(0);
    for (const int runner : {1, 2}) {
      const Sample we = samples.typical(runner);
      table.add(
          {std::to_string(radix * radix * radix / 4), runner == 1 ? "htsim's" : "uec",
           fmt::format("{:.2f}", we.work / 1e6),
           fmt::format("{:.2f} / {:.2f}", we.seconds, they.seconds),
           samples.spread([&](const auto& runs) { return runs[0].seconds / runs[runner].seconds; }),
           fmt::format("{:.1f} / {:.1f}", we.outcome, they.outcome),
           fmt::format("{:.0f} / {:.0f}", we.peak_mib, they.peak_mib)});
    }
  }
  return table;
}

}  // namespace weft::test
