#pragma once

#include <optional>

#include "pins/beat_bits.hpp"
#include "pins/pin_device.hpp"
#include "weft/cycle/core.hpp"
#include "weft/protocol/difference.hpp"

namespace weft {

/// The pins between one port of a NIC and its host's buffers.
class RtlDma {
 public:
  RtlDma(const PinDevice& device, int port, int built_ports);

  /// `shown` is what the port's link has on offer, and `rx_data` its other pin, already driven.
  void drive(const DmaInputs& host, const PortInputs& link, const Beat& shown, Pin rx_data);
  /// After the clock edge.
  void sample(DmaOutputs& outputs);

  /// Of the latest data packet that the NIC has fetched.
  const Body& body() const { return body_; }
  /// Where what the host is handed is not what came: expected, then found.
  std::optional<Difference> damage() const;

 private:
  Pin fetch_, fetch_data_, store_, store_data_, drained_;
  Fetch asked_;
  Body body_;
  Framing arrived_;
  Bytes arrived_data_;
};

}  // namespace weft
