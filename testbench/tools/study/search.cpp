#include "study/search.hpp"

#include <algorithm>
#include <ranges>

namespace weft {
namespace {

constexpr int kMostDoublings = 12;
/// A range of no more is tried whole.
constexpr std::int64_t kFew = 16;
/// Above the answer, so many sixteenths of it are tried. Below it, so many steps of an eighth.
constexpr int kProbesAbove = 3;
constexpr int kProbesBelow = 20;

}  // namespace

bool Search::passes(std::int64_t number) {
  if (!known_.contains(number)) known_.emplace(number, passes_(number));
  return known_.at(number);
}

std::optional<std::int64_t> Search::least() const {
  const auto first = std::ranges::find_if(known_, [](const auto& each) { return each.second; });
  return first == known_.end() ? std::nullopt : std::optional(first->first);
}

std::optional<std::int64_t> Search::relapse() const {
  for (const auto& [number, passed] : std::views::reverse(known_)) {
    if (!passed) return number > least().value_or(high_) ? std::optional(number) : std::nullopt;
  }
  return std::nullopt;
}

void Search::narrow() {
  for (auto best = least(); best && *best > low_; best = least()) {
    const auto above = known_.find(*best);
    const std::int64_t below = above == known_.begin() ? low_ - 1 : std::prev(above)->first;
    if (below == *best - 1) return;
    passes(below + (*best - below) / 2);
  }
}

void Search::explore() {
  passes(low_);
  const bool is_few = high_ - low_ < kFew;
  for (std::int64_t number = std::max(low_, high_ >> kMostDoublings); number < high_;
       number += is_few ? 1 : std::max<std::int64_t>(number, 1)) {
    passes(number);
  }
  passes(high_);
  narrow();
  const std::int64_t best = least().value_or(high_);
  for (int probe = 1; probe <= kProbesAbove; ++probe)
    passes(std::min(best + probe * std::max<std::int64_t>(best / 16, 1), high_));
  for (std::int64_t probe = 0, number = best; probe < kProbesBelow; ++probe) {
    number = std::max(number - std::max<std::int64_t>(number / 8, 1), low_);
    passes(number);
  }
  narrow();
}

void Search::confirm(std::int64_t guess) {
  const bool passed = passes(guess);
  for (std::int64_t stride = 1, number = guess; number != (passed ? low_ : high_); stride *= 2) {
    number = std::clamp(guess + (passed ? -stride : stride), low_, high_);
    if (passes(number) != passed) break;
  }
  narrow();
}

}  // namespace weft
