#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>

namespace weft {

/// The rivals, by their hash, among which a stream's fair share is known to explain its rate.
class KnownRivals {
 public:
  bool has(std::uint64_t rivals) const {
    return std::ranges::any_of(
        entries_, [&](const Entry& entry) { return entry.rivals == rivals && entry.is_known; });
  }
  bool has_any() const { return std::ranges::any_of(entries_, &Entry::is_known); }

  /// The stream has these in the open window of its meter.
  void meet(std::uint64_t rivals) {
    const auto found = std::ranges::find(entries_, rivals, &Entry::rivals);
    if (found != entries_.end()) {
      found->is_met = true;
      return;
    }
    if (entries_.size() == kMostEntries) entries_.erase(entries_.begin());
    entries_.push_back({rivals});
  }
  /// One window is not enough, since it may have had them only for its last moment.
  void close_window(bool is_explained) {
    for (Entry& entry : entries_) {
      entry.windows = std::min(entry.windows + (entry.is_met ? 1 : 0), 2);
      entry.is_known |= is_explained && entry.windows == 2;
      entry.is_met = false;
    }
  }
  void clear() { entries_.clear(); }

 private:
  static constexpr std::size_t kMostEntries = 64;

  struct Entry {
    std::uint64_t rivals;
    int windows = 0;
    bool is_met = true;
    bool is_known = false;
  };

  boost::container::small_vector<Entry, 2> entries_;
};

}  // namespace weft
