#pragma once

#include "pins/reference_port.hpp"

namespace weft {

/// The mirror of RtlDma: the bits that one port of the reference NIC takes from its host's buffers,
/// and gives to them.
class ReferenceDma {
 public:
  ReferenceDma(const PinBank& pins, const PinBank& specified, int port, int built_ports) {
    const auto input = [&](const char* name) { return pins[name].element(port, built_ports); };
    const auto output = [&](const char* name) {
      return ReferenceOutput{input(name), specified[name].element(port, built_ports)};
    };
    rx_data_ = input("rx_data_i");
    tx_data_ = input("tx_data_o");
    fetch_data_ = input("fetch_data_i");
    drained_ = input("drained_i");
    fetch_ = output("fetch_o");
    store_ = output("store_o");
    store_data_ = output("store_data_o");
  }

  /// `shown` is what the port's link has on offer.
  DmaInputs take_inputs(const PortInputs& link, const Beat& shown) {
    if (!shown.valid() || link.tx_ready)
      fetched_.assign(fetch_data_.bytes().begin(), fetch_data_.bytes().end());
    const Beat& rx = link.rx;
    stored_ = {rx.valid() && rx.header->kind == Kind::data, rx.index == 0, rx.last, rx.tail};
    std::ranges::copy(rx_data_.bytes(), store_data_.value.bytes().begin());
    return {.drained = drained_.read_if_valid<Drained>()};
  }

  /// After the port's other pins.
  void drive(const DmaOutputs& outputs, const Beat& offered) const {
    fetch_.drive(outputs.fetch);
    store_.drive(stored_);
    store_data_.specify(stored_.valid);
    if (!offered.valid() || offered.header->kind != Kind::data) return;
    std::ranges::copy(fetched_, tx_data_.bytes().begin());
    if (offered.index == 0) tx_data_.write(*offered.header);
  }

 private:
  Pin rx_data_, tx_data_, fetch_data_, drained_;
  ReferenceOutput fetch_, store_, store_data_;
  Bytes fetched_;
  Framing stored_;
};

}  // namespace weft
