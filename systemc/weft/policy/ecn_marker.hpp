#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "weft/base/random.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// Marks with a probability that rises linearly between two queue depths, and always above them.
class EcnMarker {
 public:
  static constexpr std::uint32_t kOff = std::numeric_limits<std::uint32_t>::max();

  EcnMarker(const std::optional<Marking>& marking, Seed seed) : random_(seed) {
    if (!marking) return;
    from_ = marking->from;
    to_ = marking->to;
    span_ = marking->span();
  }

  /// `waiting`: the bytes that the packet leaves behind it.
  bool marks(std::uint32_t waiting) {
    if (waiting <= from_) return false;
    return waiting >= to_ || waiting - from_ > scale(random_.draw(), span_);
  }

 private:
  std::uint32_t from_ = kOff;
  std::uint32_t to_ = kOff;
  std::uint32_t span_ = 0;
  Random random_;
};

}  // namespace weft
