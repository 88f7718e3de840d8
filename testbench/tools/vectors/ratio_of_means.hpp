#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace weft {

struct RatioOfMeans {
  double ratio;
  double standard_error;  ///< 0 for a single pair
};

/// Of samples that come in pairs, as two fidelities' runs of one seed do.
inline RatioOfMeans ratio_of_means(std::span<const double> above, std::span<const double> below) {
  const auto pairs = static_cast<double>(below.size());
  const double total = std::reduce(below.begin(), below.end());
  const double ratio = std::reduce(above.begin(), above.end()) / total;
  if (below.size() == 1) return {ratio, 0};
  double squares = 0;
  for (std::size_t pair = 0; pair < below.size(); ++pair)
    squares += std::pow(above[pair] - ratio * below[pair], 2);
  return {ratio, std::sqrt(squares * pairs / (pairs - 1)) / total};
}

}  // namespace weft
