#include <fmt/ranges.h>

#include <chrono>
#include <list>
#include <set>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "fabric/device_cores.hpp"
#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "study/named_files.hpp"
#include "system/forked_jobs.hpp"
#include "system/interrupts.hpp"
#include "system/progress_bar.hpp"
#include "vectors/check_report.hpp"

namespace weft {
namespace {

/// Finds bad input, and builds the RTL, before anything runs.
void prepare(const std::vector<PlannedRun*>& runs, const std::string& rtl) {
  std::set<std::string> warnings;
  std::set<RtlDesign> designs;
  const CosimOptions options = on_rtl(rtl);
  for (const PlannedRun* run : runs) {
    if (!run->variant->refusal.empty()) continue;
    const Plan plan = resolve(run->document, run->variant->purpose);
    for (const std::string& warning : plan.warnings) {
      if (warnings.insert(warning).second) fmt::print(stderr, "{}\n", warning);
    }
    if (run->variant->purpose != Purpose::run) continue;
    for (const RtlDesign& design : rtl_designs(plan, options)) designs.insert(design);
  }
  options.builder->build(designs);
}

void simulate_all(const std::vector<PlannedRun*>& runs, const Arguments& arguments) {
  ProgressBar bar;
  std::string error;
  int finished = 0;
  run_forked(
      static_cast<int>(runs.size()), arguments.jobs > 0 ? arguments.jobs : core_count(),
      [&](int index) {
        return to_json_text(json_of(carry_out(*runs[index], arguments.synthesis.rtl)));
      },
      [&](int index, const JobOutcome& outcome) {
        if (outcome.succeeded) {
          runs[index]->result = from_json<VariantResult>(parse_json(outcome.text));
        } else {
          error =
              runs[index]->document.where.says(runs[index]->variant->name + ": " + outcome.text);
        }
        ++finished;
        bar.show(finished / static_cast<double>(runs.size()),
                 fmt::format("{} of {} runs", finished, runs.size()));
      });
  if (!error.empty()) throw std::runtime_error(error);
}

}  // namespace

ExitStatus check_command(const Arguments& arguments) {
  std::list<Vector> vectors;
  std::list<VectorRuns> all_runs;
  std::vector<PlannedRun*> runs;
  for (const std::string& input : arguments.inputs) {
    for (const std::filesystem::path& file : vector_files(input)) {
      const Node document = load_yaml(file);
      std::vector<std::filesystem::path> named = files_named_in(document);
      named.push_back(file);
      refuse_shared_files(arguments, named);
      vectors.push_back(read_vector(document, file));
      all_runs.push_back(plan_runs(vectors.back(), arguments.overrides));
      for (PlannedRun& run : all_runs.back().runs) runs.push_back(&run);
    }
  }
  Destination destination(arguments, fmt::to_string(fmt::join(arguments.inputs, ", ")));
  prepare(runs, arguments.synthesis.rtl);

  const auto began = std::chrono::steady_clock::now();
  try {
    simulate_all(runs, arguments);
  } catch (const Interrupted&) {
    all_runs.remove_if([](const VectorRuns& planned) {
      return std::ranges::any_of(planned.runs, [](const PlannedRun& run) { return !run.result; });
    });
  }
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  if (!is_interrupted()) fmt::print(stderr, "{} runs took {:.1f} s\n", runs.size(), took.count());

  CheckReport report;
  for (const VectorRuns& planned : all_runs) report.add(*planned.vector, judge(planned));
  boost::json::object result = report.json();
  std::string text = report.text();
  std::vector<TestCase> tests;
  for (const CheckRow& check : report.checks()) tests.push_back(test_case_of(check));
  if (tests.empty()) tests.push_back(destination.own_test("nothing was checked"));
  if (all_runs.size() < vectors.size()) {
    tests.push_back(destination.own_test("incomplete: the command was interrupted"));
    result["status"] = "incomplete";
    text += fmt::format("incomplete: interrupted after {} of {} vectors\n", all_runs.size(),
                        vectors.size());
  }
  destination.deliver(result, text, tests);
  if (!report.passed()) return ExitStatus::failed;
  return all_runs.size() < vectors.size() ? ExitStatus::unfinished : ExitStatus::done;
}

}  // namespace weft
