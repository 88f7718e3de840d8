#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <utility>

namespace weft {

/// A stream's rate over its fair share, as packets have shown it in one situation.
struct KnownEfficiency {
  double value = 0;             ///< 0 if it is not known
  std::int64_t learned_at = 0;  ///< the bytes that the stream had carried

  /// A shortfall may have been a passing one. So it is forgotten once a stream has `carried` many
  /// times the bytes that it had then.
  bool has_expired(std::int64_t carried) const {
    constexpr int kTimesTrusted = 16;
    return value != 0 && value != 1 && carried / kTimesTrusted >= learned_at;
  }
};

/// The situations in which a stream's fair share is known to explain its rate. A *situation* is a
/// hash of all else that could bear on that rate.
class KnownSituations {
 public:
  /// Its rate over its share; 0 if that is not known.
  double efficiency_in(std::uint64_t situation) const {
    const auto found = find(entries_, situation);
    return found == entries_.end() ? 0 : found->efficiency.value;
  }
  bool has_any() const {
    return std::ranges::any_of(entries_,
                               [](const Entry& entry) { return entry.efficiency.value != 0; });
  }

  /// The stream is in one during the open window of its meter. True if that is new to it.
  bool meet(std::uint64_t situation) {
    const bool is_new = find(entries_, situation) == entries_.end();
    entry_for(situation).is_met = true;
    return is_new;
  }
  /// `efficiency` is unknown unless the shares explain the window. One window is not enough, since
  /// the situation may have lasted only a moment of it. `on_learning` gets each that is now known.
  void close_window(KnownEfficiency efficiency, auto on_learning) {
    for (Entry& entry : entries_) {
      if (!std::exchange(entry.is_met, false)) continue;
      entry.windows = std::min(entry.windows + 1, 2);
      if (efficiency.value == 0 || entry.windows < 2) continue;
      entry.efficiency = efficiency;
      on_learning(entry.situation);
    }
  }
  /// From another stream.
  void adopt(std::uint64_t situation, KnownEfficiency efficiency) {
    entry_for(situation).efficiency = efficiency;
  }
  /// True if it has expired, and is now forgotten.
  bool expire(std::uint64_t situation, std::int64_t carried) {
    const auto found = find(entries_, situation);
    if (found == entries_.end() || !found->efficiency.has_expired(carried)) return false;
    *found = {situation};
    return true;
  }
  void forget() {
    for (Entry& entry : entries_) entry = {entry.situation};
  }

 private:
  static constexpr std::size_t kMostEntries = 64;

  struct Entry {
    std::uint64_t situation;
    KnownEfficiency efficiency;
    int windows = 0;
    bool is_met = false;
  };

  template <class Entries>
  static auto find(Entries& entries, std::uint64_t situation) -> decltype(entries.begin()) {
    return std::ranges::find(entries, situation, &Entry::situation);
  }
  Entry& entry_for(std::uint64_t situation) {
    if (const auto found = find(entries_, situation); found != entries_.end()) return *found;
    if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
    return entries_.emplace_back(Entry{situation});
  }

  boost::container::small_vector<Entry, 2> entries_;
};

}  // namespace weft
