#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

#include "input/section.hpp"
#include "input/text_file.hpp"

namespace weft {

/// Reads a file of lines of words. Letter case, blank lines and comments after `#` or `//` do not
/// count, and `->` is a word of its own. Throws `InputError`.
class Lines {
 public:
  /// Keeps a view of the file's text. `blanks` part its words.
  explicit Lines(const TextFile& file, std::string_view blanks = " \t");

  /// Goes to the next line that has a word. False at the file's end.
  bool next_line();
  /// Goes to the first line for which `starts` holds, if it is near the top. With a section, it
  /// warns of what it passes.
  bool skip_title(const std::function<bool(Lines)>& starts, Section* section = nullptr);
  /// Goes on to the next word on any line, for a format whose lines do not count.
  Lines& onward();
  /// Before a number that its tool reads as a whole one: refuses 2.000, which some countries write
  /// for 2000, unless that would be above `most`.
  Lines& ungrouped(long double most = std::numeric_limits<long double>::max());

  /// Empty at the line's end.
  std::string_view word() const { return word_; }
  int words_left() const;
  bool has_number() const { return parse_number(word_).has_value(); }
  const Location& where() const { return where_; }

  std::string_view take();
  /// Takes the word if it comes next.
  bool take(std::string_view word);
  std::int64_t take_whole(Range<std::int64_t> range, std::string_view what);
  int take_count(Range<int> range, std::string_view what) {
    return static_cast<int>(take_whole({range.least, range.most}, what));
  }
  long double take_number(Range<long double> range, std::string_view what);
  Time take_time(Time unit, Time most, std::string_view what);
  /// Takes a number and its unit.
  std::int64_t take_quantity(const Dimension& dimension, Range<std::int64_t> range,
                             std::string_view what);
  void expect_end() const;

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  std::size_t blank_at(std::string_view text) const;

  std::string_view blanks_;
  std::string_view rest_;  // these two after the word
  std::string_view line_;
  std::string_view word_;
  Location where_;
};

}  // namespace weft
