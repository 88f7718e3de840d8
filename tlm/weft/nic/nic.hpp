#pragma once

#include <cstdint>

#include "weft/checkers/message_checker.hpp"
#include "weft/cycle/core.hpp"
#include "weft/link/device.hpp"
#include "weft/nic/host.hpp"

namespace weft {

/// A NIC, seen from its links and its host: what its fidelities have in common.
class Nic : public Device {
 public:
  using Setup = NicSetup;

  /// Fill these in before the simulation starts.
  RouteTable& routes() { return setup_.routes; }
  /// Has the checker hold each arriving message to its order.
  void promise_order() { checker_.promise_order(true); }

  const NicSpec& spec() const { return setup_.spec; }
  const NicSetup& setup() const { return setup_; }

  /// Data packets that are on their way down this NIC's links.
  virtual std::uint64_t packets_inbound() const = 0;
  void audit() override;

 protected:
  /// `host` outlives the NIC.
  Nic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host);

  void start() override;
  bool may_run_ahead() const override { return !host_.follows_kernel(); }
  static int beat_bytes() { return kNicBeatBytes; }

  Time next_post() const { return host_.next_post(); }
  Post take_post();
  /// Starts a packet on a port's wire, at `earliest` or when the wire is free.
  Departure emit(int port, Ticket ticket, const Header& header, Time earliest);
  /// A packet's last bit has come.
  void deliver(const Transmission& transmission);
  void report_sent(std::uint16_t connection, Time at);
  void report_received(const Received& message, Time at);

 private:
  NicSetup setup_;
  Host& host_;
  MessageChecker checker_{setup_.spec};
};

}  // namespace weft
