#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <set>

#include "input/section.hpp"
#include "study/study.hpp"

namespace weft {
namespace {

constexpr int kUsualSizingSeeds = 3;

const KeyTable kTable{"study", {"commands.study"}};
const TextKey kTitle{kTable, "title", Rule{"none"}, "The heading of its table and its page."};
const NestedKey kCases{
    kTable,
    "cases",
    Rule{"none"},
    "A first axis, as a map of names. Each case has `set`, a map of any keys of the scenario, and "
    "may have its own `find`, `until`, `from`, `to` and `step`.",
    {.any_keys = true}};
const NestedKey kVary{kTable,
                      "vary",
                      Rule{"none"},
                      "Keys of the scenario, each with a list or a range of values.",
                      {.any_keys = true}};
const WholeKey kSeeds{
    kTable, "seeds", Rule{"1; 3 for `weft size`"}, {1, 10'000}, "The runs of each point."};
const NestedKey kColumns{kTable,
                         "columns",
                         Rule{"the usual ones"},
                         "The [columns](sweeps.md#columns) of a sweep, by name.",
                         {.any_keys = true}};
const TextKey kPareto{kTable, "pareto", Rule{"none"},
                      "The aims by which a sweep marks its best rows."};
const FlagKey kSaturation{kTable, "saturation", false,
                          "A sweep finds the load at which each point saturates."};
const TextKey kFind{kTable, "find", Rule{"none"},
                    "The key whose least value [`weft size`](sizing.md) looks for."};
const TextKey kUntil{kTable, "until", Rule{"required, with `find`"},
                     "The condition that the value must meet."};
const TextKey kFrom{kTable, "from", Rule{"[by the key](sizing.md)"}, "The least value to try."};
const TextKey kTo{kTable, "to", Rule{"[by the key](sizing.md)"}, "The greatest value to try."};
const TextKey kStep{kTable, "step", Rule{"[by the key](sizing.md)"},
                    "Only multiples of this are tried."};

/// A value from a flag, or else from the first of two sections that has it.
struct Given {
  std::string text;
  Location where;

  Given(const std::string& flag, const std::string& key, std::initializer_list<Section*> sections) {
    for (Section* section : sections) {
      if (section->has(key) && text.empty())
        std::tie(text, where) = std::pair(section->text(key, kRequired), section->where(key));
    }
    if (!flag.empty()) std::tie(text, where) = std::pair(flag, Location::of("--" + key, 1));
  }

  std::optional<Quantity> quantity() const {
    const std::optional<Quantity> value = Quantity::parse(text);
    if (!text.empty() && (!value || value->value < 0))
      throw InputError(
          where, fmt::format("'{}' should be a quantity, such as 64KiB, 100Gbps or 16", text));
    return value;
  }
};

Goal read_goal(const StudyFlags& flags, Section& own, Section& common) {
  const auto given = [&](const std::string& flag, const Key& key) {
    return Given(flag, key, {&own, &common});
  };
  const Given key = given(flags.find, kFind);
  const Given until = given(flags.until, kUntil);
  return {key.text,
          key.where,
          until.text.empty() ? Condition() : Condition(until.text, until.where),
          given(flags.from, kFrom).quantity(),
          given(flags.to, kTo).quantity(),
          given(flags.step, kStep).quantity()};
}

void read_cases(Section& section, const StudyFlags& flags, Study& study) {
  Section& cases = section.section(kCases);
  for (const std::string& name : cases.keys()) {
    Section& one = cases.section(name);
    if (one.has("set") && !one.is_map("set"))
      one.refuse("set", "should be a map, such as {switch.queueing: fifo}");
    study.cases.push_back(
        {name, one.has("set") ? *one.raw("set") : Node(), read_goal(flags, one, section)});
  }
  if (study.cases.empty()) study.cases.push_back({{}, {}, read_goal(flags, section, section)});
}

void read_axes(Section& section, const StudyFlags& flags, Study& study) {
  if (section.has(kVary) && !section.is_map(kVary))
    section.refuse(kVary, "should be a map, such as {link.delay: [1us, 5us]}");
  if (const Node* vary = section.raw(kVary))
    std::ranges::transform(vary->children, back_inserter(study.axes), Axis::read);
  std::set<std::string> seen;
  for (int position = 1; const std::string& flag : flags.vary) {
    const Location where = Location::of("--vary", position++);
    const std::size_t equals = flag.find('=');
    if (equals == std::string::npos)
      throw InputError(where,
                       fmt::format("'{}' should be KEY=VALUES, such as link.delay=1us,5us", flag));
    Axis axis = Axis::parse(flag.substr(0, equals), flag.substr(equals + 1), where);
    if (!seen.insert(axis.key).second)
      throw InputError(where, axis.key + " is varied twice; give its values in one list");
    const auto same = std::ranges::find(study.axes, axis.key, &Axis::key);
    (same != study.axes.end() ? *same : study.axes.emplace_back()) = std::move(axis);
  }
}

void read_columns(Section& section, const StudyFlags& flags, Study& study) {
  Section& columns = section.section(kColumns);
  for (const std::string& name : columns.keys())
    study.columns.push_back({name, {columns.text(name, kRequired), columns.where(name)}});
  if (!flags.columns.empty()) study.columns.clear();
  for (int position = 1; const std::string& flag : flags.columns) {
    const std::size_t equals = flag.find('=');
    study.columns.push_back({boost::trim_copy(flag.substr(0, equals)),
                             {flag.substr(equals + 1), Location::of("--column", position++)}});
  }
  std::set<std::string> names;
  for (const Study::Column& column : study.columns) {
    column.value.check_grammar();
    if (column.name.empty() || !names.insert(column.name).second)
      throw InputError(
          column.value.where,
          "each column needs a name of its own, as in goodput_gbps=flows.0.goodput_gbps");
  }
}

void read_pareto(Section& section, const StudyFlags& flags, Study& study) {
  const Given given(flags.pareto, kPareto, {&section});
  if (given.text.empty()) return;
  std::vector<std::string> aims;
  for (std::string& aim : boost::split(aims, given.text, boost::is_any_of(","))) {
    boost::trim(aim);
    if (!aim.starts_with("min:") && !aim.starts_with("max:"))
      throw InputError(given.where, fmt::format("'{}' should be min:COLUMN or max:COLUMN", aim));
    study.pareto.push_back({aim.substr(4), aim.starts_with("max:"), given.where});
  }
}

void check_purpose(Section& section, const Study& study, bool is_sizing) {
  for (const Study::Case& each : study.cases) {
    const Goal& goal = each.goal;
    if (!is_sizing && !goal.key.empty())
      throw InputError(goal.where, "this study has something to find; run it with weft size");
    if (is_sizing && (goal.key.empty() || goal.until.empty())) {
      throw InputError(study.scenario.where,
                       "weft size needs a key and a condition, as in --find switch.buffer --until "
                       "'flows.0.goodput_gbps >= 95'");
    }
    if (std::ranges::count(study.axes, goal.key, &Axis::key) != 0)
      throw InputError(goal.where, goal.key + " cannot be both varied and found");
  }
  for (const std::string& key : {kColumns.name(), kPareto.name(), kSaturation.name()}) {
    if (is_sizing && section.has(key)) section.refuse(key, "is for weft sweep");
  }
  if (std::size_t{1} * study.points() * study.seeds > kMostRuns)
    throw InputError(study.scenario.where,
                     fmt::format("the study has more than {} runs, the limit", kMostRuns));
}

}  // namespace

Study read_study(Node scenario, const Node& section, const StudyFlags& flags, bool is_sizing) {
  std::vector<std::string> warnings;
  Section given(section, "study", warnings);
  Study study{given.read(kTitle, ""), std::move(scenario)};
  study.seeds = given.read(kSeeds, is_sizing ? kUsualSizingSeeds : 1);
  if (flags.seeds != 0) study.seeds = flags.seeds;
  study.finds_saturation = given.read(kSaturation) || flags.saturation;
  read_cases(given, flags, study);
  read_axes(given, flags, study);
  read_columns(given, flags, study);
  read_pareto(given, flags, study);
  given.refuse_unknown_keys();
  check_purpose(given, study, is_sizing);
  study.warnings = std::move(warnings);
  return study;
}

}  // namespace weft
