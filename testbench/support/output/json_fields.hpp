#pragma once

// A record lists its fields once, and can then be written as JSON and read back:
//
//   struct Row {
//     std::string name;
//     std::optional<Time> finish;
//
//     void fields(auto& field) {
//       field("name", name);
//       field("finish_ns", finish);  // null if it is empty; `field.if_any` leaves it out instead
//     }
//   };
//
// A time is in nanoseconds. An enum is its name, from the function `names_of` beside it.

#include <algorithm>
#include <boost/json/value.hpp>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "weft/base/time.hpp"

namespace weft {

/// A field of the wrong type, or with an unknown word. Its text is the field's path.
class WrongField : public std::runtime_error {
 public:
  WrongField(const std::string& name, const std::exception& cause)
      : std::runtime_error(
            dynamic_cast<const WrongField*>(&cause) != nullptr ? name + '.' + cause.what() : name) {
  }
};

template <class Value>
boost::json::value json_of(const Value& value);
/// A field that is missing keeps its value. Throws `WrongField`.
template <class Value>
void read_json(const boost::json::value& json, Value& value);

namespace json_fields {

template <class Value>
concept Optional = requires(Value value) { value.has_value(); };
template <class Value>
concept List = std::same_as<Value, std::vector<typename Value::value_type>>;
template <class Value>
concept Named = requires { typename Value::Named; };

/// Adds a record's fields to a JSON object.
struct Writer {
  boost::json::object object;

  void operator()(const char* name, const auto& value) { object.emplace(name, json_of(value)); }
  void if_any(const char* name, const Optional auto& value) {
    if (value) (*this)(name, *value);
  }
  void if_any(const char* name, const List auto& values) {
    if (!values.empty()) (*this)(name, values);
  }
};

/// Fills a record's fields from a JSON object.
struct Reader {
  const boost::json::object& object;

  void operator()(const char* name, auto& value) const {
    try {
      if (const boost::json::value* found = object.if_contains(name)) read_json(*found, value);
    } catch (const std::exception& error) {
      throw WrongField(name, error);
    }
  }
  void if_any(const char* name, auto& value) const { (*this)(name, value); }
};

template <class Value>
concept Record = requires(Value value, Writer writer) { value.fields(writer); };

}  // namespace json_fields

template <class Value>
boost::json::value json_of(const Value& value) {
  if constexpr (json_fields::Optional<Value>) {
    return value ? json_of(*value) : boost::json::value();
  } else if constexpr (json_fields::List<Value>) {
    boost::json::array items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(json_of(item));
    return items;
  } else if constexpr (json_fields::Named<Value>) {
    boost::json::object members;
    for (const auto& [name, member] : value) members[name] = json_of(member);
    return members;
  } else if constexpr (json_fields::Record<Value>) {
    json_fields::Writer writer;
    const_cast<Value&>(value).fields(writer);  // a writer changes nothing
    return std::move(writer.object);
  } else if constexpr (std::is_enum_v<Value>) {
    return names_of(value)[static_cast<std::size_t>(value)];
  } else if constexpr (std::same_as<Value, Time>) {
    return in_ns(value);
  } else {
    return boost::json::value(value);
  }
}

template <class Value>
void read_json(const boost::json::value& json, Value& value) {
  if constexpr (json_fields::Optional<Value>) {
    if (!json.is_null()) read_json(json, value.emplace());
  } else if constexpr (json_fields::List<Value>) {
    for (const boost::json::value& item : json.as_array()) read_json(item, value.emplace_back());
  } else if constexpr (json_fields::Named<Value>) {
    for (const auto& member : json.as_object())
      read_json(member.value(), value.emplace_back(member.key(), typename Value::Named{}).second);
  } else if constexpr (json_fields::Record<Value>) {
    const json_fields::Reader reader{json.as_object()};
    value.fields(reader);
  } else if constexpr (std::is_enum_v<Value>) {
    const auto names = names_of(value);
    const auto found = std::ranges::find(names, std::string_view(json.as_string()));
    if (found == names.end()) throw std::invalid_argument("a name is unknown");
    value = static_cast<Value>(found - names.begin());
  } else if constexpr (std::same_as<Value, Time>) {
    value = Time{std::llround(1000 * json.to_number<double>())};
  } else if constexpr (std::same_as<Value, bool>) {
    value = json.as_bool();
  } else if constexpr (std::is_arithmetic_v<Value>) {
    value = json.to_number<Value>();
  } else if constexpr (std::same_as<Value, std::string>) {
    value = json.as_string();
  } else if constexpr (std::same_as<Value, boost::json::object>) {
    value = json.as_object();
  } else {
    value = json.as_array();
  }
}

template <class Value>
Value from_json(const boost::json::value& json) {
  Value value{};
  read_json(json, value);
  return value;
}

}  // namespace weft
