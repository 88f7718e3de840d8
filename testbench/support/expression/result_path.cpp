#include "expression/result_path.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "input/spelling.hpp"

namespace weft {
namespace {

namespace json = boost::json;

const json::value& item_of(const json::array& items, std::string_view step) {
  for (const json::value& item : items) {
    const json::value* name = item.is_object() ? item.get_object().if_contains("name") : nullptr;
    if (name != nullptr && name->is_string() && name->get_string() == step) return item;
  }
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
  if (error == std::errc{} && end == step.end() && index < items.size()) return items[index];
  throw std::invalid_argument(fmt::format("no item is named or numbered '{}'", step));
}

bool is_copy_of(const json::value& item, std::string_view step) {
  const json::value* name = item.is_object() ? item.get_object().if_contains("name") : nullptr;
  return name != nullptr && name->is_string() &&
         name->get_string().starts_with(fmt::format("{}#", step));
}

const json::value& member_of(const json::object& members, std::string_view step) {
  if (const json::value* member = members.if_contains(step)) return *member;
  std::vector<std::string> known;
  for (const auto& member : members) known.emplace_back(member.key());
  throw std::invalid_argument(
      fmt::format("a result has no '{}' there; did you mean '{}'?", step, nearest(step, known)));
}

void collect(const json::value& value, std::string_view path, Numbers& found) {
  if (path.empty()) {
    if (value.is_bool()) return found.push_back(value.get_bool() ? 1 : 0);
    if (!value.is_number() && !value.is_null()) throw std::invalid_argument("it is not a number");
    return found.push_back(value.is_null() ? std::nan("") : value.to_number<double>());
  }
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (const json::object* members = value.if_object())
    return collect(member_of(*members, step), rest, found);
  if (!value.is_array())
    throw std::invalid_argument(fmt::format("a plain value has no '{}'", step));
  const std::size_t before = found.size();
  for (const json::value& item : value.get_array()) {
    if (step == "*" || is_copy_of(item, step)) collect(item, rest, found);
  }
  if (step != "*" && found.size() == before) collect(item_of(value.get_array(), step), rest, found);
}

}  // namespace

Numbers numbers_at(const json::object& root, const std::string& path) {
  if (path.empty()) throw std::invalid_argument("it is not a number");
  const std::size_t step = std::min(path.find('.'), path.size());
  Numbers found;
  collect(member_of(root, std::string_view(path).substr(0, step)),
          std::string_view(path).substr(std::min(step + 1, path.size())), found);
  return found;
}

}  // namespace weft
