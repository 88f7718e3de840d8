#pragma once

#include <optional>

#include "pins/block_crc.hpp"
#include "pins/pin_device.hpp"
#include "weft/cycle/core.hpp"
#include "weft/link_layer/retry_receiver.hpp"
#include "weft/protocol/difference.hpp"

namespace weft {

/// The pins of one port's link layer. It stands in for the far end's: it gives each arriving block
/// its CRC, before the link flips a bit, and checks the CRC of each block that leaves.
class RtlFraming {
 public:
  RtlFraming(const PinDevice& device, int port, int built_ports, int beat_bytes);

  /// `data` holds the arriving beat.
  void drive(const PortInputs& inputs, Pin data);
  /// After the clock edge. `offered` is on `data`, and `is_new` if it was not there a cycle ago.
  void sample(PortOutputs& outputs, const Beat& offered, bool is_new, Pin data);
  /// If the beat on offer ends a block with a wrong CRC.
  const std::optional<Difference>& damage() const { return damage_; }

 private:
  Pin rx_frame_, rx_crc_, receipt_out_, tx_frame_, tx_crc_, receipt_in_;
  std::size_t beat_bytes_;
  Blocks blocks_;
  BlockCrc arriving_;
  BlockCrc leaving_;
  std::optional<Difference> damage_;
};

}  // namespace weft
