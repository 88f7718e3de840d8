#include "weft/spec/nic_spec.hpp"

#include <bit>
#include <stdexcept>

namespace weft {

BufferSpec NicSpec::buffer() const {
  // Payload streams on to the host, so a packet of any size takes one slot.
  const auto slots = static_cast<std::uint32_t>(receive_slots);
  const bool has_control = lanes().has_control;
  return {.lanes = lanes(),
          .cell_bytes = kMaxPacketBytes + 1,
          .reserve = 1,
          .shared = slots - data_lanes,
          .control = has_control ? slots : 0,
          .control_packet = has_control ? 1U : 0U};
}

void NicSpec::validate() const {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument(std::string("a NIC needs ") + rule);
  };
  require(address >= 0 && address < kMaxAddresses, "an address of 0 to 131,071");
  require(ports >= 1 && ports <= kMaxNicPorts, "1 to 64 ports");
  require(beat_bytes >= kNicBeatBytes && beat_bytes <= kMaxNicBeatBytes &&
              beat_bytes % kNicBeatBytes == 0,
          "a beat that is a multiple of 64 bytes, up to 4,096");
  require(data_lanes >= 1 && lanes().count() <= kMaxLanes, "1 to 16 lanes");
  require(connections >= 1 && connections <= kMaxConnections, "1 to 65,536 connections");
  require(context_cache == 0 || (context_cache <= kMaxConnections &&
                                 std::has_single_bit(static_cast<unsigned>(context_cache))),
          "a cache of contexts that is a power of two, up to 65,536");
  require(context_miss >= Time{} && context_miss_cycles() <= kMaxMissCycles,
          "a miss of fewer than 2^24 cycles");
  require(receive_slots >= data_lanes && receive_slots < 1 << (kCreditBits - 1),
          "a receive slot for each lane, and fewer than 2^23");
  require(payload >= 1 && overhead >= 0 && payload + overhead <= kMaxPacketBytes,
          "packets of 1 to 65,535 bytes");
  require(!dma || overhead >= kLeastDmaOverhead, "an overhead of 64 bytes or more, for DMA");
  require(window <= kMaxWindow, "a window of at most 2^22 packets");
  require(std::has_single_bit(reach) && reach >= kDcpCounters && reach <= kMaxReach,
          "a reach that is a power of two from 32 to 32,768");
  require(timeout > Time{} && timeout_cycles() <= kLongestTimeout, "a time-out below 2^30 cycles");
  require(retries >= 0 && retries <= kMaxRetries, "0 to 31 retries");
  require(reorder_wait >= 0 && reorder_wait <= kMaxReorderWait, "a reorder wait of 0 to 15");
  require(container_packets >= 1, "containers of a packet or more");
  require(ack_every >= 1 && ack_every <= 255, "an acknowledgement every 1 to 255 packets");
  require(entropies >= 1 && entropies <= 65536, "1 to 65,536 entropies");
  require(latency >= Time{}, "a latency of zero or more");
}

}  // namespace weft
