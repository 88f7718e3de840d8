#include "output/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <cmath>

namespace weft {
namespace {

/// In a terminal's columns, by fmt's reckoning: a Chinese character takes two.
std::size_t width_of(const std::string& text) {
  const std::size_t padding = fmt::formatted_size("{:<{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

}  // namespace

std::string printable(const std::string& text) {
  std::string safe;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    safe += code < ' ' || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return safe;
}

void Table::add(std::vector<std::string> row) {
  row.resize(alignment_.size());
  std::ranges::transform(row, row.begin(), printable);
  rows_.push_back(std::move(row));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column]));
    }
  }
  std::string out;
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string gap(widths[column] - width_of(row[column]), ' ');
      out += "  " + (alignment_[column] == 'r' ? gap + row[column] : row[column] + gap);
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

std::string cell_text(const boost::json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_bool()) return value.get_bool() ? "yes" : "no";
  if (!value.is_number()) return "-";
  const auto number = value.to_number<double>();
  return std::abs(number) >= 1e5 ? fmt::format("{:.0f}", number) : fmt::format("{:.6g}", number);
}

std::string section_of(const std::string& title, const boost::json::array& rows) {
  if (rows.empty()) return {};
  std::string alignment;
  std::vector<std::vector<std::string>> cells(rows.size() + 1);
  for (const auto& field : rows.front().as_object()) {
    bool has_numbers = false;
    cells[0].emplace_back(field.key());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      has_numbers |= rows[row].at(field.key()).is_number();
      cells[row + 1].push_back(cell_text(rows[row].at(field.key())));
    }
    alignment += has_numbers ? 'r' : 'l';
  }
  Table table(alignment);
  for (std::vector<std::string>& row : cells) table.add(std::move(row));
  return (title.empty() ? "\n" : '\n' + printable(title) + '\n') + table.text();
}

}  // namespace weft
