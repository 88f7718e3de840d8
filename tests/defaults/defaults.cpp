// Whether default settings give sound answers, on seeded scenarios; see docs/accuracy.md.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <map>
#include <systemc>

#include "defaults/rules.hpp"
#include "output/table.hpp"
#include "processes/messages.hpp"
#include "system/forked_jobs.hpp"
#include "system/progress_bar.hpp"

namespace weft::test {
namespace {

std::map<int, Judgement> judge_all(int first, int count, int jobs, bool with_cycle) {
  std::map<int, Judgement> found;
  ProgressBar bar;
  run_forked(
      count, jobs, [&](int job) { return pack(judge(drawn_scenario(first + job), with_cycle)); },
      [&](int job, const JobOutcome& outcome) {
        Judgement& judgement = found[first + job];
        outcome.succeeded ? unpack(outcome.text, judgement)
                          : judgement.breaches.push_back({"it runs", outcome.text});
        bar.show(static_cast<double>(found.size()) / count, "");
      });
  return found;
}

void print_judgements(const std::map<int, Judgement>& found) {
  Table table("rlllrrll");
  table.add({"scenario", "stack", "fabric", "traffic", "Gb/s", "ns", "rule", "by"});
  std::map<std::string, int> by_rule;
  int dropping = 0;
  int breaking = 0;
  for (const auto& [number, judgement] : found) {
    const DrawnScenario drawn = drawn_scenario(number);
    dropping += judgement.drops ? 1 : 0;
    breaking += judgement.breaches.empty() ? 0 : 1;
    for (const auto& [rule, detail] : judgement.breaches) {
      ++by_rule[rule];
      table.add({std::to_string(number), drawn.stack, drawn.fabric, drawn.traffic,
                 std::to_string(drawn.gbps), fmt::format("{}", drawn.delay_ns), rule, detail});
    }
  }
  fmt::print("{}\n", table.text());
  for (const auto& [rule, count] : by_rule) fmt::print("{}: {}\n", rule, count);
  fmt::print("Of {} scenarios, {} drop a packet and {} ({:.2f}%) break a rule.\n", found.size(),
             dropping, breaking, 100.0 * breaking / static_cast<double>(found.size()));
}

int campaign(int argc, char** argv) {
  int first = 1;
  int count = 5000;
  int jobs = core_count();
  bool prints = false;
  bool only_tlm = false;
  CLI::App app("Holds seeded scenarios on default settings to rules that any sound one keeps");
  app.add_option("--first", first, "The number of the first scenario");
  app.add_option("--scenarios", count)->check(CLI::Range(1, 1'000'000));
  app.add_option("--jobs", jobs)->check(CLI::PositiveNumber);
  app.add_flag("--only-tlm", only_tlm, "Leave out the comparison with cycle, which takes longest");
  app.add_flag("--print", prints, "Only print the first scenario, for weft run");
  CLI11_PARSE(app, argc, argv);
  prints ? fmt::print("{}", drawn_scenario(first).yaml())
         : print_judgements(judge_all(first, count, jobs, !only_tlm));
  return 0;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) { return weft::test::campaign(argc, argv); }
