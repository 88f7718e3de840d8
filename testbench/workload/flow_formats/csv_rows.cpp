#include "flow_formats/csv_rows.hpp"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "input/encoding.hpp"

namespace weft {
namespace {

std::string_view trimmed(std::string_view cell) {
  for (std::size_t before = 0; std::exchange(before, cell.size()) != cell.size();) {
    cell.remove_prefix(cell.starts_with(' ') ? 1 : unseen_blank_at(cell));
    if (cell.ends_with(' ')) cell.remove_suffix(1);
    for (const std::string_view blank : kUnseenBlanks) {
      if (cell.ends_with(blank)) cell.remove_suffix(blank.size());
    }
  }
  return cell;
}

/// Owns one of libcsv's parsers.
class Parser {
 public:
  explicit Parser(char separator) {
    csv_init(&parser_, CSV_STRICT);
    csv_set_delim(&parser_, separator);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  /// False if it breaks the rules of quoting.
  bool feed(std::string_view text) {
    const auto on_cell = [](void* cell, std::size_t size, void* self) {
      static_cast<Parser*>(self)->row.emplace_back(trimmed({static_cast<char*>(cell), size}));
    };
    const auto on_end = [](int /*terminator*/, void* self) {
      static_cast<Parser*>(self)->is_in_row = false;
    };
    return csv_parse(&parser_, text.data(), text.size(), on_cell, on_end, this) == text.size();
  }

  Row row;
  bool is_in_row = false;

 private:
  csv_parser parser_{};
};

}  // namespace

void for_each_row(std::string_view text, Location before, char separator,
                  const std::function<bool(const Row&, const Location&)>& visit) {
  Parser parser(separator);
  Location where = std::move(before);  // that the row starts
  for (int number = where.line + 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    if (!parser.is_in_row) {
      const bool is_comment =
          line.starts_with('#') && line.find(separator) == std::string_view::npos;
      if (is_comment || line.find_first_not_of(" \t") == std::string_view::npos) continue;
      parser.row.clear();
      parser.is_in_row = true;
      where.line = number;
    }
    if (!parser.feed(line) || !parser.feed("\n"))
      throw InputError(
          where, "a quote is out of place; put the whole cell in quotes, and double any within it");
    if (parser.is_in_row || std::ranges::all_of(parser.row, &std::string::empty)) continue;
    if (!visit(parser.row, where)) return;
  }
  if (parser.is_in_row) throw InputError(where, "a quote opens here, and is never closed");
}

}  // namespace weft
