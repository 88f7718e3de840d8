#include "study/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace weft {

Estimate estimate(const std::vector<double>& samples) {
  const auto count = static_cast<double>(samples.size());
  // From the first sample, so that equal ones give exactly themselves and no spread.
  double offset = 0;
  for (const double sample : samples) offset += (sample - samples.front()) / count;
  const double mean = samples.front() + offset;
  if (samples.size() == 1) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  if (squares == 0) return {mean, 0};
  return {mean, quantile(boost::math::students_t(count - 1), 0.975) *
                    std::sqrt(squares / (count - 1) / count)};
}

std::vector<bool> pareto_front(const std::vector<std::vector<double>>& points) {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (std::ranges::none_of(points[index], [](double value) { return std::isnan(value); }))
      order.push_back(index);
  }
  // In this order only an earlier point can beat a later.
  std::ranges::sort(order, {},
                    [&](std::size_t index) -> const std::vector<double>& { return points[index]; });
  std::vector<bool> is_on_front(points.size());
  std::vector<const std::vector<double>*> front;
  for (const std::size_t index : order) {
    const std::vector<double>& point = points[index];
    const bool is_repeat = !front.empty() && *front.back() == point;
    is_on_front[index] =
        is_repeat || std::none_of(front.rbegin(), front.rend(), [&](const auto* other) {
          return std::ranges::equal(*other, point, std::less_equal{});
        });
    if (is_on_front[index] && !is_repeat) front.push_back(&point);
  }
  return is_on_front;
}

}  // namespace weft
