#pragma once

#include <cstdint>

#include "weft/base/ring.hpp"
#include "weft/protocol/psn.hpp"
#include "weft/protocol/transmission.hpp"

namespace weft {

/// The rule of link retry, from what crosses one direction of a link: each packet gets through once
/// and in order, and a replay is the packet that it claims to be. It shares no code with the link
/// layer. Throws `Failure`.
class RetryChecker {
 public:
  explicit RetryChecker(int beat_bytes) : beat_bytes_(beat_bytes) {}

  /// A packet's first try.
  void enter(const Packet& packet, const Frame& frame);
  /// The packet that a replay repeats.
  const Packet& repeated(const Header& header, const Frame& frame) const;

  /// Whether the far end waits for this frame, and for no earlier one.
  bool is_awaited(const Frame& frame) const { return owed_.front().serial == frame.serial; }
  /// The awaited packet has got through, or has had its last try.
  void settle() { owed_.pop(); }

  std::uint32_t owed() const { return owed_.size(); }
  /// Of those, data that is no bad copy.
  std::uint64_t owed_data() const;

 private:
  struct Owed {
    Packet packet;
    Psn serial = 0;
  };

  int beat_bytes_;
  Psn next_ = kFirstPsn;
  Ring<Owed> owed_;
};

}  // namespace weft
