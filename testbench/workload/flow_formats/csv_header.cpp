#include "flow_formats/csv_header.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>
#include <set>

namespace weft::csv {
namespace {

constexpr int kMostTitleLines = 50;
constexpr int kMostHeaderLines = 10;
constexpr std::size_t kLongestHeading = 100;

const std::map<std::string, Field> kHeadings{
    {"from", Field::from},      {"src", Field::from},    {"source", Field::from},
    {"sender", Field::from},    {"源", Field::from},     {"发送方", Field::from},
    {"to", Field::to},          {"dst", Field::to},      {"dest", Field::to},
    {"destination", Field::to}, {"receiver", Field::to}, {"目的", Field::to},
    {"目标", Field::to},        {"接收方", Field::to},   {"size", Field::size},
    {"bytes", Field::size},     {"大小", Field::size},   {"start", Field::start},
    {"开始", Field::start},     {"name", Field::name},   {"名称", Field::name}};
const std::set<std::string> kFillers{"", "flow", "host", "node", "rank", "time", "in", "id", "ip"};
/// Chinese has no spaces, so these part its words, besides meaning nothing.
constexpr std::array kPartings{"（", "）", "\u00a0", "主机", "节点", "地址", "IP", "流量", "时间"};
const std::map<std::string, std::string> kSpelledUnits{
    {"字节", "B"},          {"秒", "s"},    {"毫秒", "ms"},         {"微秒", "us"},
    {"纳秒", "ns"},         {"sec", "s"},   {"seconds", "s"},       {"msec", "ms"},
    {"milliseconds", "ms"}, {"usec", "us"}, {"microseconds", "us"}, {"nsec", "ns"},
    {"nanoseconds", "ns"}};

bool has(const Row& cells, Field field) {
  return std::ranges::any_of(cells, [&](const std::string& cell) {
    const auto heading = heading_of(cell);
    return heading && heading->field == field;
  });
}

/// Of a row that starts with the text's first line. A heading in quotes may have several lines.
std::optional<Header> header_at(std::string_view text, Location where, char separator) try {
  std::string row(take_line(text));
  for (int lines = 1; lines < kMostHeaderLines && std::ranges::count(row, '"') % 2 != 0; ++lines) {
    row.append("\n").append(take_line(text));
    ++where.line;
  }
  Row cells;
  for_each_row(row, {}, separator, [&](const Row& first, const Location& /*where*/) {
    cells = first;
    return false;
  });
  if (!has(cells, Field::from) || !has(cells, Field::to)) return std::nullopt;
  return Header{cells, separator, where, text};
} catch (const InputError&) {
  return std::nullopt;  // a title need not be CSV
}

}  // namespace

std::optional<Heading> heading_of(std::string cell) {
  cell = cell.substr(0, kLongestHeading);
  for (const char* parting : kPartings) boost::replace_all(cell, parting, " ");
  // As in "SrcHost", and not in "KiB".
  static const RE2 kCamel("([a-z]{2}|To)([A-Z])");
  RE2::GlobalReplace(&cell, kCamel, R"(\1 \2)");
  std::vector<std::string> words;
  boost::split(words, cell, boost::is_any_of(" \n_-/()[]"));
  const std::string whole = boost::to_lower_copy(fmt::to_string(fmt::join(words, "")));
  if (whole == "flow" || whole == "id" || whole == "flowid") return Heading{Field::name, ""};
  std::erase_if(words,
                [](const auto& word) { return kFillers.contains(boost::to_lower_copy(word)); });
  if (words.empty() || words.size() > 2) return std::nullopt;
  const auto found = kHeadings.find(boost::to_lower_copy(words.front()));
  if (found == kHeadings.end()) return std::nullopt;
  if (words.size() == 1) return Heading{found->second, found->first == "bytes" ? "B" : ""};
  if (found->second != Field::size && found->second != Field::start) return std::nullopt;
  const auto spelled = kSpelledUnits.find(boost::to_lower_copy(words.back()));
  return Heading{found->second, spelled != kSpelledUnits.end() ? spelled->second : words.back()};
}

// A title or a comment can look like one, so the first that is whole and no comment is best.
std::optional<Header> find_header(const TextFile& file) {
  std::optional<Header> best;
  int best_marks = -1;
  std::string_view rest = file.text;
  for (int number = 1; number <= kMostTitleLines && best_marks < 3; ++number, take_line(rest)) {
    const bool is_comment = rest.starts_with('#');  // as NumPy writes a header
    for (const char separator : {',', ';', '\t', '|'}) {
      const std::optional<Header> header =
          header_at(rest.substr(is_comment ? 1 : 0), {file.where.file, number}, separator);
      if (!header) continue;
      const int marks = (has(header->cells, Field::size) ? 2 : 0) + (is_comment ? 0 : 1);
      if (marks <= best_marks) continue;
      best = header;
      best_marks = marks;
    }
  }
  return best;
}

}  // namespace weft::csv
