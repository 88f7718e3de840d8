#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <chrono>
#include <set>

#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "study/journal.hpp"
#include "study/sizing.hpp"
#include "study/study_table.hpp"
#include "study/sweep.hpp"
#include "study/workers.hpp"
#include "system/cache.hpp"
#include "system/interrupts.hpp"
#include "system/memory.hpp"
#include "system/output_file.hpp"
#include "system/progress_bar.hpp"

namespace weft {
namespace {

namespace json = boost::json;
using Stopwatch = std::chrono::steady_clock;

constexpr std::size_t kMostWarnings = 10;
/// After the table is written, this many times as long passes before it is written again.
constexpr int kWorkForEachSave = 100;

/// Runs what is left of a study, and keeps its files up to date.
class Campaign {
 public:
  Campaign(const Arguments& arguments, const Study& study, bool is_sizing)
      : arguments_(arguments),
        is_sizing_(is_sizing),
        runs_(study.points() * (is_sizing ? 1 : study.seeds)),
        destination_(arguments, arguments.scenario),
        table_(study, is_sizing ? 1 : study.seeds),
        fingerprint_(study.fingerprint()),
        journal_(journal_path(), fingerprint_) {}

  ExitStatus run(Workers& workers, const ForkedJob& job) {
    std::vector<int> left;
    for (int number = 0; number < runs_; ++number) {
      const auto earlier = journal_.earlier_runs().find(number);
      earlier == journal_.earlier_runs().end()
          ? left.push_back(number)
          : take(number, from_json<PointRun>(parse_json(earlier->second)));
    }
    if (done_ > 0) fmt::print(stderr, "resuming after {} of {} runs\n", done_, runs_);
    simulating_ = 0;

    const auto began = Stopwatch::now();
    try {
      workers.run(left, job,
                  [&](int number, const JobOutcome& outcome) { finish(number, outcome); });
    } catch (const Interrupted&) {
      bar_.erase();
      deliver();
      fmt::print(stderr, "incomplete: interrupted after {} of {} runs; the same command resumes\n",
                 done_, runs_);
      return ExitStatus::unfinished;
    }
    bar_.erase();
    if (const auto error = table_.shared_mistake()) {
      save();
      journal_.remove();
      throw InputError(*error);
    }
    deliver();
    if (!has_deaths_) journal_.remove();

    const std::chrono::duration<double> took = Stopwatch::now() - began;
    fmt::print(
        stderr, "{} {} took {:.2f} s, {} at once{}\n", left.size(),
        is_sizing_ ? "searches" : "runs", took.count(), workers.count(),
        simulating_ > 0 ? fmt::format("; simulating took {:.2f} s in all", simulating_) : "");
    return has_deaths_ || has_failures_ ? ExitStatus::failed : ExitStatus::done;
  }

 private:
  /// Beside an output file, where it is seen, and which a cluster's nodes share.
  std::filesystem::path journal_path() const {
    if (!arguments_.csv.empty()) require_writable(arguments_.csv);
    for (const std::string& file : {arguments_.csv, arguments_.json}) {
      if (!file.empty() && file != "-" && is_replaceable(file)) return file + ".progress";
    }
    std::error_code ignored;
    create_directories(user_cache(), ignored);
    return user_cache() / (fingerprint_ + ".progress");
  }

  json::object whole_table() const {
    json::object table = table_.json();
    if (is_sizing_) table["sizing"] = true;
    if (done_ < runs_) table["status"] = "incomplete";
    return table;
  }

  void deliver() {
    const json::object table = whole_table();
    if (!arguments_.csv.empty()) write_whole(arguments_.csv, to_csv(table));
    std::vector<TestCase> tests = table_.test_cases(destination_.name());
    if (done_ < runs_)
      tests.push_back(destination_.own_test("incomplete: the command was interrupted"));
    destination_.deliver(table, summarise_table(table, table_.outcomes()), tests);
  }

  void finish(int number, const JobOutcome& outcome) {
    // A run that died may have been killed, so it is tried again when the study resumes.
    has_deaths_ |= !outcome.succeeded;
    if (outcome.succeeded) journal_.add(number, outcome.text);
    take(number, outcome.succeeded ? from_json<PointRun>(parse_json(outcome.text))
                                   : PointRun{Outcome::died, with_likely_cause(outcome.text)});
    bar_.show(done_ / static_cast<double>(runs_), fmt::format("{} of {}", done_, runs_));
    if (has_new_rows_ && done_ < runs_ && Stopwatch::now() >= next_save_) save();
  }

  void take(int number, PointRun run) {
    ++done_;
    has_failures_ |= run.status == Outcome::failed || run.status == Outcome::unmet;
    simulating_ += run.seconds;
    for (const std::string& warning : run.warnings) warn(warning);
    for (const std::optional<std::string>& error : run.errors) {
      if (error) warn(*error);
    }
    has_new_rows_ |= table_.add(number, std::move(run));
  }

  void warn(const std::string& text) {
    if (warned_.size() == kMostWarnings || !warned_.insert(text).second) return;
    bar_.erase();
    fmt::print(stderr, "{}\n{}", text,
               warned_.size() == kMostWarnings ? "(further warnings are not shown)\n" : "");
  }

  void save() {
    const auto began = Stopwatch::now();
    const bool has_csv = !arguments_.csv.empty() && is_replaceable(arguments_.csv);
    const bool has_json =
        !arguments_.json.empty() && destination_.shows_text() && is_replaceable(arguments_.json);
    if (!has_csv && !has_json) return;
    const json::object table = whole_table();
    if (has_csv) write_whole(arguments_.csv, to_csv(table));
    if (has_json) destination_.save(table);
    has_new_rows_ = false;
    next_save_ = Stopwatch::now() + kWorkForEachSave * (Stopwatch::now() - began);
  }

  const Arguments& arguments_;
  bool is_sizing_;
  int runs_;
  Destination destination_;
  StudyTable table_;
  std::string fingerprint_;
  Journal journal_;
  ProgressBar bar_;
  std::set<std::string> warned_;
  Stopwatch::time_point next_save_;
  double simulating_ = 0;
  int done_ = 0;
  bool has_new_rows_ = false;
  bool has_deaths_ = false;
  bool has_failures_ = false;
};

ExitStatus size_once(const Arguments& arguments, const Study& study, int jobs) {
  Destination destination(arguments, arguments.scenario);
  read_and_warn(study.document_of(0, 0), Purpose::run);
  const Sizing sizing = size_point(study, 0, jobs);
  const bool is_found = sizing.status == Outcome::found;
  destination.deliver(json_of(sizing).as_object(), summarise_sizing(sizing),
                      {destination.own_test(is_found ? "" : name_of(sizing.status))});
  return is_found ? ExitStatus::done : ExitStatus::failed;
}

ExitStatus conduct(const Arguments& arguments, bool is_sizing) {
  const std::unique_ptr<Workers> workers = make_workers(arguments.jobs);
  Study study;
  try {
    study = load_study(arguments, is_sizing);
    is_sizing ? prepare_sizing(study) : prepare_sweep(study);
  } catch (const InputError& error) {
    // The leader reports it, if it has the same.
    if (workers->leads()) throw;
    workers->serve([&](int /*number*/) -> std::string { throw InputError(error); });
    return ExitStatus::done;
  }
  const int jobs_a_search = std::max(workers->own_count() / study.points(), 1);
  const ForkedJob job = [&](int number) {
    return json::serialize(
        json_of(is_sizing ? sizing_run(study, number, jobs_a_search)
                          : sweep_run(study, number / study.seeds, number % study.seeds)));
  };
  if (!workers->leads()) {
    workers->serve(job);
    return ExitStatus::done;
  }
  const bool is_table =
      !study.axes.empty() || !study.cases.front().name.empty() || !arguments.csv.empty();
  if (is_sizing && !is_table) return size_once(arguments, study, jobs_a_search);
  return Campaign(arguments, study, is_sizing).run(*workers, job);
}

}  // namespace

ExitStatus sweep_command(const Arguments& arguments) { return conduct(arguments, false); }
ExitStatus size_command(const Arguments& arguments) { return conduct(arguments, true); }

}  // namespace weft
