// A run at `rtl` beside a bare loop that gives the same models the same inputs.

#include <fmt/core.h>

#include <ctime>
#include <deque>

#include "bench/parts.hpp"
#include "bench/sample.hpp"
#include "cosim/rtl_model.hpp"

namespace weft::test {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<std::byte> counters_of(const RtlModel& model) {
  const std::span<std::byte> bytes = model.pin("counters_o").bytes();
  return {bytes.begin(), bytes.end()};
}

/// All that one device is given in a run.
struct Tape {
  std::filesystem::path library;
  Seed seed;
  std::vector<std::vector<std::byte>> inputs;
  std::vector<std::byte> last_counters;  // before its last tick

  void play() const {
    RtlModel model(library, "bare", seed);
    for (const std::vector<std::byte>& tick : inputs) {
      if (&tick == &inputs.back() && counters_of(model) != last_counters)
        throw std::runtime_error("the bare loop does other work than the run");
      model.restore_inputs(tick);
      model.tick();
    }
  }
};

/// One device after another, which is the kindest order to the cache.
Sample run_bare(const Scenario& scenario, CosimOptions options) {
  std::deque<Tape> tapes;
  options.supply = [&](const RtlDesign& design, const std::string& name, Seed seed) {
    Tape& tape = tapes.emplace_back(Tape{options.builder->library(design), seed});
    auto model = std::make_unique<RtlModel>(tape.library, name, seed);
    model->before_tick = [&tape, &recorded = *model](Cycle /*now*/) {
      tape.inputs.push_back(recorded.save_inputs());
      tape.last_counters = counters_of(recorded);
    };
    return model;
  };
  simulate(scenario, {options});
  Sample sample{.seconds = -cpu_seconds()};
  for (const Tape& tape : tapes) {
    tape.play();
    sample.work += static_cast<double>(tape.inputs.size());
  }
  sample.seconds += cpu_seconds();
  return sample;
}

Sample run_whole(const Scenario& scenario, const CosimOptions& options) {
  const double began = cpu_seconds();
  const Result result{simulate(scenario, {options})};
  if (result.status() != "complete") throw std::runtime_error("the run is " + result.status());
  return {.seconds = cpu_seconds() - began};
}

}  // namespace

Table cosimulation_overhead(int repeats) {
  const std::vector<std::pair<const char*, std::string>> workloads{
      {"the ODCC rig, ant, 500 kB flows",
       kRig + "preset: ant\ntraffic: {pattern: permutation, flow_size: 500kB}"},
      {"8 ports, 128 B packets",
       "topology: {kind: star, hosts: 8}\nlink: {rate: 400Gbps}\n"
       "traffic: {pattern: uniform, load: 0.7, size: 128B}\nmeasure: {from: 5us, to: 60us}"},
      {"a 2x2 mesh of routers",
       "topology: {kind: full-mesh, dimensions: [2, 2]}\n"
       "traffic: {pattern: all-to-all, flow_size: 500kB}"}};
  Table table("lrrr");
  table.add({"workload", "ticks", "CPU s", "ratio"});
  for (const auto& [name, yaml] : workloads) {
    const Scenario scenario = scenario_of(yaml, {"fidelity=rtl"});
    const CosimOptions options = on_rtl({});
    // The first run of all may have to build the models.
    const Samples samples(repeats, {[&] { return run_bare(scenario, options); },
                                    [&] { return run_whole(scenario, options); }});
    table.add(
        {name, fmt::format("{:.0f}", samples.typical(0).work),
         fmt::format("{:.2f} / {:.2f}", samples.typical(1).seconds, samples.typical(0).seconds),
         samples.spread([](const auto& runs) { return runs[1].seconds / runs[0].seconds; })});
  }
  return table;
}

}  // namespace weft::test
