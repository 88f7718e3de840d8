// The benchmark of docs/performance.md.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <systemc>

#include "bench/parts.hpp"

namespace weft::test {
namespace {

struct Part {
  std::string name;
  const char* title;
  std::function<Table(int repeats)> measure;
  const std::string* peer = nullptr;
};

int benchmark(int argc, char** argv) {
  std::string booksim;
  std::string htsim;
  const std::vector<Part> parts{
      {"booksim", "cycle / BookSim 2", std::bind_front(against_booksim, std::cref(booksim)),
       &booksim},
      {"saturation", "Saturation beside BookSim 2's",
       [&](int /*repeats*/) { return saturation_beside_booksim(booksim); }, &booksim},
      {"htsim", "tlm / htsim", std::bind_front(against_htsim, std::cref(htsim)), &htsim},
      {"rtl", "rtl / a bare loop", cosimulation_overhead},
      {"hosts", "Larger fat trees", cost_by_hosts},
      {"most-hosts", "The largest fat tree", cost_of_most_hosts},
      {"ub-mesh", "Larger UB-Meshes", cost_of_ub_mesh},
      {"length", "A run ten times as long", cost_by_length},
      {"idle", "Two flows, with an idle time between", cost_of_idling},
      {"ranks", "Two ranks", gain_of_processes},
      {"sweep", "A sweep of 1,000 points", sweep_overhead}};
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Part::name);
  std::vector<std::string> chosen = names;
  std::erase(chosen, "most-hosts");  // It would take longer than all the others together.
  std::erase(chosen, "saturation");  // It times nothing.
  int repeats = 5;
  CLI::App app("Weft's speed and memory, beside its peers' and its own");
  app.add_option("--booksim", booksim, "BookSim 2's program")->check(CLI::ExistingFile);
  app.add_option("--htsim", htsim, "htsim's program htsim_uec")->check(CLI::ExistingFile);
  app.add_option("--only", chosen, "Some of the tables")->check(CLI::IsMember(names));
  app.add_option("--repeats", repeats, "Runs of each; the median counts")
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);

  for (const Part& part : parts) {
    if (std::ranges::find(chosen, part.name) == chosen.end()) continue;
    const bool can_run = part.peer == nullptr || !part.peer->empty();
    fmt::print("{}\n{}\n", part.title,
               can_run ? part.measure(repeats).text()
                       : fmt::format("needs --{}\n", part.peer == &htsim ? "htsim" : "booksim"));
    static_cast<void>(std::fflush(stdout));
  }
  return 0;
}

}  // namespace
}  // namespace weft::test

int sc_main(int argc, char* argv[]) { return weft::test::benchmark(argc, argv); }
