#include "report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "output/table.hpp"

namespace weft {
namespace {

constexpr int kBarWidth = 16;
constexpr double kErrorOfOneMark = 0.025;

/// To the left of its middle where Weft's figure is the lower.
std::string bar_of(double error) {
  const auto marks =
      static_cast<int>(std::min<double>(std::round(std::abs(error) / kErrorOfOneMark), kBarWidth));
  const std::string bar(marks, '#');
  return fmt::format("{:>{}}|{}", error < 0 ? bar : "", kBarWidth, error < 0 ? "" : bar);
}

std::string percent(const std::optional<double>& share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "null";
}

}  // namespace

std::optional<double> TableComparison::Point::error() const {
  return simulated ? std::optional(*simulated / measured - 1) : std::nullopt;
}

void TableComparison::find_mean_error() {
  mean_error = std::nullopt;
  double sum = 0;
  int count = 0;
  for (const Point& point : points) {
    if (point.is_outlier) continue;
    const std::optional<double> error = point.error();
    if (!error) return;
    sum += std::abs(*error);
    ++count;
  }
  if (count > 0) mean_error = sum / count;
}

std::string comparison_text(const TableComparison& comparison) {
  Table table("rrrrl");
  const std::string unit = comparison.unit.empty() ? "" : " (" + comparison.unit + ")";
  table.add({comparison.key, "measured" + unit, "simulated", "error", ""});
  for (const TableComparison::Point& point : comparison.points) {
    const std::optional<double> error = point.error();
    table.add({point.label, fmt::format("{:.6g}", point.measured),
               point.simulated ? fmt::format("{:.6g}", *point.simulated) : "null",
               error ? fmt::format("{:+.1f}%", 100 * *error) : "",
               point.is_outlier ? "an outlier, which does not count"
               : error          ? bar_of(*error)
                                : ""});
  }
  return table.text();
}

std::string errors_text(const std::vector<TableComparison>& comparisons) {
  std::string text;
  for (const bool is_fitted : {true, false}) {
    if (std::ranges::count(comparisons, is_fitted, &TableComparison::is_fitted) == 0) continue;
    Table table("lr");
    table.add(
        {is_fitted ? "tables that were fitted" : "tables that were not fitted", "mean error"});
    for (const TableComparison& each : comparisons) {
      if (each.is_fitted == is_fitted) table.add({each.name, percent(each.mean_error)});
    }
    text += table.text() + '\n';
  }
  return text;
}

}  // namespace weft
