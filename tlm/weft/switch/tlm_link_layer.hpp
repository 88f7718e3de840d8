#pragma once

#include <cstdint>
#include <functional>

#include "weft/cycle/core.hpp"
#include "weft/link/port.hpp"
#include "weft/link_layer/retry_receiver.hpp"
#include "weft/link_layer/retry_sender.hpp"

namespace weft {

/// One port's link layer at `tlm`: the same two halves as the core's, called once a packet. A
/// replay may come at any time, so packets that have crossed wait here until the wire is nearly
/// free.
class TlmLinkLayer {
 public:
  struct Staged {
    PacketHandle handle = 0;
    std::uint16_t length = 0;
    bool mark = false;
    Time earliest{};
  };
  /// Starts a packet that has crossed. Returns its header.
  using Forward = std::function<Header(const Staged& packet, const Frame& frame)>;

  /// Keeps references to both.
  TlmLinkLayer(Port& port, const SwitchSetup& setup);

  /// Answers a packet, ahead of its times. True if it goes on to the crossbar.
  bool receive(const Transmission& arrival);

  void stage(const Staged& packet);
  std::uint32_t staged_bytes() const { return staged_bytes_; }
  /// Starts what can start. Returns when there may be more, unless a receipt comes first.
  Time pump(Time now, const Forward& forward);
  /// When the output may take another packet; kNever if that hangs on a later `pump`.
  Time room_at() const;

 private:
  Time choose_at() const;

  Port& port_;
  const SwitchSpec& spec_;
  std::uint32_t staged_limit_;
  Blocks blocks_;
  RetrySender sender_;
  RetryReceiver receiver_;
  Ring<Staged> staged_;
  std::uint32_t staged_bytes_ = 0;
  Time new_packet_end_{};  // on the wire, of the latest that was no replay
};

}  // namespace weft
