#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "assume/assumed_scenario.hpp"
#include "cli/commands.hpp"
#include "output/json_text.hpp"
#include "study/named_files.hpp"
#include "vectors/vector.hpp"

namespace weft {
namespace {

Node variant_of(const Vector& vector, const std::string& name) {
  std::vector<std::string> names;
  for (const Variant& variant : vector.variants) {
    if (variant.name == name || (name.empty() && vector.variants.size() == 1)) {
      return vector.scenario_of(variant, false);
    }
    names.push_back(variant.name);
  }
  throw InputError(Location::of("--variant", 1),
                   fmt::format("choose one of the vector's variants: {}", fmt::join(names, ", ")));
}

/// Leaves a study only the case that is named.
void keep_case(Node& study, const std::string& name) {
  Node* cases = study.find("cases");
  if (cases == nullptr || cases->find(name) == nullptr)
    throw InputError(Location::of("--variant", 1), fmt::format("the study has no case '{}'", name));
  std::erase_if(cases->children, [&](const Node& each) { return each.key != name; });
}

void drop_bench(Node& document) {
  std::erase_if(document.children, [](const Node& each) { return each.key == "verify"; });
}

struct Input {
  Node scenario;
  Node study;
  bool is_assumed = false;
};

/// The file may be a scenario, with or without a study; or hold one, as a result or a vector does;
/// or be another tool's.
Input load_input(const Arguments& arguments, Purpose purpose) {
  const std::string& file = arguments.scenario;
  std::optional<AssumedScenario> assumed = assume_scenario(file, arguments.overrides, purpose);
  if (assumed) fmt::print(stderr, "{}\n", assumed->note);
  Node document = assumed ? std::move(assumed->document) : load_yaml(file);
  if (document.kind == Node::Kind::scalar) refuse_unknown(file);
  const Node* inner = document.find("scenario");
  const bool is_result = inner != nullptr && document.find("format") != nullptr;
  if (inner != nullptr && !is_result)
    return {variant_of(read_vector(document, file), arguments.variant)};
  if (const Node* found = document.find("study")) {
    Node study = *found;
    if (!arguments.variant.empty()) keep_case(study, arguments.variant);
    std::erase_if(document.children, [](const Node& each) { return each.key == "study"; });
    return {std::move(document), std::move(study)};
  }
  if (!arguments.variant.empty())
    throw InputError(Location::of("--variant", 1),
                     "only a vector has variants, and only a study cases");
  return {is_result ? *inner : document, {}, assumed.has_value()};
}

/// What is assumed around another tool's file must hold for every value that a study gives.
void check_assumptions(const Arguments& arguments, const Study& study) {
  const std::string assumed = to_json_text(to_json(study.scenario));
  for (const Axis& axis : study.axes) {
    const std::set<std::string> decisive{"preset",   "traffic",       "traffic.file",
                                         "topology", "topology.file", "topology.kind"};
    if (!decisive.contains(axis.key)) continue;
    for (const Axis::Value& value : axis.values) {
      Overrides overrides = arguments.overrides;
      overrides.settings.push_back(axis.key + '=' + to_json_text(to_json(value.node)));
      std::optional<AssumedScenario> own;
      try {
        own = assume_scenario(arguments.scenario, overrides, Purpose::run);
      } catch (const InputError& error) {
        throw InputError(
            boost::replace_first_copy(std::string(error.what()), "and --set", "and --vary"));
      }
      // A whole section replaces the one that is assumed.
      if (axis.key == "traffic" || axis.key == "topology") continue;
      if (to_json_text(to_json(own->document)) == assumed) continue;
      throw InputError(value.node.where,
                       fmt::format("{}={} cannot go with what is assumed around {}; name that file "
                                   "in a scenario, and vary the scenario",
                                   axis.key, value.text, arguments.scenario));
    }
  }
}

}  // namespace

Node load_document(const Arguments& arguments, Purpose purpose) {
  auto [document, study, is_assumed] = load_input(arguments, purpose);
  const Node* cases = arguments.variant.empty() ? nullptr : study.find("cases");
  if (const Node* changes = cases != nullptr ? cases->children.front().find("set") : nullptr) {
    for (const Node& change : changes->children) document.set(change.key, change);
  }
  arguments.overrides.apply_to(document);
  if (purpose != Purpose::verification) drop_bench(document);
  refuse_shared_files(arguments, files_named_in(document));
  return document;
}

Study load_study(const Arguments& arguments, bool is_sizing) {
  Input input = load_input(arguments, Purpose::run);
  drop_bench(input.scenario);
  Study study = read_study(std::move(input.scenario), input.study, arguments.study, is_sizing);
  study.overrides = arguments.overrides;
  study.synthesis = arguments.synthesis;
  study.refuse_overlaps();
  if (input.is_assumed) check_assumptions(arguments, study);
  for (const std::string& warning : study.warnings) fmt::print(stderr, "{}\n", warning);
  refuse_shared_files(arguments, study.named_files());
  return study;
}

Plan read_and_warn(const Node& document, Purpose purpose) {
  Plan plan = resolve(document, purpose);
  for (const std::string& warning : plan.warnings) fmt::print(stderr, "{}\n", warning);
  return plan;
}

}  // namespace weft
