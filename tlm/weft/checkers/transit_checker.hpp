#pragma once

#include <cstdint>
#include <utility>
#include <vector>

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
    if (first_free_ == places_.size()) places_.push_back({nullptr, first_free_ + 1});
    Place& place = places_[first_free_];
    place.packet = std::move(packet);
    return std::exchange(first_free_, place.next_free);
  }

  /// The most that it has held at once.
  std::uint32_t capacity() const { return static_cast<std::uint32_t>(places_.size()); }
  bool holds(PacketHandle handle) const {
    return handle < places_.size() && places_[handle].packet != nullptr;
  }
  const Resident& operator[](PacketHandle handle) const { return *places_[handle].packet; }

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
    return *places_[handle].packet;
  }

  PooledPacket leave(PacketHandle handle) {
    places_[handle].next_free = std::exchange(first_free_, handle);
    return std::move(places_[handle].packet);
  }

  template <class Visit>
  void for_each_resident(Visit visit) const {
    for (const Place& place : places_) {
      if (place.packet) visit(std::as_const(*place.packet));
    }
  }

  /// Of its packets, unless they are many more than those that are `coming`: few would then leave.
  void prefetch(std::size_t coming) const {
    if (places_.size() > 8 * coming) return;
    for (const Place& place : places_) {
      if (place.packet) weft::prefetch(*place.packet);
    }
  }

 private:
  struct Place {
    PooledPacket packet;
    PacketHandle next_free;
  };

  [[noreturn]] static void fail_unknown(const Header* packet);
  [[noreturn]] static void fail_changed(const Header& expected, const Header& leaving);

  std::vector<Place> places_;  // by handle
  PacketHandle first_free_ = 0;
};

}  // namespace weft
