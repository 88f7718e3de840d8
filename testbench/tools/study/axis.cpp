#include "study/axis.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "expression/quantity.hpp"
#include "output/json_text.hpp"

namespace weft {
namespace {

/// At the commas that are outside brackets and quotes.
std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items(1);
  int depth = 0;
  char quote = '\0';
  for (const char letter : list) {
    if (quote != '\0') {
      if (letter == quote) quote = '\0';
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == ',' && depth == 0) {
      items.emplace_back();
      continue;
    } else {
      depth += static_cast<int>(letter == '[' || letter == '{') -
               static_cast<int>(letter == ']' || letter == '}');
    }
    items.back() += letter;
  }
  for (std::string& item : items) boost::trim(item);
  return items;
}

/// FROM..TO, FROM..TO:STEP or FROM..TO:xFACTOR. False if the text does not start like one.
bool add_range(const std::string& text, const Location& where, Axis& axis) {
  const std::size_t dots = text.find("..");
  const auto part = [&](std::size_t first, std::size_t end) {
    return boost::trim_copy(text.substr(first, end - first));
  };
  const std::optional<Quantity> from = Quantity::parse(part(0, dots));
  if (dots == std::string::npos || !from) return false;
  const auto require = [&](bool holds, const std::string& rule) {
    if (!holds) throw InputError(where, fmt::format("the range '{}' {}", text, rule));
  };
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const std::optional<Quantity> to = Quantity::parse(part(dots + 2, colon));
  require(to && to->dimension == from->dimension && to->value >= from->value,
          "should rise between two values of one kind, as 64KiB..1MiB:x2 or 0.1..0.9:0.1 do");

  const bool is_whole =
      from->dimension == nullptr && from->value == std::round(from->value) && to->value > 1;
  require(colon < text.size() || is_whole, "needs a step after a colon, or a factor such as :x2");
  const std::string by = colon < text.size() ? part(colon + 1, text.size()) : "1";
  const bool multiplies = by.starts_with('x');
  const Quantity step = Quantity::parse(by.substr(multiplies ? 1 : 0)).value_or(Quantity{});
  require(multiplies ? step.dimension == nullptr && step.value > 1 && from->value > 0
                     : step.dimension == from->dimension && step.value > 0,
          multiplies ? "should start above 0, and have a factor above 1"
                     : "should have a step above 0, in a unit like that of its ends");

  const long double steps = multiplies ? std::log(to->value / from->value) / std::log(step.value)
                                       : (to->value - from->value) / step.value;
  require(steps + axis.values.size() < kMostRuns,
          fmt::format("has more than {} values, the limit", kMostRuns));
  for (int index = 0; index <= steps + 1e-9L; ++index) {
    const std::string value = from->with(multiplies ? from->value * std::pow(step.value, index)
                                                    : from->value + index * step.value)
                                  .text();
    if (index == 0 || value != axis.values.back().text)
      axis.values.push_back({value,
                             {.kind = Node::Kind::scalar,
                              .text = value,
                              .is_literal = from->dimension == nullptr,
                              .where = where}});
  }
  return true;
}

}  // namespace

std::optional<std::string> Axis::unit() const {
  std::optional<std::string> shared;
  for (const Value& value : values) {
    const std::optional<Quantity> quantity = Quantity::parse(value.text);
    if (!quantity || quantity->unit() != shared.value_or(quantity->unit())) return std::nullopt;
    shared = quantity->unit();
  }
  return shared;
}

Axis Axis::parse(const std::string& key, const std::string& list, const Location& where) {
  Axis axis{key};
  for (const std::string& item : items_of(list)) {
    if (item.empty())
      throw InputError(where,
                       fmt::format("'{}' has an empty value; write a list such as 1,2,4", list));
    if (!add_range(item, where, axis)) axis.values.push_back({item, parse_yaml(item, where)});
  }
  return axis;
}

Axis Axis::read(const Node& values) {
  if (values.kind == Node::Kind::scalar) return parse(values.key, values.text, values.where);
  if (values.kind != Node::Kind::list || values.children.empty())
    throw InputError(values.where,
                     values.key + " should have a list of values, or a range such as 1us..8us:x2");
  Axis axis{values.key};
  for (const Node& item : values.children) {
    const bool is_plain = item.kind == Node::Kind::scalar;
    if (!is_plain || !add_range(item.text, item.where, axis))
      axis.values.push_back({is_plain ? item.text : boost::json::serialize(to_json(item)), item});
  }
  return axis;
}

}  // namespace weft
