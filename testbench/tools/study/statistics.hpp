#pragma once

#include <optional>
#include <vector>

namespace weft {

/// The mean of a figure over seeds, and how sure it is.
struct Estimate {
  double mean = 0;
  /// Half the width of the mean's 95% confidence interval, by Student's t; none from one sample.
  std::optional<double> margin;
};

/// There is at least one sample.
Estimate estimate(const std::vector<double>& samples);

/// For each point, whether no other is as low in every figure and lower in one. A point with a NaN
/// is not on the front.
std::vector<bool> pareto_front(const std::vector<std::vector<double>>& points);

}  // namespace weft
