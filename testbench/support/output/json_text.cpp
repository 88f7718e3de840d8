#include "output/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/stream_parser.hpp>
#include <cmath>

#include "input/text_file.hpp"

namespace weft {
namespace {

namespace json = boost::json;

bool is_structured(const json::value& item) { return item.is_structured(); }
bool is_structured(const json::key_value_pair& member) { return member.value().is_structured(); }

void write(std::string& out, const json::value& value, std::size_t depth);

void write(std::string& out, const json::key_value_pair& member, std::size_t depth) {
  out += json::serialize(member.key()) + ": ";
  write(out, member.value(), depth);
}

/// On one line, unless it holds arrays or objects.
void write_between(std::string_view brackets, std::string& out, const auto& items,
                   std::size_t depth) {
  const bool is_flat =
      std::ranges::none_of(items, [](const auto& item) { return is_structured(item); });
  out += brackets.front();
  for (const auto& item : items) {
    if (&item != items.begin()) out += is_flat ? ", " : ",";
    if (!is_flat) out += '\n' + std::string(2 * depth + 2, ' ');
    write(out, item, depth + 1);
  }
  if (!is_flat) out += '\n' + std::string(2 * depth, ' ');
  out += brackets.back();
}

void write(std::string& out, const json::value& value, std::size_t depth) {
  if (value.is_array()) return write_between("[]", out, value.get_array(), depth);
  if (value.is_object()) return write_between("{}", out, value.get_object(), depth);
  if (!value.is_double()) return static_cast<void>(out += json::serialize(value));
  out += std::isfinite(value.get_double()) ? fmt::format("{}", value.get_double()) : "null";
}

}  // namespace

std::string to_json_text(const json::value& value) {
  std::string out;
  write(out, value, 0);
  out += '\n';
  return out;
}

std::string to_json_text(const json::object& object) {
  std::string out;
  write_between("{}", out, object, 0);
  out += '\n';
  return out;
}

json::value parse_json(const std::string& text) { return json::parse(text); }

json::value load_json(const std::filesystem::path& file) {
  const std::string text = load_text(file).text;
  json::stream_parser parser;
  boost::system::error_code error;
  const auto read = static_cast<std::ptrdiff_t>(parser.write(text, error));
  if (!error) parser.finish(error);
  if (!error) return parser.release();
  const auto line = static_cast<int>(1 + std::count(text.begin(), text.begin() + read, '\n'));
  throw InputError(Location::of(file.string(), line),
                   "this is not the JSON of a result: " + error.message());
}

double significant(double value) {
  return std::strtod(fmt::format("{:.10g}", value).c_str(), nullptr);
}

json::value significant(json::value value) {
  if (value.is_double()) return significant(value.get_double());
  if (json::array* items = value.if_array()) {
    for (json::value& item : *items) item = significant(std::move(item));
  } else if (json::object* members = value.if_object()) {
    for (auto& member : *members) member.value() = significant(std::move(member.value()));
  }
  return value;
}

double rounded(double value) { return std::round(value * 1e6) / 1e6; }

std::optional<double> gbps(double bytes, Time time) {
  return time > Time{} ? std::optional(rounded(8 * bytes / in_ns(time))) : std::nullopt;
}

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
  return literal.is_double() ? json::value(std::strtod(node.text.c_str(), nullptr)) : literal;
}

}  // namespace weft
