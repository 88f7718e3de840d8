#include "study/sizing.hpp"

#include <fmt/ranges.h>

#include <boost/json/serialize.hpp>
#include <cmath>
#include <ranges>
#include <set>

#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "report/status_text.hpp"
#include "study/binding.hpp"
#include "study/scale.hpp"
#include "study/search.hpp"
#include "study/trial.hpp"
#include "system/forked_jobs.hpp"

namespace weft {
namespace {

namespace json = boost::json;

/// One seed's run, or why its input is bad, as it comes from its process.
struct SeedRun {
  SizingRun run;
  std::optional<std::string> refusal;

  void fields(auto& field) {
    field("run", run);
    field.if_any("refusal", refusal);
  }
};

/// A run has failed a check, or its process has died.
struct DeadRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Tries values of one key, and keeps what each gave.
class Tester {
 public:
  Tester(const Study& study, const Goal& goal, const Scale& scale, int jobs)
      : study_(study), goal_(goal), scale_(scale), jobs_(jobs) {}

  Node document_of(std::int64_t number, const std::string& fidelity) const {
    Node document = scale_.document_at(number);
    if (!fidelity.empty()) document.set("fidelity", parse_yaml(fidelity, goal_.where));
    return document;
  }

  /// An empty `fidelity` is the scenario's own.
  bool passes(std::int64_t number, const std::string& fidelity, Stage stage) {
    const Quantity value = scale_.at(number);
    try {
      trials_.push_back({stage, value.text(), significant(value.figure()),
                         on_each_seed(document_of(number, fidelity))});
    } catch (const DeadRun& death) {
      throw std::runtime_error(
          fmt::format("with {} = {}, {}", goal_.key, value.text(), death.what()));
    }
    return trials_.back().run.passed;
  }

  /// What keeps a value from passing.
  std::vector<BindingRow> binding_at(std::int64_t number, const std::string& fidelity) const {
    const auto is_met = [&](const Node& document) {
      try {
        return on_each_seed(document).passed;
      } catch (const InputError&) {
        return false;
      } catch (const DeadRun&) {
        return false;
      }
    };
    std::vector<BindingRow> rows;
    for (const auto& [key, setting, relaxed] :
         find_binding(document_of(number, fidelity), goal_.key, is_met))
      rows.push_back({key, setting, relaxed});
    return rows;
  }

  const std::vector<SizingTrial>& trials() const { return trials_; }

  /// Whether the measured figure only rises or only falls up to a value, but for a fiftieth of its
  /// span.
  bool is_steady_up_to(double most) const {
    std::map<double, double> curve;
    for (const SizingTrial& trial : trials_) {
      if (trial.stage == Stage::search && trial.value <= most && trial.run.measured)
        curve[trial.value] = *trial.run.measured;
    }
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    double rise = 0;
    double fall = 0;
    for (const auto& [value, measured] : curve) {
      low = std::min(low, measured);
      high = std::max(high, measured);
      rise = std::max(rise, measured - low);
      fall = std::max(fall, high - measured);
    }
    return std::min(rise, fall) <= std::max(rise, fall) / 50;
  }

  const SizingRun& last_run_of(const std::string& setting) const {
    return std::ranges::find(std::views::reverse(trials_), setting, &SizingTrial::setting)->run;
  }

 private:
  /// It stops at the first seed that does not pass. Throws `InputError` and `DeadRun`.
  SizingRun on_each_seed(const Node& document) const {
    std::map<int, JobOutcome> outcomes;
    SizingRun last{.passed = true};
    for (int seed = 0; seed < study_.seeds && last.passed; ++seed) {
      if (!outcomes.contains(seed)) {
        run_forked(
            std::min(jobs_, study_.seeds - seed), jobs_,
            [&](int later) { return json::serialize(json_of(judge(document, seed + later))); },
            [&](int later, JobOutcome outcome) { outcomes[seed + later] = std::move(outcome); });
      }
      if (!outcomes[seed].succeeded) throw DeadRun(outcomes[seed].text);
      auto [run, refusal] = from_json<SeedRun>(parse_json(outcomes[seed].text));
      if (refusal) throw InputError(*refusal);
      run.sram_bytes = std::max(run.sram_bytes, last.sram_bytes);
      run.peak_buffer_bytes = std::max(run.peak_buffer_bytes, last.peak_buffer_bytes);
      last = run;
    }
    return last;
  }

  SeedRun judge(Node document, int seed) const try {
    if (seed > 0) advance_seed(document, seed);
    Trial trial(document, study_.synthesis);
    if (trial.status() == Status::failed) throw std::runtime_error(explain_status(trial.result()));
    const Condition::Verdict verdict = goal_.until.judge(trial.lookup());
    SizingRun run{.passed = verdict.holds && !trial.is_broken(),
                  .cut_short = trial.is_cut_short(),
                  .seed = trial.result().scenario.at("seed").to_number<std::int64_t>(),
                  .status = trial.status()};
    if (std::isfinite(verdict.measured)) run.measured = significant(verdict.measured);
    for (const SwitchRow& row : trial.result().switches) {
      run.sram_bytes = std::max(run.sram_bytes.value_or(0), row.sram_bytes);
      run.peak_buffer_bytes = std::max(run.peak_buffer_bytes.value_or(0), row.peak_buffer_bytes);
    }
    return {run};
  } catch (const InputError& error) {
    return {.refusal = error.what()};
  }

  const Study& study_;
  const Goal& goal_;
  const Scale& scale_;
  int jobs_;
  std::vector<SizingTrial> trials_;
};

}  // namespace

void prepare_sizing(Study& study) {
  std::set<std::string> units;
  const int points_a_case = study.points() / static_cast<int>(study.cases.size());
  for (int point = 0; point < study.points(); point += points_a_case)
    units.insert(Scale(study.document_of(point, 0), study.case_of(point).goal).at(0).unit());
  const std::string unit = units.size() == 1 && !units.begin()->empty() ? '_' + *units.begin() : "";
  for (const char* name : {"value", "textbook"}) study.columns.push_back({name + unit, {name, {}}});
  for (const char* name : {"sram_bytes", "peak_buffer_bytes"})
    study.columns.push_back({name, {name, {}}});
}

Sizing size_point(const Study& study, int point, int jobs) {
  const Goal& goal = study.case_of(point).goal;
  const Scale scale(study.document_of(point, 0), goal);
  Tester tester(study, goal, scale, jobs);
  const std::vector<Fidelity> levels = resolve(scale.document_at(scale.low())).fidelities;
  const bool is_all_tlm = std::ranges::count(levels, Fidelity::tlm) == std::ssize(levels);
  const std::string exact = is_all_tlm && study.overrides.fidelity.empty() ? "cycle" : "";

  Search search(scale.low(), scale.high(),
                [&](std::int64_t number) { return tester.passes(number, "tlm", Stage::search); });
  search.explore();
  Search check(scale.low(), scale.high(),
               [&](std::int64_t number) { return tester.passes(number, exact, Stage::confirm); });
  check.confirm(search.least().value_or(scale.high()));

  const auto text = [&](std::optional<std::int64_t> number) {
    return number ? std::optional(scale.at(*number).text()) : std::nullopt;
  };
  const auto figure = [&](std::optional<std::int64_t> number) {
    return number ? std::optional(significant(scale.at(*number).figure())) : std::nullopt;
  };
  const std::optional<std::int64_t> least = check.least();
  const Quantity answer = scale.at(least.value_or(scale.high()));
  const SizingRun& run = tester.last_run_of(answer.text());
  Sizing sizing{.status = least ? Outcome::found : Outcome::unmet,
                .key = goal.key,
                .value = figure(least),
                .unit = scale.at(0).unit(),
                .setting = text(least),
                .until = goal.until.text(),
                .seeds = study.seeds,
                .from = scale.at(scale.low()).text(),
                .to = scale.at(scale.high()).text(),
                .confirmed_at = exact.empty()
                                    ? fidelity_names()[static_cast<int>(std::ranges::max(levels))]
                                    : exact,
                .search_value = figure(search.least()),
                .search_setting = text(search.least()),
                .monotonic = search.relapse() <= least,
                .steady = tester.is_steady_up_to(answer.figure()),
                .run_status = run.status,
                .cut_short = run.cut_short,
                .trials = tester.trials()};
  if (least) {
    sizing.sram_bytes = run.sram_bytes;
    sizing.peak_buffer_bytes = run.peak_buffer_bytes;
    if (*least > scale.low()) sizing.fails_at = text(*least - 1);
  } else {
    sizing.binds = tester.binding_at(scale.high(), search.least() ? exact : "tlm");
  }
  if (!sizing.monotonic) sizing.fails_again_at = text(search.relapse());
  if (const std::optional<Textbook>& textbook = scale.textbook()) {
    sizing.textbook = std::round(10 * textbook->value) / 10;
    sizing.textbook_formula = textbook->formula;
  }
  return sizing;
}

PointRun sizing_run(const Study& study, int point, int jobs) try {
  Sizing sizing = size_point(study, point, jobs);
  sizing.trials.clear();
  return {.status = sizing.status,
          .reason = caveat_of(sizing),
          .values = {sizing.value, sizing.textbook, sizing.sram_bytes, sizing.peak_buffer_bytes},
          .details = json_of(sizing).as_object()};
} catch (const InputError& error) {
  return {Outcome::refused, error.what()};
}

}  // namespace weft
