// A list of flows from a spreadsheet, under a header that names its columns.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <unordered_set>

#include "flow_formats/csv_header.hpp"
#include "flow_formats/local_number.hpp"
#include "input/encoding.hpp"
#include "traffic/flow_file.hpp"

namespace weft::csv {
namespace {

constexpr std::array kTotals{"total", "totals", "grand total", "sum", "合计", "总计"};

const KeyTable kTable{"csv", {"scenario.traffic"}};
const ChoiceKey kDecimal{kTable,
                         "decimal",
                         Rule{"by the file's other numbers"},
                         {"point", "comma"},
                         "Whether `1,500` is one and a half."};

bool starts_as_a_number(std::string_view text) { return text.find_first_of("0123456789.,") == 0; }

bool is_total(std::string_view label) {
  if (label.ends_with(':')) label.remove_suffix(1);
  return std::ranges::any_of(kTotals, [&](std::string_view total) {
    return label.size() == total.size() && boost::iequals(label, total);
  });
}

[[noreturn]] void refuse_totals(const Location& where) {
  throw InputError(where, "this looks like a row of totals; remove it, or give it another name");
}

struct Column {
  std::size_t index;
  std::string unit;
};

/// Reads flows from the rows of a CSV file.
class CsvReader {
 public:
  explicit CsvReader(const FlowFormat::Source& source)
      : section_(source.section), header_(find_header(source.file).value()) {
    if (section_.has(kDecimal)) mark_ = section_.read(kDecimal) == "point" ? '.' : ',';
    for (std::size_t index = 0; index < header_.cells.size(); ++index) add_column(index);
    if (!columns_.contains(Field::size))
      throw InputError(header_.where,
                       "the header has no size; add one such as `size (MB)` or `bytes`");
  }

  FlowList read() {
    for_each_row(header_.rest, header_.where, header_.separator,
                 [&](const Row& row, const Location& where) {
                   add_flow(row, where);
                   return true;
                 });
    for (Flow& flow : list_.flows) {
      if (!flow.name.empty()) continue;
      flow.name = fmt::format("F{}", &flow - list_.flows.data() + 1);
      while (names_.contains(flow.name)) flow.name += '_';
    }
    return std::move(list_);
  }

 private:
  void add_column(std::size_t index) {
    const std::string& cell = header_.cells[index];
    const auto heading = heading_of(cell);
    if (heading && starts_as_a_number(heading->unit))
      throw InputError(header_.where,
                       in_quotes(cell) + " has a number in its unit; multiply the column by it");
    if (heading && columns_.emplace(heading->field, Column{index, heading->unit}).second) return;
    if (heading && heading->field != Field::name)
      throw InputError(header_.where,
                       in_quotes(cell) + " means the same as an earlier column; keep one");
    if (!cell.empty())
      section_.warn_at(header_.where, "column " + in_quotes(cell) + " is not read");
  }

  const std::string& cell_of(Field field, const Row& row) const {
    static const std::string kEmpty;
    const auto column = columns_.find(field);
    return column != columns_.end() && column->second.index < row.size() ? row[column->second.index]
                                                                         : kEmpty;
  }

  void warn_once(const Location& where, const std::string& what) {
    if (warnings_.insert(what).second) section_.warn_at(where, what);
  }

  /// A comma in a number moves its other digits there. The first column may be pandas' index.
  void check_unheaded(const Row& row, const Location& where) {
    for (std::size_t index = 1; index < row.size(); ++index) {
      const bool is_beyond = index >= header_.cells.size();
      if (row[index].empty() || (!is_beyond && !header_.cells[index].empty())) continue;
      if (is_beyond || starts_as_a_number(row[index]))
        throw InputError(
            where, in_quotes(row[index]) +
                       " has no heading; give it one, or put a number with a comma in quotes");
      warn_once(where, "cells with no heading are not read");
    }
  }

  /// Or they move under a heading that is not read.
  void check_after_size(const Row& row, const Location& where) {
    const std::size_t next = columns_.at(Field::size).index + 1;
    const auto is_next = [&](const auto& column) { return column.second.index == next; };
    if (header_.separator == ',' && next < row.size() && row[next].size() == 3 &&
        row[next - 1].size() <= 3 && parse_number(row[next]) &&
        std::ranges::none_of(columns_, is_next))
      warn_once(where, "if the three digits after this size are its own, put it in quotes");
  }

  bool heads_totals(const std::string& cell) const {
    return is_total(cell) && !list_.has_end(cell);
  }

  /// A flow may be named Total too. A spreadsheet adds up the sizes, and hosts that are numbers.
  bool has_sums(const Row& row, std::int64_t bytes) const {
    const auto is_sum = [&](Field field, int Flow::* end) {
      long double sum = 0;
      for (const Flow& flow : list_.flows)
        sum += parse_number(list_.ends[flow.*end].name).value_or(0);
      return parse_number(cell_of(field, row)) == sum;
    };
    long double above = 0;
    for (const Flow& flow : list_.flows) above += flow.bytes;
    // Each size may have been rounded to a byte.
    return 2 * std::abs(above - bytes) <= list_.flows.size() && is_sum(Field::from, &Flow::from) &&
           is_sum(Field::to, &Flow::to);
  }

  void add_flow(const Row& row, const Location& where) {
    if (row.front().starts_with('#'))
      return warn_once(where, "each row that starts with # is taken for a comment");
    const bool may_be_totals = !list_.flows.empty() && (heads_totals(row.front()) ||
                                                        heads_totals(cell_of(Field::from, row)));
    if (may_be_totals && (cell_of(Field::from, row).empty() || cell_of(Field::to, row).empty() ||
                          heads_totals(cell_of(Field::from, row))))
      refuse_totals(where);
    check_unheaded(row, where);
    check_after_size(row, where);
    for (const Field field : {Field::from, Field::to, Field::size}) {
      if (cell_of(field, row).empty())
        throw InputError(where, fmt::format("the row has no {}; fill it in, or remove the row",
                                            in_quotes(header_.cells[columns_.at(field).index])));
    }
    for (const Field field : {Field::from, Field::to, Field::name})
      require_utf8(cell_of(field, row), where);
    const std::int64_t bytes = quantity(Field::size, row, kBytes, kMaxTransferBytes, where);
    if (may_be_totals && has_sums(row, bytes)) refuse_totals(where);
    const Time start{quantity(Field::start, row, kPicoseconds, kLongestTime.count(), where)};
    Flow& flow = list_.add(cell_of(Field::from, row), cell_of(Field::to, row), bytes, start, where);
    flow.name = cell_of(Field::name, row);
    if (!flow.name.empty() && !names_.insert(flow.name).second)
      throw InputError(where, "the name " + in_quotes(flow.name) + " is taken by another flow");
  }

  std::int64_t quantity(Field field, const Row& row, Dimension dimension, std::int64_t most,
                        const Location& where) {
    const std::string& cell = cell_of(field, row);
    if (cell.empty()) return 0;
    const LocalNumber number(cell);
    std::string unit = number.unit().empty() ? columns_.at(field).unit : std::string(number.unit());
    const bool is_in_bytes =
        field == Field::size && (unit.empty() || unit == "B" || unit == "bytes");
    const std::string digits = number.plain(
        number.is_ambiguous() ? mark_for(cell, is_in_bytes, where) : number.mark().value_or('.'));
    if (unit.empty() && parse_number(digits) == 0) return 0;
    if (unit.empty() && field == Field::start)
      throw InputError(where,
                       "the start has no unit; give it one, or head its column `start (us)`");
    if (unit.empty()) {
      warn_once(where, "a size with no unit is taken as bytes");
      unit = 'B';
    }
    std::optional<long double> value = dimension.parse_any_case(digits + unit);
    if (!value && !is_in_bytes) {
      dimension.rounds = true;
      value = dimension.parse_any_case(digits + unit);
      if (value) warn_once(where, "sizes are rounded to whole bytes");
    }
    if (value && *value >= 0 && *value <= most) {
      if (unit.ends_with('b')) warn_once(where, unit + " is taken as bytes, and not as bits");
      return static_cast<std::int64_t>(*value);
    }
    for (const std::string& text : {cell, unit}) require_utf8(text, where);
    throw InputError(where, fmt::format("{} should be a {} of up to {}, such as {}{}",
                                        in_quotes(number.unit().empty() ? cell + ' ' + unit : cell),
                                        field == Field::size ? "size" : "time",
                                        dimension.format(most), dimension.examples,
                                        unit.ends_with('b') ? "; a small b may mean bits" : ""));
  }

  /// By the file's other numbers. Commas between cells suggest a decimal point, but bytes are
  /// whole.
  char mark_for(const std::string& cell, bool is_in_bytes, const Location& where) {
    if (!mark_ && !shown_) shown_ = marks_shown();
    if (!mark_ && shown_->size() == 1) mark_ = *shown_->begin();
    if (mark_) return *mark_;
    if (shown_->empty() && header_.separator == ',' && !is_in_bytes &&
        cell.find('.') != std::string::npos)
      return '.';
    throw InputError(where, in_quotes(cell) +
                                " may have a decimal mark or a separator of thousands; set "
                                "traffic.decimal to point or comma");
  }

  std::set<char> marks_shown() const {
    std::set<char> marks;
    for_each_row(header_.rest, header_.where, header_.separator,
                 [&](const Row& row, const Location& /*where*/) {
                   for (const Field field : {Field::size, Field::start}) {
                     if (const std::optional<char> mark = LocalNumber(cell_of(field, row)).mark())
                       marks.insert(*mark);
                   }
                   return true;
                 });
    return marks;
  }

  Section& section_;
  Header header_;
  std::map<Field, Column> columns_;
  std::optional<char> mark_;
  std::optional<std::set<char>> shown_;
  std::set<std::string> warnings_;
  FlowList list_;
  std::unordered_set<std::string> names_;
};

bool recognises(const TextFile& start) { return find_header(start).has_value(); }
FlowList read(const FlowFormat::Source& source) { return CsvReader(source).read(); }

const bool kAdded =
    FlowFormats::add("a CSV list with the columns from, to and size", {recognises, read});

}  // namespace
}  // namespace weft::csv
