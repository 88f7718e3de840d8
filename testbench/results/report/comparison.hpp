#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weft {

/// A table that was measured on a real machine, beside what Weft gives.
struct TableComparison {
  struct Point {
    std::string label;  ///< the setting's value, such as 16MiB
    double at = 0;      ///< and that as a number
    double measured = 0;
    std::optional<double> simulated;
    bool is_outlier = false;

    /// As a share of what was measured.
    std::optional<double> error() const;
    void fields(auto& field) {
      field("label", label);
      field("at", at);
      field("measured", measured);
      field("simulated", simulated);
      field("outlier", is_outlier);
    }
  };

  std::string name;
  std::string key;  ///< that differs among the points
  std::string unit;
  bool is_fitted = false;
  std::vector<Point> points;
  std::optional<double> mean_error;

  /// The mean of the errors' sizes, outliers aside. None if a point was not simulated.
  void find_mean_error();
  void fields(auto& field) {
    field("name", name);
    field("key", key);
    field("unit", unit);
    field("fitted", is_fitted);
    field("points", points);
    field("mean_error", mean_error);
  }
};

/// A table of its points, with a bar for each error.
std::string comparison_text(const TableComparison& comparison);
/// The mean errors of those that were fitted and, apart from them, of the others.
std::string errors_text(const std::vector<TableComparison>& comparisons);

}  // namespace weft
