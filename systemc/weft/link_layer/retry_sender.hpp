#pragma once

#include <cstdint>
#include <utility>

#include "weft/base/ring.hpp"
#include "weft/protocol/psn.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The sending half of go-back-N on one link. It keeps each packet until a receipt covers it, and
/// after a refusal sends again all that it keeps. Psn numbers count beats.
class RetrySender {
 public:
  struct Kept {
    Header header;
    Psn serial = 0;
    bool bad = false;  ///< its tail is marked
  };

  explicit RetrySender(const SwitchSpec& spec)
      : beat_bytes_(spec.beat_bytes()), most_kept_(spec.retry_beats - spec.largest_beats()) {}

  void hear(const Receipt& receipt) {
    base_ = receipt.serial;
    refused_ |= receipt.refused;
    for (; !kept_.empty() && kept_.front().serial != base_; --next_) kept_.pop();
  }

  /// Between packets: settles what the next one is. On a link that is down it gets a last try.
  void choose(bool link_down) {
    if (std::exchange(refused_, false)) next_ = 0;
    frame_ = {.replay = next_ < kept_.size(), .last_try = link_down, .serial = high_};
    if (!frame_.replay) return;
    replayed_ = kept_[next_];
    frame_.serial = replayed_.serial;
  }

  const Frame& frame() const { return frame_; }
  /// If the frame is a replay.
  const Kept& replayed() const { return replayed_; }
  /// Whether it could keep another largest packet.
  bool has_room() const { return steps(base_, high_) <= most_kept_; }

  /// The chosen packet starts.
  void start(const Header& header) {
    ++next_;
    if (frame_.replay) return;
    kept_.push({header, high_});
    high_ = advanced(high_, divide_up<std::uint32_t>(header.length, beat_bytes_));
  }
  /// The tail of the latest new packet is marked.
  void mark_bad() { kept_[kept_.size() - 1].bad = true; }

 private:
  std::uint32_t beat_bytes_;
  std::uint32_t most_kept_;
  Ring<Kept> kept_;
  std::uint32_t next_ = 0;  // of those, the first not sent since the last refusal
  Psn base_ = kFirstPsn;
  Psn high_ = kFirstPsn;
  bool refused_ = false;
  Frame frame_{.serial = kFirstPsn};
  Kept replayed_;
};

}  // namespace weft
