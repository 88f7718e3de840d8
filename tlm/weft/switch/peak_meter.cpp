#include "weft/switch/peak_meter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <span>
#include <utility>

namespace weft {
namespace {

constexpr int kBinBits = 5;

}  // namespace

// Sorting every change would cost a fifth of a run. So they are summed in bins of time, and only
// those are sorted whose bin could hold a new peak.
[[gnu::noinline]] void PeakMeter::settle(Time time, std::size_t patience) {
  const Time first = std::exchange(settled_, time);
  const auto span = static_cast<std::uint64_t>(std::max(time - first, Time{}).count());
  const int shift = std::max(static_cast<int>(std::bit_width(span)) - kBinBits, 0);

  struct Bin {
    std::int64_t rise = 0;
    std::int64_t level = 0;  // its net change, and then the level at its start
  };
  constexpr std::int64_t kLater = 1 << kBinBits;
  std::array<Bin, kLater + 1> bins{};
  const auto bin_of = [&](const Change& change) -> Bin& {
    const std::int64_t index = std::max(change.at - first, Time{}).count() >> shift;
    return bins[change.at < time ? index : kLater];
  };
  for (const Change& change : changes_) {
    Bin& bin = bin_of(change);
    bin.rise += std::max(change.amount, 0);
    bin.level += change.amount;
  }
  bins[kLater] = {};
  std::int64_t most = 0;
  for (Bin& bin : std::span(bins).first(kLater)) {
    std::swap(bin.level, level_);
    most = std::max(most, bin.level + bin.rise);
    level_ += bin.level;
    peak_ = std::max(peak_, level_);
  }

  std::vector<Change> doubtful;
  if (most > peak_) {
    std::ranges::copy_if(changes_, std::back_inserter(doubtful), [&](const Change& change) {
      return bin_of(change).level + bin_of(change).rise > peak_;
    });
  }
  std::erase_if(changes_, [&](const Change& change) { return change.at < time; });
  std::ranges::sort(doubtful);
  for (const Change& change : doubtful)
    peak_ = std::max(peak_, bin_of(change).level += change.amount);
  enough_ = 2 * changes_.size() + std::max(patience, kLeastBatch);
  changes_.reserve(enough_ + enough_ / 4);
}

std::int64_t PeakMeter::peak() const {
  PeakMeter whole = *this;
  whole.settle(kNever, 0);
  return whole.peak_;
}

}  // namespace weft
