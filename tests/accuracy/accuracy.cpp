// How far `tlm` is from `cycle` under load; see docs/accuracy.md.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <map>
#include <systemc>

#include "accuracy/comparison.hpp"
#include "output/table.hpp"
#include "processes/messages.hpp"
#include "system/forked_jobs.hpp"
#include "system/progress_bar.hpp"

namespace weft::test {
namespace {

struct Row {
  int number;
  LoadedScenario scenario;
  Comparison found;
};

/// Names and removes those that fail, so that one does not cost the whole campaign.
void compare_all(std::vector<Row>& rows, int most_seeds, int jobs) {
  ProgressBar bar;
  double done = 0;
  run_forked(
      static_cast<int>(rows.size()), jobs,
      [&](int job) { return pack(compare_fidelities(rows[job].scenario, most_seeds)); },
      [&](int job, const JobOutcome& outcome) {
        if (outcome.succeeded)
          unpack(outcome.text, rows[job].found);
        else
          fmt::print(stderr, "scenario {} fails: {}\n", rows[job].number, outcome.text);
        bar.show(++done / static_cast<double>(rows.size()), "");
      });
  std::erase_if(rows, [](const Row& row) { return row.found.seeds == 0; });
}

std::vector<std::string> with_measures(std::vector<std::string> cells, const auto& cell) {
  for (std::size_t index = 0; index < kMeasures.size(); ++index) cells.push_back(cell(index));
  return cells;
}

std::string name_of_measure(std::size_t index) { return kMeasures[index].name; }

std::vector<std::string> summary_of(const std::string& name, const std::vector<Comparison>& group) {
  const auto count = [&](auto is_counted) {
    return std::to_string(std::ranges::count_if(group, is_counted));
  };
  return with_measures(
      {name, std::to_string(group.size()), count([](const auto& one) { return one.worst() <= 1; }),
       count(&Comparison::holds_for_each_seed), count(&Comparison::is_settled)},
      [&](std::size_t index) {
        std::vector<double> sizes;
        sizes.reserve(group.size());
        for (const Comparison& one : group) sizes.push_back(100 * std::abs(one.errors[index]));
        std::ranges::sort(sizes);
        return fmt::format("{:.2f} / {:.1f} / {:.1f}", sizes[sizes.size() / 2],
                           sizes[(95 * sizes.size() - 1) / 100], sizes.back());
      });
}

void print_groups(const std::vector<Row>& rows) {
  std::map<std::string, std::vector<Comparison>> groups;
  for (const auto& [number, scenario, found] : rows) {
    for (const std::string& name :
         {std::string("all"), "fabric " + scenario.fabric, "stack " + scenario.stack,
          "traffic " + scenario.traffic, "links " + scenario.links,
          std::string(scenario.has_flows ? "all with flows" : "all in open loop")})
      groups[name].push_back(found);
  }
  Table table("lrrrrrrr");
  table.add(
      with_measures({"", "scenarios", "within", "for each seed", "settled"}, name_of_measure));
  for (const auto& [name, group] : groups) table.add(summary_of(name, group));
  fmt::print("Errors in percent: median / 95th percentile / largest\n{}\n", table.text());
}

void print_worst(std::vector<Row> rows, std::size_t count) {
  std::ranges::stable_sort(rows, std::greater{}, [](const Row& row) { return row.found.worst(); });
  rows.resize(std::min(rows.size(), count));
  Table table("rllllrrrr");
  table.add(
      with_measures({"scenario", "fabric", "stack", "traffic", "links", "seeds"}, name_of_measure));
  for (const Row& row : rows) {
    table.add(
        with_measures({std::to_string(row.number), row.scenario.fabric, row.scenario.stack,
                       row.scenario.traffic, row.scenario.links, std::to_string(row.found.seeds)},
                      [&](std::size_t index) {
                        return fmt::format("{:+.1f} +-{:.1f}", 100 * row.found.errors[index],
                                           100 * row.found.margins[index]);
                      }));
  }
  fmt::print("The worst, in percent, with 95% confidence\n{}", table.text());
}

int campaign(int argc, char** argv) {
  int first = 1;
  int count = 200;
  int most_seeds = 40;
  std::size_t shown = 12;
  int jobs = core_count();
  bool prints = false;
  CLI::App app("Sets tlm beside cycle, on seeded scenarios under load");
  app.add_option("--first", first, "The number of the first scenario");
  app.add_option("--scenarios", count)->check(CLI::Range(1, 1'000'000));
  app.add_option("--seeds", most_seeds, "The most for one scenario")->check(CLI::PositiveNumber);
  app.add_option("--worst", shown, "How many to list");
  app.add_option("--jobs", jobs)->check(CLI::PositiveNumber);
  app.add_flag("--print", prints, "Only print the first scenario, for weft run");
  CLI11_PARSE(app, argc, argv);
  if (prints) {
    fmt::print("{}", loaded_scenario(first).yaml);
    return 0;
  }

  std::vector<Row> rows;
  rows.reserve(count);
  for (int number = first; number < first + count; ++number)
    rows.push_back({number, loaded_scenario(number)});
  compare_all(rows, most_seeds, jobs);
  print_groups(rows);
  print_worst(rows, shown);
  return std::ssize(rows) == count ? 0 : 1;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) { return weft::test::campaign(argc, argv); }
