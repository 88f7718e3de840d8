#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/text_file.hpp"

namespace weft {

/// One statement of a Liberty file: `name : value;`, `name (values);`, or a group, which is
/// `name (values) { statements }`. Its texts point into the file, and have no quotes.
struct LibertyStatement {
  std::string_view name;
  std::vector<std::string_view> values;
  std::vector<LibertyStatement> body;
  int line = 0;

  /// The first statement of that name in its body; null if there is none.
  const LibertyStatement* find(std::string_view wanted) const;
  /// The first value of that statement; empty if there is none.
  std::string_view value_of(std::string_view wanted) const;
  /// Every statement of that name, at any depth.
  std::vector<const LibertyStatement*> all(std::string_view wanted) const;
};

/// The file's `library` group. Throws `InputError`.
LibertyStatement parse_liberty(const TextFile& file);

}  // namespace weft
