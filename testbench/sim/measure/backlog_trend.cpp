// A queue that is offered just what it can serve is a random walk, which after n packets has
// strayed by about the root of n. A stable queue stays far below that, and an overloaded one
// outgrows it. Every threshold here is a multiple of that stray.

#include "measure/backlog_trend.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

using Places = std::vector<BacklogSamples>;

constexpr double kBeyondChance = 4;
/// Strays within which a level counts as low; and the same, where no longer window will follow.
constexpr double kLow = 0.125;
constexpr double kLowAtLast = 0.5;
/// Packets that can be in a place without waiting.
constexpr double kInPassing = 2;
/// Between the halves of a default window, random walks together rise by 42%.
constexpr double kFlat = 0.15;
/// Of all that is offered. It finds an excess that is dropped, or spread thinly over many places.
constexpr double kMostExcess = 0.02;

double mean_of(std::int64_t sum) { return static_cast<double>(sum) / BacklogSamples::kInHalf; }

std::int64_t offered_to(const BacklogSamples& place) {
  return place.served + std::max<std::int64_t>(place.rise, 0);
}

double stray_of(std::int64_t packets, double dispersion) {
  return std::sqrt(dispersion * static_cast<double>(packets));
}

/// A level that most places share comes from the design, as an allocator's round does.
double usual_level(const Places& places) {
  if (places.size() < 3) return 0;
  std::vector<std::int64_t> levels;
  for (const BacklogSamples& place : places) levels.push_back(place.late);
  const auto median = levels.begin() + (std::ssize(levels) - 1) / 2;
  std::ranges::nth_element(levels, median);
  return mean_of(*median);
}

bool are_low(const Places& places, double dispersion, double strays) {
  const double usual = usual_level(places);
  return std::ranges::all_of(places, [&](const BacklogSamples& place) {
    return mean_of(place.late) <=
           2 * usual + kInPassing + strays * stray_of(offered_to(place), dispersion);
  });
}

/// Of the sum of some backlogs, from the first half of the window to the second.
struct Change {
  double packets = 0;
  double error = 0;      // its standard error
  double allowance = 0;  // within which the sum is flat

  bool is_rise() const { return packets > allowance; }
  bool is_surely_flat() const { return std::abs(packets) + 2 * error <= allowance; }
};

Change change_of(const Places& places, double dispersion, double strays) {
  double early = 0;
  double sum = 0;
  double squares = 0;
  std::int64_t most = 0;
  for (const BacklogSamples& place : places) {
    const double own = mean_of(place.late - place.early);
    early += mean_of(place.early);
    sum += own;
    squares += own * own;
    most = std::max(most, offered_to(place));
  }
  return {sum, std::sqrt(squares),
          kFlat * early + kInPassing + strays * stray_of(most, dispersion)};
}

std::int64_t rise_of(const Places& places) {
  std::int64_t rise = 0;
  for (const BacklogSamples& place : places) rise += place.rise;
  return rise;
}

bool any_grows(const Places& places, double dispersion) {
  return std::ranges::any_of(places, [&](const BacklogSamples& place) {
    return static_cast<double>(place.rise) >
           kBeyondChance * stray_of(offered_to(place), dispersion);
  });
}

bool has_excess(const Backlogs& backlogs, double dispersion) {
  const auto& [destinations, outputs, sources] = backlogs.by_kind;
  std::int64_t offered = 0;
  for (const BacklogSamples& place : sources) offered += offered_to(place);
  return static_cast<double>(backlogs.refused + rise_of(sources) + rise_of(destinations)) >
         kMostExcess * static_cast<double>(offered) + kBeyondChance * stray_of(offered, dispersion);
}

/// An output's backlog may be of packets that it has dropped, so the destinations must agree.
bool is_filling(const Backlogs& backlogs, double dispersion) {
  const auto& [destinations, outputs, sources] = backlogs.by_kind;
  return (any_grows(destinations, dispersion) || any_grows(outputs, dispersion)) &&
         static_cast<double>(rise_of(destinations)) >
             change_of(destinations, dispersion, kLow).allowance;
}

}  // namespace

void Backlogs::merge(const Backlogs& other) {
  refused += other.refused;
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    for (auto theirs = other.by_kind[kind].begin(); BacklogSamples & own : by_kind[kind]) {
      own = {own.rise + theirs->rise, own.early + theirs->early, own.late + theirs->late,
             own.served + theirs->served};
      ++theirs;
    }
  }
}

BacklogVerdict judge_backlogs(const Backlogs& backlogs, double dispersion, bool is_long) {
  BacklogVerdict verdict;
  bool grows = has_excess(backlogs, dispersion);
  bool has_settled = true;
  const double strays = is_long ? kLowAtLast : kLow;
  for (const auto kind : {Backlogs::destination, Backlogs::output, Backlogs::source}) {
    const Places& places = backlogs.by_kind[kind];
    grows |= any_grows(places, dispersion);
    const Change change = change_of(places, dispersion, strays);
    has_settled &= are_low(places, dispersion, strays) &&
                   (is_long ? !change.is_rise() : change.is_surely_flat());
    for (int index = 0; index < std::ssize(places); ++index) {
      const std::int64_t rise = places[index].rise;
      if (rise > verdict.rise) verdict = {.kind = kind, .index = index, .rise = rise};
    }
  }
  if (!grows && has_settled) return {};
  verdict.trend = grows || is_long ? Trend::growing : Trend::unclear;
  verdict.is_filling = is_filling(backlogs, dispersion);
  return verdict;
}

}  // namespace weft
