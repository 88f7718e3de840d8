#pragma once

#include <cstdint>

#include "weft/base/pool.hpp"
#include "weft/cycle/core.hpp"
#include "weft/protocol/transmission.hpp"

namespace weft {

/// Watches the links of one switch: each packet that comes in goes out once, unchanged but for a
/// mark and its routing, unless the switch has said that it drops or trims it. Throws `Failure`.
class TransitChecker {
 public:
  /// A packet on its way to the switch, or inside it.
  struct Resident {
    Transmission arrival;
    int input = -1;   ///< negative once it has left
    int output = -1;  ///< negative until it is routed
    std::uint8_t arrival_lane = 0;

    /// A bad copy from this switch's own link leaves its credit to the replay.
    bool is_unpaid() const { return arrival.fate == Transmission::Fate::damaged; }
  };

  PacketHandle enter(int input, const Transmission& arrival) {
    const PacketHandle handle = residents_.take();
    Resident& resident = residents_[handle];
    resident.arrival = arrival;
    resident.input = input;
    resident.output = -1;
    resident.arrival_lane = arrival.packet.header.lane;
    resident.arrival.packet.bad |= resident.is_unpaid();
    return handle;
  }

  /// The most that it has held at once.
  std::uint32_t capacity() const { return residents_.capacity(); }
  bool holds(PacketHandle handle) const {
    return handle < residents_.capacity() && residents_[handle].input >= 0;
  }
  const Resident& operator[](PacketHandle handle) const { return residents_[handle]; }

  /// `leaving` is what a core made of the packet.
  void check_intact(PacketHandle handle, const Header& leaving) const {
    if (!holds(handle)) fail_unknown(&leaving);
    Header expected = residents_[handle].arrival.packet.header;
    expected.marked |= leaving.marked;
    if (expected != leaving) fail_changed(expected, leaving);
  }

  /// The packet that is about to leave. Follow with `leave`.
  Resident& claim(PacketHandle handle) {
    if (!holds(handle)) fail_unknown(nullptr);
    return residents_[handle];
  }

  void leave(PacketHandle handle) {
    residents_[handle].input = -1;
    residents_.give_back(handle);
  }

  template <class Visit>
  void for_each_resident(Visit visit) const {
    for (PacketHandle handle = 0; handle < residents_.capacity(); ++handle) {
      if (residents_[handle].input >= 0) visit(residents_[handle]);
    }
  }

 private:
  [[noreturn]] static void fail_unknown(const Header* packet);
  [[noreturn]] static void fail_changed(const Header& expected, const Header& leaving);

  Pool<Resident> residents_;
};

}  // namespace weft
