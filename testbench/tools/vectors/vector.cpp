#include "vectors/vector.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "expression/quantity.hpp"
#include "input/section.hpp"
#include "plan/plan.hpp"
#include "system/product_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> read_words(Section& section, const std::string& key) {
  std::vector<std::string> words;
  for (const Node& item : section.words(key)) words.push_back(item.text);
  return words;
}

Node read_map(Section& section, const std::string& key) {
  const Node* node = section.raw(key);
  if (node != nullptr && node->kind != Node::Kind::map) section.refuse(key, "should be a map");
  return node != nullptr ? *node : Node{};
}

Expression read_expression(Section& section, const std::string& key) {
  Expression expression{section.text(key, kRequired), section.where(key)};
  expression.check_grammar();
  return expression;
}

/// Each may use those before it.
Constants read_constants(Section& parent, Constants constants) {
  Section& section = parent.section("let");
  for (const std::string& name : section.keys()) {
    const double value = read_expression(section, name).number([&](const std::string& used) {
      if (!constants.contains(used))
        throw std::invalid_argument(used + " is not defined before it");
      return Numbers{constants.at(used)};
    });
    constants[name] = value;
  }
  return constants;
}

Purpose read_purpose(Section& section, Purpose usual) {
  return static_cast<Purpose>(
      section.option("command", static_cast<int>(usual), {"run", "inspect", "inspect-each-fault"}));
}

Outcome read_status(Section& section) {
  constexpr std::array kOutcomes{Outcome::complete, Outcome::saturated, Outcome::incomplete,
                                 Outcome::deadlocked};
  std::vector<std::string> names(kOutcomes.size());
  std::ranges::transform(kOutcomes, names.begin(), [](Outcome each) { return name_of(each); });
  return kOutcomes[section.option("status", 0, names)];
}

Variant read_variant(Section& section, const std::string& name, const Constants& constants,
                     Purpose usual) {
  const std::string refusal = section.text("refused", "");
  return {name,
          read_map(section, "set"),
          read_map(section, "shortened"),
          read_constants(section, constants),
          section.count("seeds", 1, {1, 100'000}),
          section.count("shortened_seeds", 1, {1, 1000}),
          refusal.empty() ? read_status(section) : Outcome::refused,
          section.choices("fidelities", fidelity_names()),
          read_purpose(section, usual),
          refusal};
}

Expectation read_expectation(Section& section, const std::vector<std::string>& variants) {
  Expectation expectation;
  expectation.measure = read_expression(section, "measure");
  expectation.what = section.text("what", expectation.measure.text);
  expectation.basis = section.choice("basis", "assumed", {"stated", "assumed", "theory"});
  expectation.unit = section.text("unit", "");
  expectation.variants =
      section.peek("for") == "each" ? variants : section.choices("for", variants);
  for (const char* relation : {"equals", "at_least", "above", "at_most", "below"}) {
    if (section.has(relation))
      expectation.bounds.push_back({relation, read_expression(section, relation)});
  }
  if (section.has("within")) {
    if (!section.has("equals")) section.refuse("within", "goes with equals");
    expectation.within = read_expression(section, "within");
  }
  return expectation;
}

/// Adds a variant for each of its points.
void read_measured_table(Section& section, Vector& vector) {
  const std::string name = section.text("name", "");
  MeasuredTable table{.comparison = {.name = name.empty() ? vector.name : vector.name + ", " + name,
                                     .key = section.text("key", "traffic.size"),
                                     .unit = section.text("unit", ""),
                                     .is_fitted = section.flag("fitted", false)},
                      .measure = read_expression(section, "measure")};
  if (section.has("mean_error"))
    table.most_error = section.number("mean_error", kRequired, {0, 100});
  const Node changes = read_map(section, "set");
  Section& points = section.section("points");
  const std::vector<std::string> outliers = section.choices("outliers", points.keys());
  if (points.keys().size() <= outliers.size())
    section.refuse("points", "should give what was measured at some values, as in {8B: 13.67}");
  for (const std::string& label : points.keys()) {
    const std::optional<Quantity> at = Quantity::parse(label);
    if (!at) points.refuse(label, "should be a number, with or without a unit");
    table.comparison.points.push_back({.label = label,
                                       .at = at->figure(),
                                       .measured = points.number(label, kRequired, {1e-9, 1e15}),
                                       .is_outlier = std::ranges::count(outliers, label) != 0});
    Variant variant{.name = name.empty() ? label : fmt::format("{}-{}", name, label),
                    .changes = changes,
                    .constants = vector.constants};
    if (std::ranges::count(vector.variants, variant.name, &Variant::name) != 0)
      section.refuse("name", "is needed, and must differ from that of every other table");
    variant.changes.children.push_back(parse_yaml(label, points.where(label)));
    variant.changes.children.back().key = table.comparison.key;
    table.variants.push_back(variant.name);
    vector.variants.push_back(std::move(variant));
  }
  vector.measured.push_back(std::move(table));
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".yaml" || entry.path().extension() == ".yml")
      files.insert(entry);
  }
  return {files.begin(), files.end()};
}

}  // namespace

Node Vector::scenario_of(const Variant& variant, bool short_run) const {
  Node document = scenario;
  const auto apply = [&](const Node& changes) {
    for (const Node& change : changes.children) document.set(change.key, change);
  };
  apply(variant.changes);
  if (short_run && shortened) {
    apply(*shortened);
    apply(variant.shortened);
  }
  return document;
}

Vector read_vector(const Node& document, const fs::path& file) {
  std::vector<std::string> no_warnings;
  Section root(document, "", no_warnings);
  Vector vector;
  vector.name =
      (fs::absolute(file).lexically_normal().parent_path().filename() / file.stem()).string();
  if (!root.is_map("scenario")) {
    root.refuse("scenario",
                "is missing: a vector holds a scenario and what to expect of it. "
                "To simulate a plain scenario, use weft run");
  }
  vector.scenario = read_map(root, "scenario");
  vector.title = root.text("title", "");
  vector.source = root.text("source", "");
  vector.stated = read_words(root, "stated");
  vector.assumed = read_words(root, "assumed");
  vector.notes = read_words(root, "notes");
  vector.fidelities = root.choices("fidelities", fidelity_names());
  if (root.has("shortened")) vector.shortened = read_map(root, "shortened");
  vector.constants = read_constants(root, {});

  Section& variants = root.section("variants");
  std::vector<std::string> names = variants.keys();
  if (names.empty() && !root.has("measured")) names = {"base"};
  for (const std::string& name : names) {
    vector.variants.push_back(read_variant(variants.section(name), name, vector.constants,
                                           read_purpose(root, Purpose::run)));
  }
  for (Section* item : root.sections("measured")) read_measured_table(*item, vector);
  for (Section* item : root.sections("expect")) {
    vector.expectations.push_back(read_expectation(*item, names));
  }
  root.refuse_unknown_keys();

  const bool judges =
      std::ranges::any_of(vector.expectations,
                          [](const Expectation& each) { return !each.bounds.empty(); }) ||
      std::ranges::any_of(vector.measured,
                          [](const MeasuredTable& each) { return each.most_error.has_value(); }) ||
      std::ranges::any_of(vector.variants,
                          [](const Variant& each) { return each.status != Outcome::complete; });
  if (!judges)
    root.refuse("expect", "should hold an expectation with a bound, or nothing could fail");
  return vector;
}

std::vector<fs::path> vector_files(const std::string& suite_or_file) {
  const fs::path suites = product_folder("vectors");
  for (const fs::path& place :
       {fs::path(suite_or_file), suites / suite_or_file, suites / (suite_or_file + ".yaml")}) {
    std::error_code ignored;
    if (!exists(place, ignored)) continue;
    std::vector<fs::path> files = is_directory(place) ? files_in(place) : std::vector{place};
    if (!files.empty()) return files;
  }
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(suites)) {
    if (entry.is_directory()) names.insert(entry.path().filename().string());
  }
  for (const char* data : kDataFolders) names.erase(data);
  throw InputError(
      Location::of(suite_or_file),
      fmt::format("no such vector or suite; the suites are {}", fmt::join(names, ", ")));
}

}  // namespace weft
