#include "input/time_span.hpp"

#include "input/section.hpp"

namespace weft {
namespace {

std::optional<Time> time_in(std::string_view text, Time usual) {
  if (text.empty()) return usual;
  const auto ps = kPicoseconds.parse(text);
  if (!ps || *ps < 0 || *ps > kLongestTime.count()) return std::nullopt;
  return Time{static_cast<std::int64_t>(*ps)};
}

}  // namespace

std::pair<Time, Time> read_time_span(std::string_view text, const Location& where) {
  if (const std::size_t dots = text.find(".."); dots != std::string_view::npos) {
    const std::optional<Time> from = time_in(text.substr(0, dots), Time{});
    const std::optional<Time> to = time_in(text.substr(dots + 2), kNever);
    if (from && to && *from < *to) return {*from, *to};
  }
  throw InputError(where, "should be two rising times, such as 2us..2.5us; either may be left out");
}

}  // namespace weft
