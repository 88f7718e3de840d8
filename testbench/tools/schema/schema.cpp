#include "schema/schema.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <map>

#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "schema/key_text.hpp"
#include "topology/topology.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr const char* kNumberPattern = R"(^\+?[0-9.]+([eE][-+]?[0-9]+)?\s*)";

json::object text_ending_in(const std::string& units) {
  return {{"type", "string"}, {"pattern", fmt::format("{}({})$", kNumberPattern, units)}};
}

json::object quantity_schema(const Dimension& dimension) {
  std::vector<std::string_view> units;
  for (const auto some : {dimension.written, dimension.also_read}) {
    for (const Dimension::Unit& unit : some) units.push_back(unit.name);
  }
  return text_ending_in(fmt::to_string(fmt::join(units, "|")));
}

/// The forms of the key's own type.
json::array typed_forms(const Key& key) {
  const Key::Description& value = key.description();
  const auto within_range = [&](const char* type) {
    return json::object{{"type", type},
                        {"minimum", static_cast<double>(value.range.least)},
                        {"maximum", static_cast<double>(value.range.most)}};
  };
  json::array forms;
  if (value.type == Key::Type::whole) forms.push_back(within_range("integer"));
  if (value.type == Key::Type::number) forms = {within_range("number"), text_ending_in("%?")};
  if (value.type == Key::Type::quantity) forms.push_back(quantity_schema(*value.dimension));
  if (value.type == Key::Type::flag) forms.push_back(json::object{{"type", "boolean"}});
  return forms;
}

json::value default_value(const Key& key) {
  const Key::Description& value = key.description();
  if (value.usual_text) return json::string(*value.usual_text);
  if (!value.usual_number) return nullptr;
  if (value.type == Key::Type::flag) return *value.usual_number != 0;
  if (value.dimension != nullptr) return json::string(number_text(key, *value.usual_number));
  return static_cast<double>(*value.usual_number);
}

std::string description(const char* meaning, const std::string& values, const std::string& usual) {
  return fmt::format("{} It takes: {}. Default: {}.", meaning, values, usual);
}

/// A topology that a user has added may read keys that it has not declared.
bool has_undeclared_topology() {
  return std::ranges::any_of(Topologies::names(), [](const std::string& kind) {
    return std::ranges::count(KeyTable::all(), kind, &KeyTable::name) == 0;
  });
}

/// Each congestion control has a map of its tunables.
void add_tunables(json::object& properties) {
  for (const std::string& name : CongestionControls::names()) {
    const auto tunables = CongestionControls::get(name).tunables;
    if (tunables == nullptr) continue;
    json::object own;
    for (const Tunable& tunable : tunables(NicSpec(), Rate())) {
      const Dimension* dimension = dimension_of(tunable.unit);
      json::object form = dimension != nullptr
                              ? quantity_schema(*dimension)
                              : json::object{{"type", json::array{"number", "string"}}};
      form["description"] =
          description(tunable.meaning, values_text(tunable), default_text(tunable));
      own[tunable.name] = std::move(form);
    }
    properties[name] = {{"type", json::array{"object", "null"}},
                        {"properties", std::move(own)},
                        {"additionalProperties", false}};
  }
}

json::object map_schema(const std::string& parent, bool is_entry = false);

json::object key_schema(const KeyTable& table, const Key& key, const std::string& parent) {
  const OtherForms& others = key.other_forms();
  const json::object word{{"type", json::array{"string", "number"}}};
  const std::string name = table.name() + '.' + key.name();
  json::array forms = typed_forms(key);
  if (const std::vector<std::string> words = words_of(key); !words.empty())
    forms.push_back(json::object{{"enum", json::array(words.begin(), words.end())}});
  if (key.description().type == Key::Type::text || others.text) forms.push_back(word);
  if (others.bdps) forms.push_back(text_ending_in("BDP"));
  if (others.list) forms.push_back({{"type", "array"}, {"items", word}});
  if (others.map) forms.push_back(map_schema(name));
  if (others.maps) forms.push_back({{"type", "array"}, {"items", map_schema(name)}});
  if (others.any_keys) {
    json::object map{{"type", json::array{"object", "null"}}};
    // The map of a choice makes that choice for each of the user's names.
    if (!key.options().empty()) map["additionalProperties"] = forms.front();
    if (others.refines) map["additionalProperties"] = map_schema(parent, true);
    forms.push_back(std::move(map));
  }
  json::object schema =
      forms.size() == 1 ? forms.front().as_object() : json::object{{"anyOf", forms}};
  schema["description"] = description(key.meaning(), values_text(key), default_text(key));
  if (json::value usual = default_value(key); !usual.is_null())
    schema["default"] = std::move(usual);
  return schema;
}

/// Of the map under TABLE.KEY or, if that is empty, of the whole scenario. An entry under its `for`
/// has the same keys, but for that one.
json::object map_schema(const std::string& parent, bool is_entry) {
  std::map<std::string, json::array> by_name;  // several kinds may each have a key of one name
  for (const KeyTable* table : KeyTable::all()) {
    if (parent.empty() ? !table->parents().empty()
                       : std::ranges::count(table->parents(), parent) == 0)
      continue;
    const KeyTable& own =
        is_entry && table == &keys::refinement::kTable ? keys::refinement::kEntryTable : *table;
    for (const Key* key : own.keys()) by_name[key->name()].push_back(key_schema(own, *key, parent));
  }
  json::object properties;
  for (const auto& [name, forms] : by_name)
    properties[name] = forms.size() == 1 ? forms.front() : json::object{{"anyOf", forms}};
  if (parent == "scenario.nic") add_tunables(properties);
  return {{"type", json::array{"object", "null"}},
          {"properties", std::move(properties)},
          {"additionalProperties", parent == "scenario.topology" && has_undeclared_topology()}};
}

}  // namespace

json::object scenario_schema() {
  json::object schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                      {"title", "A Weft scenario"}};
  for (const auto& member : map_schema("")) schema.insert(member);
  return schema;
}

}  // namespace weft
