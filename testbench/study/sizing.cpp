#include "study/sizing.hpp"

#include <fmt/ranges.h>

#include <boost/json/serialize.hpp>
#include <cmath>
#include <set>

#include "report/json_text.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "study/scale.hpp"
#include "study/search.hpp"
#include "study/trial.hpp"
#include "system/forked_jobs.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr int kFormat = 1;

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

  /// On every seed. It stops at the first that fails. An empty `fidelity` is the scenario's own.
  bool passes(std::int64_t number, const std::string& fidelity, const char* stage) {
    std::map<int, JobOutcome> outcomes;
    json::object run;
    for (int seed = 0; seed < study_.seeds && (seed == 0 || run.at("passed").as_bool()); ++seed) {
      if (!outcomes.contains(seed)) {
        run_forked(
            std::min(jobs_, study_.seeds - seed), jobs_,
            [&](int later) {
              return json::serialize(judge(document_of(number, fidelity), seed + later));
            },
            [&](int later, JobOutcome outcome) { outcomes[seed + later] = std::move(outcome); });
      }
      if (!outcomes[seed].succeeded)
        throw std::runtime_error(fmt::format("with {} = {}, {}", goal_.key,
                                             scale_.at(number).text(), outcomes[seed].text));
      run = parse_json(outcomes[seed].text).as_object();
      if (const json::value* error = run.if_contains("error"))
        throw InputError(std::string(error->as_string()));
    }
    json::object row{{"stage", stage},
                     {"setting", scale_.at(number).text()},
                     {"value", scale_.at(number).figure()}};
    row.insert(run.begin(), run.end());
    trials_.push_back(significant(row));
    return run.at("passed").as_bool();
  }

  const json::array& trials() const { return trials_; }

  /// Whether the measured figure only rises or only falls up to a value, but for a fiftieth of its
  /// span.
  bool is_steady_up_to(double most) const {
    std::map<double, double> curve;
    for (const json::value& trial : trials_) {
      const auto value = trial.at("value").to_number<double>();
      if (trial.at("stage") == "search" && value <= most && !trial.at("measured").is_null())
        curve[value] = trial.at("measured").to_number<double>();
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

  /// Of the last run of a value.
  json::value last_of(const std::string& setting, const char* field) const {
    const auto trial = std::find_if(trials_.rbegin(), trials_.rend(), [&](const json::value& each) {
      return each.at("setting").as_string() == setting;
    });
    return trial->at(field);
  }

 private:
  json::object judge(Node document, int seed) const try {
    if (seed > 0) advance_seed(document, seed);
    Trial trial(document, study_.synthesis);
    if (trial.status() == "failed") throw std::runtime_error(explain_status(trial.result()));
    const Condition::Verdict verdict = goal_.until.judge(trial.lookup());
    return {{"passed", verdict.holds && !trial.is_broken()},
            {"cut_short", trial.is_cut_short()},
            {"measured",
             std::isfinite(verdict.measured) ? json::value(verdict.measured) : json::value()},
            {"seed", trial.result().at("scenario").at("seed")},
            {"status", trial.status()}};
  } catch (const InputError& error) {
    return {{"error", error.what()}};
  }

  const Study& study_;
  const Goal& goal_;
  const Scale& scale_;
  int jobs_;
  json::array trials_;
};

std::string text_of(const json::object& sizing, const char* name) {
  return cell_text(sizing.at(name));
}

/// What a reader should know beside the value.
std::string caveat_of(const json::object& sizing) {
  const auto of = [&](const char* name) { return text_of(sizing, name); };
  if (sizing.at("status") == "unmet") {
    return fmt::format(
        "no value that was tried from {} to {} meets the condition at {}; --to widens the search",
        of("from"), of("to"), of("confirmed_at"));
  }
  std::vector<std::string> caveats;
  if (!sizing.at("monotonic").as_bool())
    caveats.push_back("the condition is not monotonic: it fails again at " + of("fails_again_at"));
  if (!sizing.at("steady").as_bool())
    caveats.emplace_back(
        "the figure rises and falls below this, so a value that was not tried may pass");
  if (sizing.at("setting") == sizing.at("from"))
    caveats.push_back(of("from") + " is the least that could be tried");
  if (sizing.at("run_status") == "saturated") caveats.emplace_back("the fabric is saturated there");
  if (sizing.at("cut_short").as_bool()) caveats.emplace_back("stop cuts the run short");
  return fmt::to_string(fmt::join(caveats, "; "));
}

}  // namespace

void prepare_sizing(Study& study) {
  std::set<std::string> units;
  const int points_a_case = study.points() / static_cast<int>(study.cases.size());
  for (int point = 0; point < study.points(); point += points_a_case)
    units.insert(Scale(study.document_of(point, 0), study.case_of(point).goal).at(0).unit());
  const std::string unit = units.size() == 1 && !units.begin()->empty() ? '_' + *units.begin() : "";
  for (const char* name : {"value", "textbook"}) study.columns.push_back({name + unit, {name, {}}});
}

json::object size_point(const Study& study, int point, int jobs) {
  const Goal& goal = study.case_of(point).goal;
  const Scale scale(study.document_of(point, 0), goal);
  Tester tester(study, goal, scale, jobs);
  const std::vector<Fidelity> levels = read_scenario(scale.document_at(scale.low())).fidelities;
  const bool is_all_tlm = std::ranges::count(levels, Fidelity::tlm) == std::ssize(levels);
  const std::string exact = is_all_tlm && study.overrides.fidelity.empty() ? "cycle" : "";

  Search search(scale.low(), scale.high(),
                [&](std::int64_t number) { return tester.passes(number, "tlm", "search"); });
  search.explore();
  Search check(scale.low(), scale.high(),
               [&](std::int64_t number) { return tester.passes(number, exact, "confirm"); });
  check.confirm(search.least().value_or(scale.high()));

  const auto text = [&](std::optional<std::int64_t> number) {
    return number ? json::value(scale.at(*number).text()) : json::value();
  };
  const auto figure = [&](std::optional<std::int64_t> number) {
    return number ? significant(scale.at(*number).figure()) : json::value();
  };
  const std::optional<std::int64_t> least = check.least();
  const std::int64_t last_failure = search.relapse().value_or(-1);
  const bool relapses = last_failure > least.value_or(-1);
  const Quantity answer = scale.at(least.value_or(scale.high()));
  const std::optional<Textbook>& textbook = scale.textbook();
  return {
      {"format", kFormat},
      {"status", least ? "found" : "unmet"},
      {"key", goal.key},
      {"value", figure(least)},
      {"unit", scale.at(0).unit()},
      {"setting", text(least)},
      {"fails_at", text(least > scale.low() ? std::optional(least.value_or(0) - 1) : std::nullopt)},
      {"until", goal.until.text()},
      {"seeds", study.seeds},
      {"from", text(scale.low())},
      {"to", text(scale.high())},
      {"confirmed_at",
       exact.empty() ? fidelity_names()[static_cast<int>(std::ranges::max(levels))] : exact},
      {"search_value", figure(search.least())},
      {"search_setting", text(search.least())},
      {"monotonic", !relapses},
      {"fails_again_at", relapses ? text(last_failure) : json::value()},
      {"steady", tester.is_steady_up_to(answer.figure())},
      {"run_status", tester.last_of(answer.text(), "status")},
      {"cut_short", tester.last_of(answer.text(), "cut_short")},
      {"textbook", textbook ? json::value(std::round(10 * textbook->value) / 10) : json::value()},
      {"textbook_formula", textbook ? json::value(textbook->formula) : json::value()},
      {"trials", tester.trials()}};
}

json::object sizing_run(const Study& study, int point, int jobs) try {
  json::object sizing = size_point(study, point, jobs);
  sizing.erase("trials");
  return {{"status", sizing.at("status")},
          {"reason", caveat_of(sizing)},
          {"values", json::array{sizing.at("value"), sizing.at("textbook")}},
          {"details", sizing}};
} catch (const InputError& error) {
  return {{"status", "refused"}, {"reason", error.what()}};
}

std::string summarise_sizing(const json::object& sizing) {
  const auto of = [&](const char* name) { return text_of(sizing, name); };
  const std::string caveat = caveat_of(sizing);
  json::array trials = sizing.at("trials").as_array();
  std::ranges::stable_sort(trials, {}, [](const json::value& trial) {
    return std::pair(trial.at("stage") != "search", trial.at("value").to_number<double>());
  });
  for (json::value& trial : trials)
    trial.as_object() = {{"stage", trial.at("stage")},
                         {"value", trial.at("setting")},
                         {"measured", trial.at("measured")},
                         {"passed", trial.at("passed")},
                         {"status", trial.at("status")}};
  std::string out = section_of("values tried", trials).erase(0, 1) + '\n';
  if (sizing.at("status") == "unmet") return out + printable(of("key") + ": " + caveat) + '\n';

  const std::string unit = of("unit").empty() ? "" : ' ' + of("unit");
  Table facts("ll");
  facts.add({"meets", fmt::format("{}, on {} seed{}, at {}", of("until"), of("seeds"),
                                  sizing.at("seeds") == 1 ? "" : "s", of("confirmed_at"))});
  if (!sizing.at("fails_at").is_null())
    facts.add({"fails", "at the step below, " + of("fails_at")});
  if (sizing.at("search_setting") != sizing.at("setting"))
    facts.add({"at tlm", of("search_setting")});
  if (!sizing.at("textbook").is_null())
    facts.add({"textbook", fmt::format("{}{} for the full rate: {}", of("textbook"), unit,
                                       of("textbook_formula"))});
  if (!caveat.empty()) facts.add({"but", caveat});
  return out + printable(fmt::format("{} = {}", of("key"), of("setting"))) + '\n' + facts.text();
}

}  // namespace weft
