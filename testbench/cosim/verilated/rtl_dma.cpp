#include "verilated/rtl_dma.hpp"

namespace weft {

RtlDma::RtlDma(const PinDevice& device, int port, int built_ports) {
  const auto pin = [&](const char* name) { return device.pin(name).element(port, built_ports); };
  fetch_ = pin("fetch_o");
  fetch_data_ = pin("fetch_data_i");
  store_ = pin("store_o");
  store_data_ = pin("store_data_o");
  drained_ = pin("drained_i");
}

void RtlDma::drive(const DmaInputs& host, const PortInputs& link, const Beat& shown, Pin rx_data) {
  drained_.write_if_valid(host.drained);
  if (asked_.valid && (!shown.valid() || link.tx_ready)) {
    if (asked_.beat == 0) body_ = host.body;
    expand_beat({}, body_, asked_.beat, static_cast<int>(fetch_data_.bytes().size()), fetch_data_);
  }
  const Beat& rx = link.rx;
  arrived_ = {};
  if (!rx.valid() || rx.header->kind != Kind::data) return;
  arrived_ = {true, rx.index == 0, rx.last, rx.tail};
  arrived_data_.assign(rx_data.bytes().begin(), rx_data.bytes().end());
}

void RtlDma::sample(DmaOutputs& outputs) { outputs.fetch = asked_ = fetch_.read_if_valid<Fetch>(); }

std::optional<Difference> RtlDma::damage() const {
  if (auto wrong = first_difference(arrived_, store_.read_if_valid<Framing>())) {
    wrong->field = "store." + wrong->field;
    return wrong;
  }
  if (!arrived_.valid) return std::nullopt;
  return first_wrong_byte("store.data", 0, arrived_data_, store_data_.bytes());
}

}  // namespace weft
