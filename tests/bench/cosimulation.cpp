// A run at `rtl` beside a bare loop that gives the same models the same inputs.

#include <fmt/format.h>

#include <ctime>
#include <deque>

#include "bench/parts.hpp"
#include "bench/sample.hpp"
#include "report/result_json.hpp"
#include "verilated/rtl_model.hpp"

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
};

struct Recording {
  std::deque<Tape> tapes;
  std::vector<std::size_t> turns;  // the tape of each tick
};

Recording record(const Plan& plan, CosimOptions options) {
  Recording made;
  options.supply = [&](const RtlDesign& design, const std::string& name, Seed seed) {
    const std::size_t index = made.tapes.size();
    Tape& tape = made.tapes.emplace_back(Tape{options.builder->library(design), seed});
    auto model = std::make_unique<RtlModel>(tape.library, name, seed);
    model->before_tick = [&made, &tape, index, &recorded = *model](Cycle /*now*/) {
      made.turns.push_back(index);
      tape.inputs.push_back(recorded.save_inputs());
      tape.last_counters = counters_of(recorded);
    };
    return model;
  };
  simulate(plan, {options});
  return made;
}

void play(const Recording& recording) {
  std::deque<RtlModel> models;
  for (const Tape& tape : recording.tapes) models.emplace_back(tape.library, "bare", tape.seed);
  std::vector<std::size_t> ticks(models.size());
  for (const std::size_t index : recording.turns) {
    const Tape& tape = recording.tapes[index];
    RtlModel& model = models[index];
    const std::size_t tick = ticks[index]++;
    if (tick + 1 == tape.inputs.size() && counters_of(model) != tape.last_counters)
      throw std::runtime_error("the bare loop does other work than the run");
    model.restore_inputs(tape.inputs[tick]);
    model.tick();
  }
}

Sample run_bare(const Plan& plan, const CosimOptions& options) {
  const Recording recording = record(plan, options);
  const double began = cpu_seconds();
  play(recording);
  return {static_cast<double>(recording.turns.size()), cpu_seconds() - began};
}

Sample run_whole(const Plan& plan, const CosimOptions& options) {
  const double began = cpu_seconds();
  const Result result{to_json(simulate(plan, {options}))};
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
  Table table("lrrrrr");
  table.add({"workload", "ticks", "CPU s", "ratio", "with --exact-rtl", "gain of --exact-rtl"});
  for (const auto& [name, yaml] : workloads) {
    const Plan plan = plan_of(yaml, {"fidelity=rtl"});
    const CosimOptions usual = on_rtl({});
    const CosimOptions exact{.builder = usual.builder, .fit = Fit::exact};
    // Bare loops go first, since their recordings build the models.
    const Samples samples(
        repeats, {[&] { return run_bare(plan, usual); }, [&] { return run_whole(plan, usual); },
                  [&] { return run_bare(plan, exact); }, [&] { return run_whole(plan, exact); }});
    const auto ratio = [&](int above, int below) {
      return samples.spread(
          [=](const auto& runs) { return runs[above].seconds / runs[below].seconds; });
    };
    table.add(
        {name, fmt::format("{:.0f}", samples.typical(0).work),
         fmt::format("{:.2f} / {:.2f}", samples.typical(1).seconds, samples.typical(0).seconds),
         ratio(1, 0), ratio(3, 2), ratio(1, 3)});
  }
  return table;
}

}  // namespace weft::test
