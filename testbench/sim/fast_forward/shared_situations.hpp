#pragma once

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <utility>

#include "fast_forward/known_situations.hpp"

namespace weft {

/// What streams of one shape have learned, for others of that shape that meet the same situation.
class SharedSituations {
 public:
  struct Key {
    std::uint64_t shape;
    std::uint64_t situation;
  };

  /// A ring goes at the pace of its worst NIC, so the lowest efficiency counts, until it expires.
  void add(Key key, KnownEfficiency learned) {
    KnownEfficiency& known = entries_[{key.shape, key.situation}].efficiency;
    if (known.value == 0 || learned.value < known.value || known.has_expired(learned.learned_at))
      known = learned;
  }
  /// The shares have failed to explain one of them there, so each must learn for itself.
  void doubt(Key key) { entries_[{key.shape, key.situation}].is_doubted = true; }
  void forget() { entries_.clear(); }

  /// For a stream that has `carried` so many bytes.
  KnownEfficiency find(Key key, std::int64_t carried) const {
    const auto found = entries_.find({key.shape, key.situation});
    if (found == entries_.end()) return {};
    const auto& [efficiency, is_doubted] = found->second;
    return is_doubted || efficiency.has_expired(carried) ? KnownEfficiency{} : efficiency;
  }

 private:
  struct Entry {
    KnownEfficiency efficiency;
    bool is_doubted = false;
  };

  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, Entry> entries_;
};

}  // namespace weft
