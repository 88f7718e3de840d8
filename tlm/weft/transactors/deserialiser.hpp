#pragma once

#include "weft/base/ring.hpp"
#include "weft/cycle/core.hpp"
#include "weft/link/protocol.hpp"

namespace weft {

/// Turns the packets of a link into beats, each due once its last byte has arrived.
class Deserialiser {
 public:
  /// It leaves out the beats between the first `lead_beats` and the last.
  Deserialiser(int beat_bytes, int lead_beats, Time period)
      : period_(period), beat_bytes_(beat_bytes), lead_beats_(lead_beats) {}

  void add(const Transmission& transmission, PacketHandle handle) {
    Arriving& added = arriving_.extend();
    added.transmission = transmission;
    added.handle = handle;
    if (arriving_.size() == 1) plan(0);
  }

  Time due() const { return due_; }
  const Transmission& current() const { return arriving_.front().transmission; }

  /// The bit of the beat that is due which the link has flipped, if any.
  int error() const {
    const int bit = current().error_bit - 8 * index_ * beat_bytes_;
    return bit >= 0 && bit < 8 * beat_bytes_ ? bit : kNoError;
  }

  /// The beat that is due. It stays good until the next `add`.
  Beat take(Time now) {
    const Arriving& packet = arriving_.front();
    const Header& header = packet.transmission.packet.header;
    const bool last = is_last_beat(index_, beat_bytes_, header.length);
    const Beat beat{&header, packet.handle, index_, last,
                    last && packet.transmission.packet.bad ? Tail::bad : Tail::good};
    taken_at_ = now;
    if (last) arriving_.pop();
    due_ = kNever;
    if (!arriving_.empty()) plan(last ? 0 : index_ + 1);
    return beat;
  }

 private:
  struct Arriving {
    Transmission transmission;
    PacketHandle handle = 0;
  };

  void plan(int beat) {
    const Transmission& packet = current();
    const auto whole_at = [&](int index) {
      return packet.time_of(std::int64_t{index + 1} * beat_bytes_);
    };
    index_ = static_cast<std::uint16_t>(
        beat < lead_beats_ ? beat : divide_up<int>(packet.packet.header.length, beat_bytes_) - 1);
    due_ = whole_at(index_);
    // Those left out take a cycle each, and come no quicker than that.
    if (index_ > beat)
      due_ = std::max(
          {due_, whole_at(index_ - 1) + period_, taken_at_ + (index_ - beat + 1) * period_});
  }

  Time due_ = kNever;
  Time taken_at_ = -kNever;
  Time period_;
  int beat_bytes_;
  int lead_beats_;
  std::uint16_t index_ = 0;
  Ring<Arriving> arriving_;
};

}  // namespace weft
