#include "study/sizing.hpp"

#include <fmt/ranges.h>

#include <boost/json/serialize.hpp>
#include <cmath>
#include <set>

#include "output/json_text.hpp"
#include "output/table.hpp"
#include "report/summary.hpp"
#include "study/binding.hpp"
#include "study/scale.hpp"
#include "study/search.hpp"
#include "study/trial.hpp"
#include "system/forked_jobs.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr int kSizingFormat = 1;

/// Of memory, over switches or over seeds. A fabric with no switch has nulls.
void keep_most(const json::value& row, json::object& most) {
  for (const char* key : {"sram_bytes", "peak_buffer_bytes"}) {
    if (!most[key].is_number() ||
        row.at(key).to_number<std::int64_t>() > most[key].to_number<std::int64_t>())
      most[key] = row.at(key);
  }
}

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
  bool passes(std::int64_t number, const std::string& fidelity, const char* stage) {
    const json::object run = on_each_seed(document_of(number, fidelity));
    if (const json::value* error = run.if_contains("error"))
      throw InputError(std::string(error->as_string()));
    if (const json::value* death = run.if_contains("death"))
      throw std::runtime_error(fmt::format("with {} = {}, {}", goal_.key, scale_.at(number).text(),
                                           death->as_string().c_str()));
    json::object row{{"stage", stage},
                     {"setting", scale_.at(number).text()},
                     {"value", scale_.at(number).figure()}};
    row.insert(run.begin(), run.end());
    trials_.push_back(significant(row));
    return run.at("passed").as_bool();
  }

  /// What keeps a value from passing.
  json::array binding_at(std::int64_t number, const std::string& fidelity) const {
    json::array rows;
    for (const auto& [key, setting, relaxed] : find_binding(
             document_of(number, fidelity), goal_.key,
             [&](const Node& document) { return on_each_seed(document).at("passed").as_bool(); }))
      rows.push_back({{"key", key}, {"setting", setting}, {"relaxed", relaxed}});
    return rows;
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
  /// The last run, with the most memory of all. It stops at the first that fails.
  json::object on_each_seed(const Node& document) const {
    std::map<int, JobOutcome> outcomes;
    json::object run;
    for (int seed = 0; seed < study_.seeds && (seed == 0 || run.at("passed").as_bool()); ++seed) {
      if (!outcomes.contains(seed)) {
        run_forked(
            std::min(jobs_, study_.seeds - seed), jobs_,
            [&](int later) { return json::serialize(judge(document, seed + later)); },
            [&](int later, JobOutcome outcome) { outcomes[seed + later] = std::move(outcome); });
      }
      if (!outcomes[seed].succeeded) return {{"passed", false}, {"death", outcomes[seed].text}};
      const json::object earlier = std::exchange(run, parse_json(outcomes[seed].text).as_object());
      if (seed > 0) keep_most(earlier, run);
    }
    return run;
  }

  json::object judge(Node document, int seed) const try {
    if (seed > 0) advance_seed(document, seed);
    Trial trial(document, study_.synthesis);
    if (trial.status() == "failed") throw std::runtime_error(explain_status(trial.result()));
    const Condition::Verdict verdict = goal_.until.judge(trial.lookup());
    json::object run{{"passed", verdict.holds && !trial.is_broken()},
                     {"cut_short", trial.is_cut_short()},
                     {"measured", std::isfinite(verdict.measured) ? json::value(verdict.measured)
                                                                  : json::value()},
                     {"seed", trial.result().at("scenario").at("seed")},
                     {"status", trial.status()},
                     {"sram_bytes", nullptr},
                     {"peak_buffer_bytes", nullptr}};
    for (const json::value& row : trial.result().at("switches").as_array()) keep_most(row, run);
    return run;
  } catch (const InputError& error) {
    return {{"passed", false}, {"error", error.what()}};
  }

  const Study& study_;
  const Goal& goal_;
  const Scale& scale_;
  int jobs_;
  json::array trials_;
};

std::string setting_text(const json::object& sizing, const char* name) {
  return cell_text(sizing.at(name));
}

std::string binding_text(const json::object& sizing) {
  std::vector<std::string> limits;
  std::vector<std::string> changes;
  for (const json::value& row : sizing.at("binds").as_array()) {
    const auto of = [&](const char* name) { return setting_text(row.as_object(), name); };
    limits.push_back(row.at("key") == sizing.at("key") ? "--to"
                                                       : of("key") + " = " + of("setting"));
    changes.push_back(of("key") + " = " + of("relaxed"));
  }
  if (!limits.empty()) {
    return fmt::format("{} bind{}: the condition is met with {}", fmt::join(limits, " and "),
                       limits.size() == 1 ? "s" : "", fmt::join(changes, " and "));
  }
  return fmt::format("the run at {} is {}, and no other limit that was relaxed meets it either",
                     setting_text(sizing, "to"), setting_text(sizing, "run_status"));
}

/// What a reader should know beside the value.
std::string caveat_of(const json::object& sizing) {
  const auto of = [&](const char* name) { return setting_text(sizing, name); };
  if (sizing.at("status") == "unmet") {
    return fmt::format("no value that was tried from {} to {} meets the condition at {}; {}",
                       of("from"), of("to"), of("confirmed_at"), binding_text(sizing));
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
  for (const char* name : {"sram_bytes", "peak_buffer_bytes"})
    study.columns.push_back({name, {name, {}}});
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
  const auto memory = [&](const char* field) {
    return least ? tester.last_of(answer.text(), field) : json::value();
  };
  return {
      {"format", kSizingFormat},
      {"status", least ? "found" : "unmet"},
      {"key", goal.key},
      {"value", figure(least)},
      {"unit", scale.at(0).unit()},
      {"setting", text(least)},
      {"fails_at", text(least > scale.low() ? std::optional(least.value_or(0) - 1) : std::nullopt)},
      {"sram_bytes", memory("sram_bytes")},
      {"peak_buffer_bytes", memory("peak_buffer_bytes")},
      {"binds",
       least ? json::array() : tester.binding_at(scale.high(), search.least() ? exact : "tlm")},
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
          {"values", json::array{sizing.at("value"), sizing.at("textbook"), sizing.at("sram_bytes"),
                                 sizing.at("peak_buffer_bytes")}},
          {"details", sizing}};
} catch (const InputError& error) {
  return {{"status", "refused"}, {"reason", error.what()}};
}

std::string summarise_sizing(const json::object& sizing) {
  const auto of = [&](const char* name) { return setting_text(sizing, name); };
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
  if (!sizing.at("sram_bytes").is_null())
    facts.add({"memory", fmt::format("a switch then has up to {} B of SRAM, with headroom and "
                                     "control, and uses up to {} B",
                                     of("sram_bytes"), of("peak_buffer_bytes"))});
  if (sizing.at("search_setting") != sizing.at("setting"))
    facts.add({"at tlm", of("search_setting")});
  if (!sizing.at("textbook").is_null())
    facts.add({"textbook", fmt::format("{}{} for the full rate: {}", of("textbook"), unit,
                                       of("textbook_formula"))});
  if (!caveat.empty()) facts.add({"but", caveat});
  return out + printable(fmt::format("{} = {}", of("key"), of("setting"))) + '\n' + facts.text();
}

}  // namespace weft
