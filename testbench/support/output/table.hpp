#pragma once

#include <boost/json/array.hpp>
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

/// To six digits, but with every digit of a whole number.
std::string cell_text(const boost::json::value& value);
/// A blank line, a title and a table of objects with equal keys; nothing if there are none.
std::string section_of(const std::string& title, const boost::json::array& rows);

}  // namespace weft
