#include "weft/link/packet_pool.hpp"

#include <array>
#include <vector>

namespace weft {
namespace {

struct PacketPool {
  using Block = std::array<Resident, 256>;

  std::vector<Resident*> free;
  std::vector<std::unique_ptr<Block>> blocks;

  [[gnu::cold, gnu::noinline]] void grow() {
    for (Resident& place : *blocks.emplace_back(std::make_unique<Block>())) free.push_back(&place);
  }
};

PacketPool& packet_pool() {
  // Never destroyed, since a device that holds packets may be destroyed at any time.
  static auto* const pool = new PacketPool;
  return *pool;
}

}  // namespace

void ReturnToPool::operator()(Resident* packet) const {
  packet->arrival.packet.body.reset();
  packet_pool().free.push_back(packet);
}

PooledPacket make_packet(const Transmission& transmission, int input) {
  PacketPool& pool = packet_pool();
  if (pool.free.empty()) pool.grow();
  PooledPacket packet(pool.free.back());
  pool.free.pop_back();
  packet->arrival = transmission;
  packet->input = static_cast<std::int16_t>(input);
  return packet;
}

}  // namespace weft
