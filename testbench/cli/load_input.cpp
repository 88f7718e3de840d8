#include <fmt/ranges.h>

#include "assume/assumed_scenario.hpp"
#include "cli/commands.hpp"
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
  return {is_result ? *inner : document};
}

}  // namespace

Node load_document(const Arguments& arguments, Purpose purpose) {
  auto [document, study] = load_input(arguments, purpose);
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
  refuse_shared_files(arguments, study.named_files());
  return study;
}

Scenario read_and_warn(const Node& document, Purpose purpose) {
  Scenario scenario = read_scenario(document, purpose);
  for (const std::string& warning : scenario.warnings) fmt::print(stderr, "{}\n", warning);
  return scenario;
}

}  // namespace weft
