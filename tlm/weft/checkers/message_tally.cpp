#include "weft/checkers/message_tally.hpp"

#include <algorithm>

#include "weft/base/integer.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {

bool MessageTally::add(const Header& packet, bool in_order) {
  const std::int64_t position = unwrap(packet.serial);
  const bool is_latest = empty() || position >= runs_.back().end;
  if (!insert(position)) fail_on(packet, "passes twice");
  if (in_order && !is_latest) fail_on(packet, "is out of order");

  const bool second_end = (packet.opens && first_) || (packet.closes && last_);
  if (packet.opens) first_ = position;
  if (packet.closes) last_ = position;
  if (second_end || (first_ && runs_.front().begin < *first_) ||
      (last_ && runs_.back().end > *last_ + 1)) {
    fail_on(packet, "does not fit between the ends of its message");
  }
  bytes_ += packet.payload;
  return first_ && last_ && runs_.size() == 1;
}

bool MessageTally::has(std::uint32_t serial) const {
  const std::int64_t position = unwrap(serial);
  const auto after = std::ranges::upper_bound(runs_, position, {}, &Run::begin);
  return after != runs_.begin() && position < (after - 1)->end;
}

std::int64_t MessageTally::unwrap(std::uint32_t serial) const {
  if (empty()) return serial;
  constexpr std::int64_t kHalf = std::int64_t{1} << (kSequenceBits - 1);
  const std::int64_t lowest = runs_.back().end - kHalf;
  return lowest + wrap<kSequenceBits>(serial - static_cast<std::uint32_t>(lowest));
}

bool MessageTally::insert(std::int64_t position) {
  const auto after = std::ranges::upper_bound(runs_, position, {}, &Run::begin);
  const bool has_before = after != runs_.begin();
  if (has_before && position < (after - 1)->end) return false;
  const bool joins_before = has_before && (after - 1)->end == position;
  const bool joins_after = after != runs_.end() && after->begin == position + 1;
  if (joins_before && joins_after) {
    (after - 1)->end = after->end;
    runs_.erase(after);
  } else if (joins_before) {
    ++(after - 1)->end;
  } else if (joins_after) {
    --after->begin;
  } else {
    runs_.insert(after, {position, position + 1});
  }
  return true;
}

}  // namespace weft
