#pragma once

#include <functional>
#include <vector>

namespace weft {

/// Logarithms of ratios: of each parameter to its first value, or of each result to its aim.
using LogRatios = std::vector<double>;
/// The residuals at each of some points, which it may work out at the same time.
using Residuals = std::function<std::vector<LogRatios>(const std::vector<LogRatios>& points)>;

struct LeastSquaresFit {
  LogRatios parameters;
  LogRatios first_residuals;
  LogRatios residuals;
};

/// No parameter moves by more than this factor.
inline constexpr double kFurthestFit = 8;

/// Makes the residuals small, by Levenberg and Marquardt's method. Huber's weights keep outliers
/// from pulling far. A parameter that the residuals hardly depend on stays at 0, and of two that
/// they cannot tell apart, each moves as little as it can.
LeastSquaresFit fit_least_squares(int parameters, const Residuals& residuals_at);

}  // namespace weft
