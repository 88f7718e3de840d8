#pragma once

// What the files of the ns-3 RDMA simulators, HPCC and ConWeave, have in common.

#include <fmt/format.h>

#include "input/lines.hpp"

namespace weft::ns3 {

/// The line holds nothing but numbers.
inline bool is_numeric(Lines line) {
  while (line.has_number()) line.take();
  return line.word().empty();
}

/// On its first line of numbers, which tell its files apart; 0 if a line of anything else follows.
inline int first_numbers(const TextFile& start) {
  Lines lines(start);
  if (!lines.skip_title(is_numeric)) return 0;
  const int count = lines.words_left();
  return !lines.next_line() || lines.has_number() ? count : 0;
}

/// Their own files go on, with more records and then prose.
inline void stop_reading(Lines& lines, Section& section, std::int64_t count, const char* what) {
  if (lines.onward().word().empty()) return;
  section.warn_at(lines.where(),
                  fmt::format("the file declares {} {}, so the rest is not read", count, what));
}

/// Goes on to a record that the file has declared.
inline void require_record(Lines& lines, const Location& head, std::int64_t read,
                           std::int64_t count, const char* what) {
  if (lines.onward().has_number()) return;
  throw InputError(head, fmt::format("it declares {} {}, and they end after {}, at line {}", count,
                                     what, read, lines.where().line));
}

}  // namespace weft::ns3
