#pragma once

#include <cstdint>

#include "weft/protocol/layout.hpp"

namespace weft {

/// Shares the last place of a queue that drops or trims among the flows that want it.
///
/// A full queue frees one place at a time, and senders at equal rates come for it in the same order
/// each time, so the one whose cable is a nanosecond shorter would always get it. Once the queue
/// has refused a packet, a flow that has had its turn therefore leaves the last place to the
/// others. A round ends when none of them takes it, and the queue falls lower.
class AdmissionTurns {
 public:
  /// Where in the queue a packet would stand.
  enum class Place : std::uint8_t { lower, last, beyond };

  static constexpr int bucket_of(const Header& packet) {
    return (packet.source ^ packet.source >> 6 ^ packet.source >> 12) % kFlowBuckets;
  }

  bool has_had_turn(int bucket) const { return is_contended_ && (admitted_ >> bucket & 1U) != 0; }

  bool is_contended() const { return is_contended_; }
  /// The same as `note` of a lower place and `end_cycle`.
  void note_uncontended(int bucket) { admitted_ |= std::uint64_t{1} << bucket; }

  /// Packets that come in one cycle do not see each other, so these count from `end_cycle`.
  void note(Place place, int bucket) {
    ends_round_ |= place == Place::lower;
    overflows_ |= place == Place::beyond;
    if (place != Place::beyond) arrivals_ |= std::uint64_t{1} << bucket;
  }

  void end_cycle() {
    // Packets that come close together all find the queue low, and only the first ends the round.
    admitted_ = (ends_round_ && is_contended_ ? 0 : admitted_) | arrivals_;
    is_contended_ = (is_contended_ && !ends_round_) || overflows_;
    arrivals_ = 0;
    ends_round_ = overflows_ = false;
  }

 private:
  std::uint64_t admitted_ = 0;  // in this round
  std::uint64_t arrivals_ = 0;
  bool is_contended_ = false;
  bool ends_round_ = false;
  bool overflows_ = false;
};

}  // namespace weft
