// The twin of rtl/nic/weft_dma_nic.sv: the NIC, with a stage each way and a credit gate on each
// port.

#include <vector>

#include "weft/cycle/cores.hpp"
#include "weft/policy/credit_gate.hpp"

namespace weft {
namespace {

/// The pipeline stages between one port of the NIC and its host's buffers.
class PortStages {
 public:
  explicit PortStages(int lanes) : gate_(lanes) {}

  /// Takes the pins, and leaves them as the NIC is to see them. `inner` is what that shows.
  void take(PortInputs& pins, const DmaInputs& host, const PortOutputs& inner) {
    pins.tx_ready = !holds_beat_ || pins.tx_ready;
    if (pins.tx_ready) take_cut(inner.tx, host.body);

    const Beat& rx = pins.rx;
    stores_ = rx.valid() && rx.header->kind == Kind::data;
    if (inner.credit.valid) gate_.free_headers(inner.credit);
    if (host.drained.valid) gate_.free_payload(host.drained.lane);
    if (rx.valid() && rx.last && (!stores_ || rx.tail != Tail::good))
      gate_.free_payload(rx.header->lane);
    credit_ = gate_.take();
  }

  /// Turns the NIC's outputs into the port's. True if the next cycle has work.
  bool drive(PortOutputs& pins, DmaOutputs& host) const {
    const Beat cut = pins.tx;
    const bool owes_credit = pins.credit.valid || credit_.valid;
    host.fetch = {};
    if (cut.valid() && cut.header->kind == Kind::data)
      host.fetch = fetch_for(*cut.header, cut.index);
    host.body = body_;
    pins.tx = holds_beat_ ? Beat{&header_, 0, index_, is_last_} : Beat{};
    pins.credit = credit_;
    return owes_credit || stores_ || (cut.valid() && !holds_beat_);
  }

 private:
  void take_cut(const Beat& cut, const Body& body) {
    holds_beat_ = cut.valid();
    index_ = cut.index;
    is_last_ = cut.last;
    if (!cut.valid() || cut.index != 0) return;
    header_ = *cut.header;
    body_ = header_.kind == Kind::data ? body : nullptr;
  }

  CreditGate gate_;
  Credit credit_;
  Header header_;
  Body body_;
  std::uint16_t index_ = 0;
  bool is_last_ = false;
  bool holds_beat_ = false;
  bool stores_ = false;
};

/// The `cycle` model of weft_dma_nic: a NIC whose payload comes from its host.
class CycleDmaNic final : public NicCore {
 public:
  void reset(const NicSetup& setup) override {
    nic_->reset(setup);
    ports_.assign(setup.spec.ports, PortStages(setup.spec.lanes().count()));
    drive(-1);
  }

  const CoreOutputs& outputs() const override { return pins_; }

  void tick(Cycle now, const CoreInputs& inputs) override {
    inner_.ports = inputs.ports;
    inner_.post = inputs.post;
    inner_.command = inputs.command;
    for (std::size_t port = 0; port < ports_.size(); ++port)
      ports_[port].take(inner_.ports[port], inputs.dma.at(port), nic_->outputs().ports[port]);
    nic_->tick(now, inner_);
    drive(now);
  }

  PortCounters counters(int port) const override { return nic_->counters(port); }

 private:
  void drive(Cycle now) {
    pins_ = nic_->outputs();
    pins_.dma.resize(ports_.size());
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      if (ports_[port].drive(pins_.ports[port], pins_.dma[port])) pins_.wake = now + 1;
    }
  }

  std::unique_ptr<NicCore> nic_ = make_nic_core();
  std::vector<PortStages> ports_;
  CoreInputs inner_;
  CoreOutputs pins_;
};

}  // namespace

std::unique_ptr<NicCore> make_dma_nic_core() { return std::make_unique<CycleDmaNic>(); }

}  // namespace weft
