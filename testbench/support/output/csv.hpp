#pragma once

#include <boost/algorithm/string/replace.hpp>
#include <string>

namespace weft {

/// Text as a field of RFC 4180, and never as something that a spreadsheet would calculate.
inline std::string csv_text(std::string text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@\t\r\n") == first)
    text.insert(0, 1, '\'');
  // Where the comma is a decimal sign, spreadsheets split at a semicolon or a tab.
  if (text.find_first_of(",;\t\"\n\r") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace weft
