#pragma once

#include <string>
#include <vector>

namespace weft {

/// Users' text, safe to print: control characters become escapes.
std::string printable(const std::string& text);

/// Columns of text for a terminal.
class Table {
 public:
  /// A letter a column: `l` or `r`.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}

  void add(std::vector<std::string> row);
  std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace weft
