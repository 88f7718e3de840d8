#pragma once

#include <string>
#include <tlm>

#include "weft/link/port.hpp"
#include "weft/spec/buffer_spec.hpp"

namespace weft {

using LinkInitiatorSocket =
    tlm::tlm_initiator_socket<32, LinkProtocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
using LinkTargetSocket =
    tlm::tlm_target_socket<32, LinkProtocol, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

/// The two sockets of one end of a link. Derive from it to speak the protocol in your own module.
class LinkEnd : public tlm::tlm_fw_transport_if<LinkProtocol>,
                public tlm::tlm_bw_transport_if<LinkProtocol> {
 public:
  explicit LinkEnd(const std::string& name)
      : out_((name + "_out").c_str()), in_((name + "_in").c_str()) {
    out().bind(*this);
    in().bind(*this);
  }

  /// Packets leave, and credits come back.
  LinkInitiatorSocket& out() { return out_; }
  /// Packets arrive, and credits go back.
  LinkTargetSocket& in() { return in_; }

  /// Binds both directions.
  void bind(LinkEnd& other) {
    out().bind(other.in());
    other.out().bind(in());
  }

  void send(const Transmission& transmission) {
    LinkProtocol::Payload payload{.transmission = &transmission};
    auto phase = LinkProtocol::Phase::packet;
    sc_core::sc_time delay;
    out_->nb_transport_fw(payload, phase, delay);
  }

  void send(const CreditReturn& credit) {
    LinkProtocol::Payload payload{.credit = &credit};
    auto phase = LinkProtocol::Phase::credit;
    sc_core::sc_time delay;
    in_->nb_transport_bw(payload, phase, delay);
  }

  void send(const ReceiptReturn& receipt) {
    LinkProtocol::Payload payload{.receipt = &receipt};
    auto phase = LinkProtocol::Phase::receipt;
    sc_core::sc_time delay;
    in_->nb_transport_bw(payload, phase, delay);
  }

 private:
  /// All are called ahead of the times that they carry.
  virtual void receive(const Transmission& transmission) = 0;
  virtual void receive(const CreditReturn& credit) = 0;
  /// Called only on a link that retries.
  virtual void receive_receipt(const ReceiptReturn& /*receipt*/) {}

  tlm::tlm_sync_enum nb_transport_fw(LinkProtocol::Payload& payload, LinkProtocol::Phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) final {
    receive(*payload.transmission);
    return tlm::TLM_COMPLETED;
  }
  tlm::tlm_sync_enum nb_transport_bw(LinkProtocol::Payload& payload, LinkProtocol::Phase& phase,
                                     sc_core::sc_time& /*delay*/) final {
    if (phase == LinkProtocol::Phase::receipt) {
      receive_receipt(*payload.receipt);
    } else {
      receive(*payload.credit);
    }
    return tlm::TLM_COMPLETED;
  }
  void b_transport(LinkProtocol::Payload& payload, sc_core::sc_time& /*delay*/) final {
    receive(*payload.transmission);
  }

  // A link has no memory behind it.
  bool get_direct_mem_ptr(LinkProtocol::Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) final {
    return false;
  }
  unsigned transport_dbg(LinkProtocol::Payload& /*payload*/) final { return 0; }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*from*/, sc_dt::uint64 /*to*/) final {}

  LinkInitiatorSocket out_;
  LinkTargetSocket in_;
};

/// The sockets of a Weft device's port.
class Sockets final : public sc_core::sc_module, public LinkEnd {
 public:
  Sockets(const sc_core::sc_module_name& name, Port& port)
      : sc_module(name), LinkEnd("link"), port_(port) {}

 private:
  void receive(const Transmission& transmission) override { port_.receive(transmission); }
  void receive(const CreditReturn& credit) override { port_.receive(credit); }
  void receive_receipt(const ReceiptReturn& receipt) override { port_.receive(receipt); }

  Port& port_;
};

}  // namespace weft
