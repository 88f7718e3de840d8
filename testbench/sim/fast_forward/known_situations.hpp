#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <utility>

namespace weft {

/// All that could bear on a stream's rate, beside its fair share. Each part is 0 for a stream that
/// has the fabric to itself and can fill its links.
struct Situation {
  /// A hash of what may keep it far below its share: collisions, or its own window or messages.
  std::uint64_t limits = 0;
  // These three are from `FairShares`.
  std::uint64_t rivals = 0;
  int crowd = 0;     ///< in steps of 5%
  int blocking = 0;  ///< in doublings

  bool operator==(const Situation&) const = default;
};

/// The situations in which a stream's fair share is known to explain its rate.
class KnownSituations {
 public:
  /// Its rate over its share; 0 if that is not known.
  double efficiency_in(const Situation& situation) const {
    const auto found = find(entries_, situation);
    return found == entries_.end() ? 0 : found->efficiency;
  }
  bool has_any() const {
    return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.efficiency != 0; });
  }
  bool has_any_with(std::uint64_t limits) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      return entry.efficiency != 0 && entry.situation.limits == limits;
    });
  }

  /// The stream is in one during the open window of its meter. True if that is new to it.
  bool meet(const Situation& situation) {
    const auto found = find(entries_, situation);
    if (found != entries_.end()) {
      found->is_met = true;
      return false;
    }
    if (entries_.size() == kMostEntries) {
      const auto unlearned = std::ranges::find(entries_, 0.0, &Entry::efficiency);
      entries_.erase(unlearned == entries_.end() ? entries_.begin() : unlearned);
    }
    entries_.push_back({situation});
    return true;
  }
  /// `efficiency` is 0 unless the shares explain the window. One window is not enough, since the
  /// situation may have lasted only a moment of it.
  void close_window(double efficiency, std::int64_t carried) {
    for (Entry& entry : entries_) {
      if (!std::exchange(entry.is_met, false)) continue;
      entry.windows = std::min(entry.windows + 1, 2);
      if (efficiency == 0 || entry.windows < 2) continue;
      entry.efficiency = efficiency;
      entry.learned_at = carried;
    }
  }
  /// A shortfall may have been a passing one. So it is forgotten once the stream has `carried` many
  /// times the bytes that it had then. True if it is.
  bool expire(const Situation& situation, std::int64_t carried) {
    const auto found = find(entries_, situation);
    if (found == entries_.end() || found->efficiency == 0 || found->efficiency == 1 ||
        carried / kTimesTrusted < found->learned_at)
      return false;
    *found = {.situation = situation, .is_met = false};
    return true;
  }
  void forget() {
    for (Entry& entry : entries_) entry = {.situation = entry.situation, .is_met = false};
  }

 private:
  static constexpr std::size_t kMostEntries = 64;
  static constexpr int kTimesTrusted = 16;

  struct Entry {
    Situation situation;
    double efficiency = 0;
    std::int64_t learned_at = 0;  // the bytes that the stream had carried
    int windows = 0;
    bool is_met = true;
  };

  template <class Entries>
  static auto find(Entries& entries, const Situation& situation) -> decltype(entries.begin()) {
    return std::ranges::find(entries, situation, &Entry::situation);
  }

  boost::container::small_vector<Entry, 2> entries_;
};

}  // namespace weft
