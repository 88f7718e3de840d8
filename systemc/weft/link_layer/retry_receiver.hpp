#pragma once

#include <algorithm>
#include <cstdint>

#include "weft/protocol/psn.hpp"

namespace weft {

/// How a packet is cut into the blocks that each carry a CRC. A packet's first beat is a block of
/// its own, so that no router acts on a damaged header. The rest make blocks of as many whole beats
/// as fit in kUbBlockFlits.
class Blocks {
 public:
  explicit Blocks(int beat_bytes)
      : beats_(std::max(kUbBlockFlits * kUbFlitBytes / beat_bytes, 1)) {}

  bool ends_at(int beat, bool is_last) const { return is_last || beat % beats_ == 0; }
  int end_of(int beat, int last_beat) const {
    return std::min(divide_up(beat, beats_) * beats_, last_beat);
  }

 private:
  int beats_;
};

/// The receiving half of go-back-N on one link. It takes only the packet that it expects, and
/// refuses that at its first bad block.
class RetryReceiver {
 public:
  /// At a first beat.
  void begin(const Frame& frame) {
    state_ = frame.last_try ? State::written_off : State::good;
    if (frame.serial != expected_) state_ = State::ignored;
  }

  /// At the end of each block.
  Receipt check(int beat, bool is_last, bool is_intact) {
    if (state_ == State::good && !is_intact) {
      state_ = beat == 0 ? State::ignored : State::damaged;
      return {.valid = true, .refused = true, .serial = expected_};
    }
    if (!is_last || (state_ != State::good && state_ != State::written_off)) return {};
    expected_ = advanced(expected_, beat + 1);
    return {.valid = true, .serial = expected_};
  }

  /// The packet's beats go on to the crossbar.
  bool passes() const { return state_ == State::good || state_ == State::damaged; }
  bool is_damaged() const { return state_ == State::damaged; }

 private:
  enum class State : std::uint8_t { ignored, good, damaged, written_off };

  State state_ = State::ignored;
  Psn expected_ = kFirstPsn;
};

}  // namespace weft
