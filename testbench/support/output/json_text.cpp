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
