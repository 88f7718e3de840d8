#include "schema/schema.hpp"

#include <fmt/ranges.h>

#include <boost/json/value.hpp>

#include "schema/survey.hpp"
#include "verify/harness.hpp"

namespace weft {
namespace {

namespace json = boost::json;
using enum Form::Kind;

constexpr const char* kNumber = R"(^\+?[0-9.]+([eE][-+]?[0-9]+)?\s*)";

json::object quantity_of(const Dimension& dimension) {
  std::vector<std::string_view> units;
  for (const auto some : {dimension.written, dimension.also_read}) {
    for (const Dimension::Unit& unit : some) units.push_back(unit.name);
  }
  return {{"type", "string"},
          {"pattern", fmt::format("{}({})$", kNumber, fmt::join(units, "|"))},
          {"description", fmt::format("such as {}", dimension.examples)}};
}

json::object schema_of(const SurveyedKey& key);

json::object map_of(const SurveyedKey& key) {
  json::object properties;
  for (const auto& [name, below] : key.children) {
    if (name != kEveryItem) properties[name] = schema_of(below);
  }
  return {{"type", json::array{"object", "null"}},
          {"properties", std::move(properties)},
          {"additionalProperties", key.has(open_map)}};
}

json::object schema_of(const SurveyedKey& key) {
  json::array forms;
  const auto add = [&](Form::Kind kind, const json::object& form) {
    if (key.has(kind)) forms.push_back(form);
  };
  const json::object word{{"type", json::array{"string", "number"}}};
  add(flag, {{"type", "boolean"}});
  add(choice, {{"enum", json::array(key.options.begin(), key.options.end())}});
  add(whole, {{"type", "integer"}});
  add(number,
      {{"type", json::array{"number", "string"}}, {"pattern", fmt::format("{}%?$", kNumber)}});
  for (const auto& [examples, dimension] : key.dimensions) add(quantity, quantity_of(*dimension));
  if (!key.has(choice)) add(text, word);  // a reader may look at a choice before it takes it
  add(map, map_of(key));
  add(list_of_words, {{"type", "array"}, {"items", word}});
  const auto item = key.children.find(kEveryItem);
  add(list_of_maps,
      {{"type", "array"},
       {"items", item != key.children.end() ? map_of(item->second) : json::object()}});
  if (forms.size() > 1) return {{"anyOf", std::move(forms)}};
  return forms.empty() ? json::object() : forms.front().as_object();
}

}  // namespace

json::object scenario_schema() {
  SurveyedKey root = survey_keys();
  // The commands take these off before the scenario is read.
  for (const char* key : {"study", "verify"}) root.children[key].kinds = {map, open_map};
  // A block on a bench of its own has further keys, which are its harness's.
  SurveyedKey& design = root.children["design"];
  design.kinds.insert(open_map);
  for (const std::string& name : BlockHarnesses::names())
    design.children["interface"].options.insert(name);
  json::object schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "A Weft scenario"}};
  for (const auto& member : map_of(root)) schema.insert(member);
  return schema;
}

}  // namespace weft
