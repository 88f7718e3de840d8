// How time and memory grow with a fabric, and with a run.

#include <fmt/format.h>

#include "bench/parts.hpp"
#include "bench/sample.hpp"

namespace weft::test {
namespace {

Runner hops_runner(const std::string& scenario, const Settings& settings) {
  return weft_runner(scenario, "work.packet_hops", "simulated_ns", settings);
}

/// A row for each, with its cost of a hop over the first's.
Table cost_by_fabric(int repeats, const std::string& scenario,
                     const std::vector<std::pair<std::string, Settings>>& fabrics) {
  std::vector<Runner> runners;
  runners.reserve(fabrics.size());
  for (const auto& [name, settings] : fabrics) runners.push_back(hops_runner(scenario, settings));
  const Samples samples(repeats, runners);
  Table table("lrrrr");
  table.add({"fabric", "M packet-hops", "CPU s", "cost of a hop", "MiB"});
  for (int row = 0; row < std::ssize(fabrics); ++row) {
    const Sample sample = samples.typical(row);
    table.add({fabrics[row].first, fmt::format("{:.2f}", sample.work / 1e6),
               fmt::format("{:.2f}", sample.seconds), samples.spread([&](const auto& runs) {
                 return runs[0].speed() / runs[row].speed();
               }),
               fmt::format("{:.0f}", sample.peak_mib)});
  }
  return table;
}

}  // namespace

Table cost_by_hosts(int repeats) {
  return cost_by_fabric(repeats, kHtsimScenario,
                        {{"128 hosts", {"topology.radix=8"}},
                         {"1,024 hosts", {"topology.radix=16"}},
                         {"8,192 hosts", {"topology.radix=32"}}});
}

/// It runs once, since it is long.
Table cost_of_most_hosts(int /*repeats*/) {
  return cost_by_fabric(
      1, kHtsimScenario,
      {{"128 hosts", {"topology.radix=8"}}, {"101,306 hosts", {"topology.radix=74"}}});
}

Table cost_of_ub_mesh(int repeats) {
  return cost_by_fabric(repeats, "traffic: {pattern: permutation, flow_size: 128KiB}",
                        {{"ub-rack", {"preset=[ub-rack, ctp]"}},
                         {"ub-pod", {"preset=[ub-pod, ctp]"}},
                         {"ub-superpod", {"preset=[ub-superpod, ctp]"}},
                         {"ub-pod at cycle", {"preset=[ub-pod, ctp]", "fidelity=cycle"}}});
}

Table cost_by_length(int repeats) {
  struct Pair {
    const char* name;
    std::string scenario;
    const char* brief;
    const char* tenfold;
  };
  const std::vector<Pair> pairs{
      {"128 hosts at tlm", kHtsimScenario, "traffic.flow_size=4MB", "traffic.flow_size=40MB"},
      {"a saturated hotspot at cycle",
       kRig + "fidelity: cycle\ntraffic: {pattern: hotspot, load: 0.9}\nmeasure: {from: 0us}",
       "measure.to=2ms", "measure.to=20ms"},
      {"the ODCC rig at rtl", kRig + "fidelity: rtl\npreset: ant\ntraffic: {pattern: permutation}",
       "traffic.flow_size=300kB", "traffic.flow_size=3MB"}};
  Table table("lrrr");
  table.add({"run", "work", "time", "MiB"});
  for (const auto& [name, scenario, brief, tenfold] : pairs) {
    const Samples samples(repeats,
                          {hops_runner(scenario, {brief}), hops_runner(scenario, {tenfold})});
    table.add({name, fmt::format("{:.1f}", samples.typical(1).work / samples.typical(0).work),
               samples.spread([](const auto& runs) { return runs[1].seconds / runs[0].seconds; }),
               fmt::format("{:.1f} to {:.1f}", samples.typical(0).peak_mib,
                           samples.typical(1).peak_mib)});
  }
  return table;
}

Table cost_of_idling(int repeats) {
  const std::string scenario = kRig +
                               "preset: ant\ntraffic: {flows: [{from: H0, to: H4, size: 8kB}, "
                               "{from: H0, to: H4, size: 8kB}]}";
  Table table("lrrr");
  table.add({"fidelity", "ms, 1 ms apart", "ms, 1 s apart", "ratio"});
  for (const std::string& level : fidelity_names()) {
    const auto apart = [&](const std::string& gap) {
      return hops_runner(scenario, {"fidelity=" + level, "traffic.flows.1.start=" + gap});
    };
    const Samples samples(5 * repeats, {apart("1ms"), apart("1s")});
    table.add({level, fmt::format("{:.1f}", 1000 * samples.typical(0).seconds),
               fmt::format("{:.1f}", 1000 * samples.typical(1).seconds),
               samples.spread([](const auto& runs) { return runs[1].seconds / runs[0].seconds; })});
  }
  return table;
}

}  // namespace weft::test
