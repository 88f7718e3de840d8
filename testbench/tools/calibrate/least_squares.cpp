#include "calibrate/least_squares.hpp"

#include <algorithm>
#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/matrix.hpp>
#include <cmath>

namespace weft {
namespace {

namespace ublas = boost::numeric::ublas;

/// Large enough to step over the grain of whole packets.
constexpr double kProbe = 0.05;
/// A parameter is fitted if some result changes by this share of its change.
constexpr double kLeastEffect = 0.1;
/// Beyond this a residual counts by its size, and not by its square.
constexpr double kHuber = 0.05;
/// What a parameter's distance from its first value costs, beside a residual of that size.
constexpr double kPrior = 0.002;
constexpr double kLeastGain = 0.02;
constexpr double kLeap = 3;
/// A fit is poor if a quarter of its residuals are above this.
constexpr double kPoorResidual = 0.2;
constexpr int kMostSteps = 12;

double cost_of(const LogRatios& parameters, const LogRatios& residuals) {
  double cost = 0;
  for (const double each : residuals)
    cost += std::abs(each) <= kHuber ? each * each : kHuber * (2 * std::abs(each) - kHuber);
  for (const double each : parameters) cost += kPrior * each * each;
  return cost;
}

/// By parameter, then by residual. Those of a parameter with too little effect are 0.
std::vector<LogRatios> slopes_at(const LeastSquaresFit& fit, const Residuals& residuals_at) {
  std::vector<LogRatios> probes(fit.parameters.size(), fit.parameters);
  for (std::size_t index = 0; index < probes.size(); ++index) probes[index][index] += kProbe;
  std::vector<LogRatios> slopes = residuals_at(probes);
  for (LogRatios& own : slopes) {
    std::ranges::transform(own, fit.residuals, own.begin(),
                           [](double moved, double before) { return (moved - before) / kProbe; });
    if (std::ranges::all_of(own, [](double slope) { return std::abs(slope) < kLeastEffect; }))
      own.assign(own.size(), 0);
  }
  return slopes;
}

LogRatios step_from(const LeastSquaresFit& fit, const std::vector<LogRatios>& slopes,
                    double damping) {
  const std::size_t size = slopes.size();
  ublas::matrix<double> curvature = ublas::identity_matrix<double>(size) * (kPrior + damping);
  ublas::vector<double> step(size);
  for (std::size_t row = 0; row < size; ++row) {
    step(row) = -kPrior * fit.parameters[row];
    for (std::size_t at = 0; at < fit.residuals.size(); ++at) {
      const double weighted =
          slopes[row][at] * kHuber / std::max(kHuber, std::abs(fit.residuals[at]));
      step(row) -= weighted * fit.residuals[at];
      for (std::size_t column = 0; column < size; ++column)
        curvature(row, column) += weighted * slopes[column][at];
    }
  }
  ublas::permutation_matrix<std::size_t> pivots(size);
  ublas::lu_factorize(curvature, pivots);
  ublas::lu_substitute(curvature, pivots, step);
  LogRatios next = fit.parameters;
  const double furthest = std::log(kFurthestFit);
  for (std::size_t index = 0; index < size; ++index)
    next[index] = std::clamp(next[index] + step(index), -furthest, furthest);
  return next;
}

/// Moves to the best of the points, if that is better. False if it gains too little.
bool move_to_best(LeastSquaresFit& fit, const std::vector<LogRatios>& points,
                  const Residuals& residuals_at) {
  const double before = cost_of(fit.parameters, fit.residuals);
  const std::vector<LogRatios> residuals = residuals_at(points);
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (cost_of(points[index], residuals[index]) >= cost_of(fit.parameters, fit.residuals))
      continue;
    fit.parameters = points[index];
    fit.residuals = residuals[index];
  }
  return cost_of(fit.parameters, fit.residuals) < (1 - kLeastGain) * before;
}

/// A limit that does not bind has no slope, so each parameter without one is also tried far away.
/// While the fit is poor, all are.
std::vector<LogRatios> leaps_from(const LeastSquaresFit& fit,
                                  const std::vector<LogRatios>& slopes) {
  std::vector<LogRatios> leaps;
  const bool is_poor =
      4 * std::ranges::count_if(fit.residuals,
                                [](double each) { return std::abs(each) > kPoorResidual; }) >
      std::ssize(fit.residuals);
  const double furthest = std::log(kFurthestFit);
  for (std::size_t index = 0; index < slopes.size(); ++index) {
    if (!is_poor && std::ranges::any_of(slopes[index], [](double slope) { return slope != 0; }))
      continue;
    for (const double factor : {1 / kLeap, kLeap})
      leaps.emplace_back(fit.parameters)[index] =
          std::clamp(fit.parameters[index] + std::log(factor), -furthest, furthest);
  }
  return leaps;
}

}  // namespace

LeastSquaresFit fit_least_squares(int parameters, const Residuals& residuals_at) {
  LeastSquaresFit fit{.parameters = LogRatios(parameters)};
  fit.first_residuals = fit.residuals = residuals_at({fit.parameters}).front();
  for (int steps = 0; steps < kMostSteps; ++steps) {
    const std::vector<LogRatios> slopes = slopes_at(fit, residuals_at);
    const std::vector<LogRatios> tries{step_from(fit, slopes, 0), step_from(fit, slopes, 0.03),
                                       step_from(fit, slopes, 0.5)};
    if (!move_to_best(fit, tries, residuals_at) &&
        !move_to_best(fit, leaps_from(fit, slopes), residuals_at))
      break;
  }
  return fit;
}

}  // namespace weft
