#pragma once

#include <cstdint>
#include <utility>

#include "weft/base/pool.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/cycle/core.hpp"
#include "weft/link/packet_pool.hpp"

namespace weft {

/// Watches the links of one switch: each packet that comes in goes out once, unchanged but for a
/// mark and its routing, unless the switch has said that it drops or trims it. Throws `Failure`.
class TransitChecker {
 public:
  PacketHandle enter(PooledPacket packet) {
    packet->output = -1;
    packet->arrival_lane = packet->arrival.packet.header.lane;
    packet->arrival.packet.bad |= packet->is_unpaid();
    const PacketHandle handle = packets_.take();
    packets_[handle] = std::move(packet);
    return handle;
  }

  /// The most that it has held at once.
  std::uint32_t capacity() const { return packets_.capacity(); }
  bool holds(PacketHandle handle) const {
    return handle < capacity() && packets_[handle] != nullptr;
  }
  const Resident& operator[](PacketHandle handle) const { return *packets_[handle]; }

  /// `leaving` is what a core made of the packet.
  void check_intact(PacketHandle handle, const Header& leaving) const {
    if (!holds(handle)) fail_unknown(&leaving);
    Header expected = (*this)[handle].arrival.packet.header;
    expected.marked |= leaving.marked;
    if (expected != leaving) fail_changed(expected, leaving);
  }

  /// The packet that is about to leave. Follow with `leave`.
  Resident& claim(PacketHandle handle) {
    if (!holds(handle)) fail_unknown(nullptr);
    return *packets_[handle];
  }

  PooledPacket leave(PacketHandle handle) {
    packets_.give_back(handle);
    return std::move(packets_[handle]);
  }

  template <class Visit>
  void for_each_resident(Visit visit) const {
    for (PacketHandle handle = 0; handle < capacity(); ++handle) {
      if (holds(handle)) visit((*this)[handle]);
    }
  }

  /// Of its packets, unless they are many more than those that are `coming`: few would then leave.
  void prefetch(std::size_t coming) const {
    if (capacity() <= 8 * coming)
      for_each_resident([](const Resident& packet) { weft::prefetch(packet); });
  }

 private:
  [[noreturn]] static void fail_unknown(const Header* packet);
  [[noreturn]] static void fail_changed(const Header& expected, const Header& leaving);

  Pool<PooledPacket> packets_;  // by handle
};

}  // namespace weft
