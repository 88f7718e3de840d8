#include "input/lines.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "input/encoding.hpp"

namespace weft {
namespace {

constexpr int kMostTitleLines = 20;
constexpr std::string_view kArrow = "->";

}  // namespace

Lines::Lines(const TextFile& file, std::string_view blanks)
    : blanks_(blanks), rest_(file.text), where_{file.where.file, 0} {}

bool Lines::next_line() {
  for (word_ = line_ = {}; word_.empty() && !rest_.empty(); take()) {
    ++where_.line;
    line_ = take_line(rest_);
    line_ = line_.substr(0, std::min(line_.find('#'), line_.find("//")));
  }
  return !word_.empty();
}

bool Lines::skip_title(const std::function<bool(Lines)>& starts, Section* section) {
  for (int passed = 0; passed <= kMostTitleLines && next_line(); ++passed) {
    if (starts(*this)) return true;
    if (section != nullptr) section->warn_at(where_, "this line is taken for a title");
  }
  return false;
}

Lines& Lines::onward() {
  if (word_.empty()) next_line();
  return *this;
}

int Lines::words_left() const {
  int count = 0;
  for (Lines ahead = *this; !ahead.take().empty();) ++count;
  return count;
}

std::size_t Lines::blank_at(std::string_view text) const {
  return !text.empty() && blanks_.find(text.front()) != std::string_view::npos
             ? 1
             : unseen_blank_at(text);
}

std::string_view Lines::take() {
  while (const std::size_t length = blank_at(line_)) line_.remove_prefix(length);
  std::string_view after = line_;
  while (!after.empty() && blank_at(after) == 0 && !after.starts_with(kArrow))
    after.remove_prefix(1);
  if (line_.starts_with(kArrow)) after.remove_prefix(kArrow.size());
  const std::string_view next = line_.substr(0, line_.size() - after.size());
  line_ = after;
  return std::exchange(word_, next);
}

bool Lines::take(std::string_view word) {
  return word_.size() == word.size() && boost::iequals(word_, word) && !take().empty();
}

std::int64_t Lines::take_whole(Range<std::int64_t> range, std::string_view what) {
  const std::optional<std::int64_t> value = parse_whole(word_, range);
  if (!value)
    refuse(fmt::format("{}, a whole number from {} to {}", what, range.least, range.most));
  take();
  return *value;
}

long double Lines::take_number(Range<long double> range, std::string_view what) {
  const std::optional<long double> value = parse_number(word_);
  if (!value || *value < range.least || *value > range.most) {
    refuse(fmt::format("{}, a number from {:g} to {:g}{}", what, range.least, range.most,
                       word_.find(',') != std::string_view::npos ? ", with no comma" : ""));
  }
  take();
  return *value;
}

Time Lines::take_time(Time unit, Time most, std::string_view what) {
  const auto scale = static_cast<long double>(unit.count());
  return Time{std::llround(take_number({0, most.count() / scale}, what) * scale)};
}

std::int64_t Lines::take_quantity(const Dimension& dimension, Range<std::int64_t> range,
                                  std::string_view what) {
  Lines after = *this;
  std::string text(after.take());
  if (has_number() && !after.has_number()) text += after.take();  // its unit stands apart
  const std::optional<long double> value = dimension.parse_any_case(text);
  if (!value || *value < range.least || *value > range.most) {
    refuse(fmt::format("{}, from {} to {} and with its unit", what, dimension.format(range.least),
                       dimension.format(range.most)));
  }
  *this = after;
  return static_cast<std::int64_t>(*value);
}

Lines& Lines::ungrouped(long double most) {
  const std::size_t point = word_.find_first_not_of("0123456789");
  if (point >= 1 && point <= 3 && word_.size() == point + 4 && word_[point] == '.' &&
      !word_.starts_with('0') &&
      word_.find_first_not_of("0123456789", point + 1) == std::string_view::npos &&
      *parse_number(word_) * 1000 <= most) {
    throw InputError(
        where_,
        fmt::format("{} is ambiguous, since its point may part thousands; write {}{} or {:g}{}",
                    in_quotes(word_), word_.substr(0, point), word_.substr(point + 1),
                    *parse_number(word_), word_.ends_with('0') ? "" : "0"));
  }
  return *this;
}

void Lines::expect_end() const {
  if (!word_.empty()) refuse("its end");
}

void Lines::refuse(std::string_view expected) const {
  const std::string found = !word_.empty()  ? "the line has " + in_quotes(word_)
                            : rest_.empty() ? "the file ends"
                                            : "the line ends";
  throw InputError(where_, fmt::format("{} where it should have {}", found, expected));
}

}  // namespace weft
