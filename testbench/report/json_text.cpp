#include "report/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

namespace weft {
namespace {

namespace json = boost::json;

bool is_flat(const json::value& value) {
  if (const json::array* items = value.if_array()) {
    return std::ranges::none_of(*items, &json::value::is_structured);
  }
  return std::ranges::none_of(value.get_object(),
                              [](const auto& member) { return member.value().is_structured(); });
}

void write(std::string& out, const json::value& value, std::size_t depth) {
  if (!value.is_structured()) {
    if (!value.is_double()) return static_cast<void>(out += json::serialize(value));
    out += std::isfinite(value.get_double()) ? fmt::format("{}", value.get_double()) : "null";
    return;
  }
  const bool flat = is_flat(value);
  bool first = true;
  const auto separate = [&] {
    if (!first) out += flat ? ", " : ",";
    if (!flat) out += '\n' + std::string(2 * depth + 2, ' ');
    first = false;
  };
  out += value.is_array() ? '[' : '{';
  if (const json::array* items = value.if_array()) {
    for (const json::value& item : *items) {
      separate();
      write(out, item, depth + 1);
    }
  } else {
    for (const auto& member : value.get_object()) {
      separate();
      out += json::serialize(member.key()) + ": ";
      write(out, member.value(), depth + 1);
    }
  }
  if (!flat) out += '\n' + std::string(2 * depth, ' ');
  out += value.is_array() ? ']' : '}';
}

}  // namespace

std::string to_json_text(const json::value& value) {
  std::string out;
  write(out, value, 0);
  return out + '\n';
}

json::value parse_json(const std::string& text) { return json::parse(text); }

json::value to_json(const Node& node) {
  if (node.kind == Node::Kind::list) {
    json::array items;
    for (const Node& child : node.children) items.push_back(to_json(child));
    return items;
  }
  if (node.kind == Node::Kind::map) {
    json::object members;
    for (const Node& child : node.children) members[child.key] = to_json(child);
    return members;
  }
  if (node.kind == Node::Kind::null) return nullptr;
  if (!node.is_literal) return json::string(node.text);
  // Boost.JSON's own reading of a fraction can be a bit off, and a saved scenario must be exact.
  json::value literal = json::parse(node.text);
  return literal.is_double() ? json::value(std::stod(node.text)) : literal;
}

}  // namespace weft
