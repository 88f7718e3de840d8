#pragma once

#include <cstdint>

#include "weft/kernel/event_scheduler.hpp"
#include "weft/link/protocol.hpp"
#include "weft/spec/context_table.hpp"

namespace weft {

/// What stands behind a NIC. The NIC pulls messages from it, and may run ahead of the kernel.
class Host {
 public:
  virtual ~Host() = default;

  /// Called once, at the start: joins the connections of each of its queue pairs.
  virtual void join_connections(ContextTables& /*contexts*/) const {}

  /// When its next message is ready; kNever if it has none.
  virtual Time next_post() const = 0;
  virtual Post take_post() = 0;

  /// When it next gives up a message that has begun to leave, which is then reported as abandoned.
  /// Only with a recovery.
  virtual Time next_abort() const { return kNever; }
  /// The message, as it was posted.
  virtual Post take_abort() { return {}; }

  /// A host with work of its own, such as computing, has the NIC keep its time. Its alarms ring
  /// before the NIC tells it of anything as late.
  virtual bool has_alarms() const { return false; }
  virtual Time next_alarm() const { return kNever; }
  virtual void ring_alarms(Time /*now*/) {}

  /// A message has left, has been acknowledged whole, or is given up.
  virtual void sent(const Sent& /*message*/, Time /*at*/) {}
  virtual void received(const Received& /*message*/, Time /*at*/) {}

  /// A data packet is starting on the link at `metadata.sent`. The host may say when it was
  /// created.
  virtual void departing(const Header& /*packet*/, PacketMetadata& /*metadata*/) {}
  /// A data packet has come off the link.
  virtual void arrived(const Transmission& /*transmission*/) {}
  /// The NIC keeps such a packet's payload. DCP may keep a packet twice; then it is not `fresh`.
  virtual void kept(const Transmission& /*transmission*/, bool /*fresh*/) {}

  /// A host that talks to other SystemC processes holds its NIC to the kernel's time.
  virtual bool follows_kernel() const { return false; }

 protected:
  /// Call this when `next_post` gets earlier, other than from within a call by the NIC.
  void wake_nic() { wake_nic(next_post()); }
  void wake_nic(Time at) {
    if (nic_ != nullptr) nic_->wake_by(at);
  }

 private:
  friend class Nic;
  friend class MultiHomedHost;
  EventScheduler::Client* nic_ = nullptr;
};

}  // namespace weft
