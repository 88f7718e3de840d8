#include "traces/pytorch.hpp"

#include <array>
#include <boost/json/parse.hpp>
#include <charconv>

namespace weft::pytorch {
namespace {

/// Takes a number and the ", " after it.
template <class Whole>
bool take_number(std::string_view& text, Whole& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = {end, text.end()};
  if (error != std::errc{} || !text.starts_with(", ")) return false;
  text.remove_prefix(2);
  return true;
}

}  // namespace

/// They are JSON, inside a list of one string. A group of all ranks gives only its size.
std::optional<Groups> groups_in(std::string_view arguments) try {
  Groups groups;
  const std::size_t from = arguments.find("[{");
  const std::size_t to = arguments.rfind("}]");
  if (from == std::string::npos || to == std::string::npos ||
      arguments.find("pg_name") == std::string::npos)
    return groups;
  const boost::json::value list = boost::json::parse(arguments.substr(from, to + 2 - from));
  for (const boost::json::value& group : list.as_array()) {
    std::vector<int>& ranks = groups[std::string(group.at("pg_name").as_string())];
    for (const boost::json::value& rank : group.at("ranks").as_array())
      ranks.push_back(rank.to_number<std::uint16_t>());
    const boost::json::value* size = group.as_object().if_contains("group_size");
    if (!ranks.empty() || size == nullptr) continue;
    if (size->to_number<std::uint64_t>() > kMaxRanks) return std::nullopt;
    ranks = span_of(0, size->to_number<int>());
  }
  return groups;
} catch (const std::exception&) {
  return std::nullopt;
}

/// Each is [ID, STORAGE, OFFSET, ELEMENTS, BYTES_OF_EACH, 'DEVICE']. Storage 0 is none.
std::vector<Extent> tensors_in(std::string_view arguments) {
  std::vector<Extent> tensors;
  for (std::size_t at = 0; (at = arguments.find('[')) != std::string_view::npos;) {
    arguments.remove_prefix(at + 1);
    std::array<std::uint64_t, 5> fields{};
    std::size_t read = 0;
    while (read < fields.size() && take_number(arguments, fields[read])) ++read;
    const auto [id, storage, offset, elements, bytes] = fields;
    if (read == fields.size() && arguments.starts_with('\'') && storage != 0 && elements != 0)
      tensors.push_back({storage, offset * bytes, (offset + elements) * bytes});
  }
  return tensors;
}

std::vector<Extent> results_of(std::string_view inputs, std::string_view outputs) {
  std::vector<Extent> returned = tensors_in(outputs);
  return returned.empty() ? tensors_in(inputs) : returned;
}

std::optional<Launcher> launcher_of(std::string_view name, std::string_view inputs,
                                    std::string_view outputs) {
  if (!name.starts_with("c10d::")) return std::nullopt;
  Launcher launcher{.results = results_of(inputs, outputs)};
  // In these three, the rank follows the tensors and the process group.
  constexpr std::string_view kGroup = "'<Object>', ";
  const std::size_t at = inputs.find(kGroup);
  if ((name == "c10d::send" || name == "c10d::recv_" || name == "c10d::broadcast_") &&
      at != std::string_view::npos) {
    inputs.remove_prefix(at + kGroup.size());
    if (std::uint16_t rank = 0; take_number(inputs, rank)) launcher.rank = rank;
  }
  return launcher;
}

}  // namespace weft::pytorch
