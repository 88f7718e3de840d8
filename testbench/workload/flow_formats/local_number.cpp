#include "flow_formats/local_number.hpp"

#include <algorithm>
#include <array>

namespace weft {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr auto kSeparators =
    std::to_array<std::string_view>({" ", "\u00a0", "\u202f", "'", "\u2019", "_"});

bool take_separator(std::string_view& text) {
  const auto* found =
      std::ranges::find_if(kSeparators, [&](auto each) { return text.starts_with(each); });
  if (found != kSeparators.end()) text.remove_prefix(found->size());
  return found != kSeparators.end();
}

}  // namespace

LocalNumber::LocalNumber(std::string_view cell) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  do {
    const std::string_view part = cell.substr(0, cell.find_first_not_of("0123456789.,"));
    if (!digits_.empty() && !part.empty()) digits_ += ' ';
    digits_ += part;
    cell.remove_prefix(part.size());
  } while (take_separator(cell));
  if (cell.starts_with('e') || cell.starts_with('E'))
    exponent_ = cell.substr(0, cell.find_first_not_of("+-0123456789", 1));
  unit_ = cell.substr(exponent_.size());
  while (take_separator(unit_)) {
  }
}

std::optional<char> LocalNumber::mark() const {
  const std::size_t last = digits_.find_last_of(".,");
  if (last == std::string::npos) return std::nullopt;
  if (digits_.find(digits_[last]) != last) return digits_[last] == '.' ? ',' : '.';
  const bool could_group = digits_.find_first_not_of(kDigits) == last && last >= 1 && last <= 3 &&
                           digits_.size() == last + 4 && digits_.front() != '0' &&
                           exponent_.empty();
  return could_group ? std::nullopt : std::optional(digits_[last]);
}

std::string LocalNumber::plain(char mark) const {
  const std::string_view whole = std::string_view(digits_).substr(0, digits_.find(mark));
  const bool has_groups = whole.find_first_not_of(kDigits) != std::string_view::npos;
  std::string text;
  for (std::size_t left = whole.size(); const char each : whole) {
    const bool is_digit = kDigits.find(each) != std::string_view::npos;
    if (has_groups && is_digit == (left % 4 == 0)) return {};
    if (is_digit) text += each;
    --left;
  }
  if (whole.size() < digits_.size()) text.append(".").append(digits_, whole.size() + 1);
  return text.append(exponent_);
}

}  // namespace weft
