#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

/// A cell such as "1.234,5 MB": a number as some country writes it, and perhaps a unit.
class LocalNumber {
 public:
  explicit LocalNumber(std::string_view cell);

  std::string_view unit() const { return unit_; }
  /// The decimal mark that it shows its writer to use, '.' or ','; or nothing.
  std::optional<char> mark() const;
  /// Whether its mark could be a decimal one or part thousands, as in 1,500.
  bool is_ambiguous() const { return digits_.find_first_of(".,") != std::string::npos && !mark(); }
  /// As C writes it. Empty if its groups of digits are not threes.
  std::string plain(char mark) const;

 private:
  std::string digits_;  // with points and commas, and a space for any other separator
  std::string_view exponent_;
  std::string_view unit_;
};

}  // namespace weft
