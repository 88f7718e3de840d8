#include "verilated/code_coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace weft {
namespace {

/// A point is a line: C '<1>key<2>value<1>key<2>value...' count
std::string value_in(const std::string& point, const std::string& key) {
  const std::size_t at = point.find('\1' + key + '\2');
  if (at == std::string::npos) return {};
  const std::size_t from = at + key.size() + 2;
  return point.substr(from, std::min(point.find('\1', from), point.rfind('\'')) - from);
}

}  // namespace

void CodeCoverage::add(const std::string& counts, const std::filesystem::path& folder) {
  std::map<std::string, Points*> known;
  std::istringstream lines(counts);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("C '")) continue;
    const std::string name = value_in(line, "f");
    if (!known.contains(name)) {
      // What Weft has written around a user's module has no file.
      const std::filesystem::path file = (folder / name).lexically_normal();
      known[name] = is_regular_file(file) ? &files_[file] : nullptr;
    }
    if (known[name] == nullptr) continue;
    const Point point{value_in(line, "page").starts_with("v_toggle"),
                      std::stoi(value_in(line, "l")), std::stoi('0' + value_in(line, "n")),
                      value_in(line, "o"), value_in(line, "S")};
    (*known[name])[point] += std::stoull(line.substr(line.rfind(' ')));
  }
}

void CodeCoverage::discount_toggles(const std::string& counts,
                                    const std::filesystem::path& folder) {
  CodeCoverage earlier;
  earlier.add(counts, folder);
  for (const auto& [file, points] : earlier.files_) {
    for (const auto& [point, count] : points) files_[file][point] -= point.is_toggle ? count : 0;
  }
}

std::string CodeCoverage::counts() const {
  std::string text;
  for (const auto& [file, points] : files_) {
    for (const auto& [point, count] : points) {
      text += fmt::format(
          "C '\001f\002{}\001l\002{}\001n\002{}\001page\002{}\001o\002{}\001S\002{}' {}\n", file,
          point.line, point.column, point.is_toggle ? "v_toggle" : "v_line", point.what,
          point.lines, count);
    }
  }
  return text;
}

std::map<int, std::uint64_t> CodeCoverage::line_counts(const Points& points) {
  std::map<int, std::uint64_t> counts;
  for (const auto& [point, count] : points) {
    if (point.is_toggle) continue;
    std::istringstream ranges(fmt::format("{},{}", point.line, point.lines));
    for (std::string range; std::getline(ranges, range, ',');) {
      const int last = std::stoi(range.substr(range.find('-') + 1));
      for (int line = std::stoi(range); line <= last; ++line) {
        std::uint64_t& least = counts.try_emplace(line, count).first->second;
        least = std::min(least, count);
      }
    }
  }
  return counts;
}

CodeCoverage::Share CodeCoverage::lines() const {
  Share share;
  for (const auto& [file, points] : files_) {
    for (const auto& [line, count] : line_counts(points)) {
      share = {share.hit + (count > 0 ? 1 : 0), share.all + 1};
    }
  }
  return share;
}

CodeCoverage::Share CodeCoverage::toggles() const {
  Share share;
  for (const auto& [file, points] : files_) {
    for (const auto& [point, count] : points) {
      if (point.is_toggle) share = {share.hit + (count > 0 ? 1 : 0), share.all + 1};
    }
  }
  return share;
}

std::string CodeCoverage::lcov() const {
  std::string text;
  for (const auto& [file, points] : files_) {
    text += fmt::format("TN:\nSF:{}\n", file);
    std::map<int, std::uint64_t> lines = line_counts(points);
    std::map<int, int> bits_by_line;
    Share bits;
    for (const auto& [point, count] : points) {
      if (!point.is_toggle) continue;
      text += fmt::format("BRDA:{},0,{},{}\n", point.line, bits_by_line[point.line]++, count);
      bits = {bits.hit + (count > 0 ? 1 : 0), bits.all + 1};
    }
    if (bits.all > 0) text += fmt::format("BRF:{}\nBRH:{}\n", bits.all, bits.hit);
    for (const auto& [line, count] : lines) text += fmt::format("DA:{},{}\n", line, count);
    const auto hit = std::ranges::count_if(lines, [](const auto& line) { return line.second > 0; });
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), hit);
  }
  return text;
}

}  // namespace weft
