#include "verilated/rtl_framing.hpp"

namespace weft {

RtlFraming::RtlFraming(const PinDevice& device, int port, int built_ports, int beat_bytes)
    : beat_bytes_(beat_bytes), blocks_(beat_bytes) {
  const auto pin = [&](const char* name) { return device.pin(name).element(port, built_ports); };
  rx_frame_ = pin("rx_frame_i");
  rx_crc_ = pin("rx_crc_i");
  receipt_out_ = pin("receipt_o");
  tx_frame_ = pin("tx_frame_o");
  tx_crc_ = pin("tx_crc_o");
  receipt_in_ = pin("receipt_i");
}

void RtlFraming::drive(const PortInputs& inputs, Pin data) {
  receipt_in_.write_if_valid(inputs.receipt);
  const Beat& beat = inputs.rx;
  if (!beat.valid()) return;
  if (beat.index == 0) rx_frame_.write(inputs.rx_frame);
  arriving_.process_bytes(data.bytes().data(), beat_bytes_);
  if (blocks_.ends_at(beat.index, beat.last))
    rx_crc_.write(std::exchange(arriving_, BlockCrc()).checksum());
  if (inputs.rx_error != kNoError) data.set(inputs.rx_error, 1, ~data.get(inputs.rx_error, 1));
}

void RtlFraming::sample(PortOutputs& outputs, const Beat& offered, bool is_new, Pin data) {
  outputs.receipt = receipt_out_.read_if_valid<Receipt>();
  outputs.tx_frame = tx_frame_.read<Frame>();
  if (!offered.valid() || !is_new) return;
  leaving_.process_bytes(data.bytes().data(), beat_bytes_);
  if (!blocks_.ends_at(offered.index, offered.last)) return;
  const std::uint64_t expected = std::exchange(leaving_, BlockCrc()).checksum();
  if (const auto found = tx_crc_.read<std::uint64_t>(); found != expected)
    damage_ = {"tx.crc", expected, found};
}

}  // namespace weft
