#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace weft {

/// Line and toggle counts, summed over instances, sizes and runs.
class CodeCoverage {
 public:
  struct Share {
    std::int64_t hit = 0;
    std::int64_t all = 0;
  };

  /// Takes Verilator's format, with any relative path from `folder`.
  void add(const std::string& counts, const std::filesystem::path& folder = {});
  /// Takes back the toggles among such counts.
  void discount_toggles(const std::string& counts, const std::filesystem::path& folder);
  /// The counts so far, as text that `add` takes.
  std::string counts() const;

  /// A line is hit once every block and branch on it has been taken.
  Share lines() const;
  Share toggles() const;
  /// An lcov tracefile, in which each bit that can toggle is a branch.
  std::string lcov() const;

 private:
  struct Point {
    bool is_toggle;
    int line;
    int column;
    std::string what;   // the branch, or the bit
    std::string lines;  // those of a block, such as "12-14,17"

    auto operator<=>(const Point&) const = default;
  };
  using Points = std::map<Point, std::uint64_t>;

  static std::map<int, std::uint64_t> line_counts(const Points& points);

  std::map<std::string, Points> files_;
};

}  // namespace weft
