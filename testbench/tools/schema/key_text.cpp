#include "schema/key_text.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <sstream>

#include "keys/nic_keys.hpp"

namespace weft {
namespace {

std::string amount_text(const Dimension* dimension, long double amount) {
  if (dimension != nullptr) return dimension->format(std::llround(amount));
  return amount == std::round(amount) ? fmt::format("{:.0f}", amount)
                                      : fmt::format("{}", static_cast<double>(amount));
}

std::string range_text(const Dimension* dimension, Range<long double> range) {
  const std::string least = amount_text(dimension, range.least);
  const std::string most = amount_text(dimension, range.most);
  // Such a bound only keeps a number within its type, and tells a reader nothing.
  if (dimension == nullptr && range.most >= std::numeric_limits<int>::max())
    return least + " or more";
  return dimension != nullptr && range.least == 0 ? "up to " + most : least + " to " + most;
}

}  // namespace

std::string number_text(const Key& key, long double number) {
  const Key::Description& value = key.description();
  if (value.type == Key::Type::flag) return number != 0 ? "true" : "false";
  return amount_text(value.dimension, number);
}

std::vector<std::string> words_of(const Key& key) {
  std::vector<std::string> words = key.options();
  std::istringstream others(key.other_forms().words);
  words.insert(words.end(), std::istream_iterator<std::string>(others), {});
  return words;
}

std::string values_text(const Key& key) {
  using enum Key::Type;
  const Key::Type type = key.description().type;
  const OtherForms& forms = key.other_forms();
  std::vector<std::string> parts;
  if (type == whole || type == number || type == quantity)
    parts.push_back(range_text(key.description().dimension, key.description().range));
  if (type == flag) parts = {"`true`", "`false`"};
  if (type == text || forms.text) parts.emplace_back("text");
  for (const std::string& word : words_of(key)) parts.push_back('`' + word + '`');
  if (forms.bdps) parts.emplace_back("a multiple such as `2BDP`");
  if (forms.map || forms.any_keys) parts.emplace_back("a map");
  if (forms.list) parts.emplace_back("a list");
  if (forms.maps) parts.emplace_back("a list of maps");
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string default_text(const Key& key) {
  const Key::Description& value = key.description();
  if (value.rule != nullptr) return value.rule;
  if (value.usual_text) return '`' + *value.usual_text + '`';
  if (!value.usual_number) return "required";
  const std::string number = number_text(key, *value.usual_number);
  return value.type == Key::Type::flag ? '`' + number + '`' : number;
}

std::string values_text(const Tunable& tunable) {
  return range_text(dimension_of(tunable.unit), {tunable.least, tunable.most});
}

std::string default_text(const Tunable& tunable) {
  return tunable.rule != nullptr ? tunable.rule
                                 : amount_text(dimension_of(tunable.unit), tunable.usual);
}

std::map<std::string, std::string> manual_tables() {
  std::map<std::string, std::string> tables;
  const auto add_row = [&](const std::string& table, const std::array<std::string, 4>& cells) {
    tables.try_emplace(table, "| key | takes | default | meaning |\n|---|---|---|---|\n")
        .first->second +=
        fmt::format("| `{}` | {} | {} | {} |\n", cells[0], cells[1], cells[2], cells[3]);
  };
  for (const KeyTable* table : KeyTable::all()) {
    for (const Key* key : table->keys())
      add_row(table->name(), {key->name(), values_text(*key), default_text(*key), key->meaning()});
  }
  for (const std::string& name : CongestionControls::names()) {
    const auto tunables = CongestionControls::get(name).tunables;
    if (tunables == nullptr) continue;
    for (const Tunable& each : tunables(NicSpec(), Rate())) {
      add_row("nic." + name, {each.name, values_text(each), default_text(each), each.meaning});
    }
  }
  return tables;
}

}  // namespace weft
