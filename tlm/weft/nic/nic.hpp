#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "weft/checkers/message_checker.hpp"
#include "weft/congestion/firmware.hpp"
#include "weft/cycle/core.hpp"
#include "weft/link/device.hpp"
#include "weft/nic/dma_host.hpp"
#include "weft/nic/rerouter.hpp"
#include "weft/nic/resequencer.hpp"

namespace weft {

/// A NIC, seen from its links and its host: what its fidelities have in common.
class Nic : public Device {
 public:
  using Setup = NicSetup;

  /// Fill these in before the simulation starts.
  RouteTable& routes() { return setup_.routes; }
  /// Those to one destination are in order of time.
  void reroute(const std::vector<RouteChange>& changes);
  /// Has the checker hold each arriving message to its order.
  void promise_order() { checker_.promise_order(true); }
  /// Packets for that address are for this NIC too.
  void join_group(int address) { checker_.join_group(address); }
  /// Of each data packet, with the time at which it is taken from the link.
  void on_arrival(std::function<void(const Transmission&, Time)> observer) {
    observer_ = std::move(observer);
  }

  const NicSpec& spec() const { return setup_.spec; }
  const NicSetup& setup() const { return setup_; }

  /// Data packets that are on their way down this NIC's links.
  std::uint64_t packets_inbound() const { return inbound_; }
  /// The most bytes that have waited to be put in order.
  std::uint64_t most_resequenced() const { return resequencer_ ? resequencer_->most_held() : 0; }
  /// Call before `audit` if the fabric has lost packets.
  void excuse_losses() { checker_.excuse_losses(); }
  void audit() override;

 protected:
  /// `host` outlives the NIC. It is a `DmaHost` if the spec has `dma`, and only then.
  Nic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host);

  void start() override;
  bool may_run_ahead() const override { return !host_.follows_kernel(); }
  int beat_bytes() const { return spec().beat_bytes; }

  Time next_post() const { return host_.next_post(); }
  Post take_post();
  /// Of the firmware, of a host that has more bytes or gives up a message, or after news of a
  /// fault.
  Time next_command() const {
    return std::min({firmware_->next_command(), is_reliable_ ? host_.next_abort() : kNever,
                     rerouter_ ? rerouter_->next_command() : kNever,
                     dma_ != nullptr ? dma_->next_allowance() : kNever});
  }
  Command take_command();
  Firmware& firmware() { return *firmware_; }
  /// Null without `dma`.
  DmaHost* dma() const { return dma_; }
  Time next_drain() const { return dma_ != nullptr ? dma_->next_drain() : kNever; }
  /// When the firmware or the host next wants to be woken.
  Time next_alarm() const {
    return std::min(firmware_->next_alarm(), host_has_alarms_ ? host_.next_alarm() : kNever);
  }
  void ring_host_alarms(Time now) {
    if (host_has_alarms_) host_.ring_alarms(now);
  }
  /// When a port next goes down or comes up, if the NIC has a choice of ports.
  Time next_flip(Time time) const;

  /// Of its host, its firmware and its checker.
  void prefetch_services() const;

  /// Called ahead of the times that it carries.
  virtual void accept(PooledPacket packet) = 0;
  /// Call before any other work up to `until`. Returns when it is next needed.
  Time prepare(Time until) {
    const Time next_arrival = take_inbox(until);
    if (dma_ != nullptr) dma_->catch_up();
    return resequencer_ ? std::min(run_resequencer(until), next_arrival) : next_arrival;
  }
  /// Starts a packet on a port's wire, at `earliest` or when the wire is free.
  Departure emit(int port, PacketHandle handle, const Header& header, const Frame& frame,
                 Time earliest, const Body& body = {});
  /// A packet's last bit has come.
  void deliver(int port, const Transmission& transmission, Time at);
  /// From the receiving side: for the firmware, unless it tells of a packet that was dropped.
  void report_event(const Event& event, Time at);
  void report_shortened(std::uint16_t connection, std::uint64_t bytes) {
    checker_.shortened(connection, bytes);
  }
  void report_sent(const Sent& message, Time at);
  /// With recovery: what the receiver has made of a data packet that was delivered.
  void report_taken(int port, const Transmission& transmission, bool is_kept);
  void report_received(const Received& message, Time at);

 private:
  void on_packet(PooledPacket packet) final;
  std::uint32_t staged_bytes() const final {
    return spec().staged_bytes() + 2 * spec().largest_packet();
  }
  Time run_resequencer(Time until);
  void keep(int port, const Transmission& transmission);

  NicSetup setup_;
  Host& host_;
  DmaHost* dma_ = dynamic_cast<DmaHost*>(&host_);
  MessageChecker checker_{setup_.spec};
  std::unique_ptr<Firmware> firmware_;
  std::unique_ptr<Resequencer> resequencer_;
  std::unique_ptr<Rerouter> rerouter_;
  std::function<void(const Transmission&, Time)> observer_;
  std::uint64_t inbound_ = 0;
  bool is_reliable_ = setup_.spec.reliable();
  bool host_has_alarms_ = false;
};

}  // namespace weft
