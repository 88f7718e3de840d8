// The mutation campaign of docs/verification.md.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>
#include <systemc>

#include "input/node.hpp"
#include "mutation/hunt.hpp"
#include "system/forked_jobs.hpp"
#include "topology/topology.hpp"

namespace weft::test {
namespace {

struct Options {
  std::vector<std::string> devices{"switch", "router", "nic"};
  std::vector<int> only;
  int mutants = 140;
  int seed = 2;  // the draw that harmless.yaml is about
  int random_tests = 2000;
  int runs = 400;
  int jobs = core_count();
};

struct Tally {
  int drawn = 0;
  int argued = 0;
  int by_lockstep = 0;
  int by_checkers = 0;

  void print(const std::string& name) const {
    const int counted = drawn - argued;
    const auto share = [&](int caught) { return 100.0 * caught / std::max(counted, 1); };
    fmt::print(
        "{}: {} drawn, {} argued to change nothing; of the other {}, lockstep "
        "catches {} ({:.1f}%), and the checkers and the scoreboard alone {} ({:.1f}%)\n",
        name, drawn, argued, counted, by_lockstep, share(by_lockstep), by_checkers,
        share(by_checkers));
  }
};

/// By the mutant's name.
std::map<std::string, std::string> read_arguments(const std::string& device) {
  std::map<std::string, std::string> arguments;
  const Node file =
      load_yaml(std::filesystem::path(WEFT_SOURCE_DIR) / "tests/mutation/harmless.yaml");
  if (const Node* own = file.find(device)) {
    for (const Node& argument : own->children) arguments[argument.key] = argument.text;
  }
  return arguments;
}

void try_device(const std::string& device, const Options& options, std::array<Tally*, 2> tallies) {
  const Mutants mutants(device, options.mutants, options.seed);
  const std::vector<int> all =
      options.only.empty() ? span_of(1, static_cast<int>(mutants.all().size())) : options.only;
  const auto by_checkers = hunt(checker_trials(device, mutants, options.runs), all, options.jobs);
  // The checkers are on in lockstep too.
  std::vector<int> left = all;
  std::erase_if(left, [&](int number) { return by_checkers.contains(number); });
  auto by_lockstep =
      hunt(lockstep_trials(device, mutants, options.random_tests), left, options.jobs);
  by_lockstep.insert(by_checkers.begin(), by_checkers.end());

  const auto arguments = read_arguments(device);
  for (const int number : all) {
    const std::string& name = mutants.all().at(number - 1).name;
    const bool is_argued = arguments.contains(name);
    if (is_argued && by_lockstep.contains(number))
      throw std::runtime_error(
          fmt::format("the argument for {} is wrong: {}", name, by_lockstep[number]));
    const std::string fate = is_argued                      ? "argued harmless"
                             : by_checkers.contains(number) ? "checkers, " + by_checkers.at(number)
                             : by_lockstep.contains(number) ? "lockstep, " + by_lockstep[number]
                                                            : "SURVIVES";
    fmt::print("{} {} {}: {}\n", device, number, name, fate);
    for (Tally* tally : tallies) {
      *tally = {tally->drawn + 1, tally->argued + (is_argued ? 1 : 0),
                tally->by_lockstep + static_cast<int>(by_lockstep.count(number)),
                tally->by_checkers + static_cast<int>(by_checkers.count(number))};
    }
  }
}

int campaign(int argc, char** argv) {
  Options options;
  CLI::App app("Plants random faults in the RTL, and counts those that are caught");
  app.add_option("--device", options.devices)->check(CLI::IsMember(std::vector(options.devices)));
  app.add_option("--mutants", options.mutants, "For each device")->check(CLI::Range(1, 10'000));
  app.add_option("--only", options.only, "The numbers of some of them")->check(CLI::PositiveNumber);
  app.add_option("--seed", options.seed, "Of the draw");
  app.add_option("--random-tests", options.random_tests, "The most for each mutant, in lockstep");
  app.add_option("--runs", options.runs, "And the most with no model");
  app.add_option("--jobs", options.jobs)->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  Tally all;
  for (const std::string& device : options.devices) {
    Tally own;
    try_device(device, options, {&own, &all});
    own.print(device);
    static_cast<void>(std::fflush(stdout));
  }
  all.print("all");
  return 0;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) { return weft::test::campaign(argc, argv); }
