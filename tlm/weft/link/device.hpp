#pragma once

#include <forward_list>
#include <functional>
#include <memory>
#include <string>
#include <systemc>
#include <vector>

#include "weft/base/random.hpp"
#include "weft/kernel/event_scheduler.hpp"
#include "weft/link/port.hpp"

namespace weft {

/// A module with ports, at any fidelity.
class Device : public sc_core::sc_module, public EventScheduler::Client {
 public:
  ~Device() override;

  int port_count() const { return static_cast<int>(ports_.size()); }
  Port& port(int index) { return *ports_[index]; }
  const Port& port(int index) const { return *ports_[index]; }

  /// The name in messages, and the source of the device's random streams. By default the module's.
  const std::string& label() const { return label_; }
  void set_label(std::string label) { label_ = std::move(label); }
  void set_seed(Seed seed) { seed_ = seed; }

  /// Adds an observer of each packet that starts on a wire. It is called ahead of that time.
  using DepartureObserver = std::function<void(int port, const Packet&, const Departure&)>;
  void on_departure(DepartureObserver observer) {
    departure_observers_.push_back(std::move(observer));
  }

  /// Takes in the packets that come before `until`, and returns when the next comes. It does so
  /// itself as it runs; call this to count what it holds in between.
  Time take_inbox(Time until = kNever) { return inbox_.empty() ? kNever : empty_inbox(until); }

  /// For a fabric that has drained: throws a `Failure` unless the device's accounts balance.
  virtual void audit();

  [[noreturn]] void fail(Time at, const std::string& what) const;

 protected:
  Device(const sc_core::sc_module_name& name, int ports, const BufferSpec& buffer);

  /// Called once, when every link is known.
  virtual void start() = 0;
  virtual bool may_run_ahead() const { return true; }

  /// The most bytes that may start on a lane after it is paused: those already staged.
  virtual std::uint32_t staged_bytes() const = 0;

  /// Of its ports, and of what they touch as they send.
  void prefetch_ports() const;

  Seed own_seed() const { return seed_ / label_; }
  std::vector<BufferSpec> peer_buffers() const;
  /// Each port's link; null where there is none.
  std::vector<const LinkSpec*> links() const;
  /// Throws std::invalid_argument if a link is faster than `beat_bytes` a cycle.
  void require_line_rate(Clock clock, int beat_bytes) const;

 private:
  friend class Port;

  struct Inbound {
    Time head;
    PooledPacket packet;
  };

  /// All are called ahead of the times that they carry.
  virtual void on_packet(PooledPacket packet) = 0;
  /// Called when a credit comes to a port at which no earlier one waits.
  virtual void on_credit(int port, Time arrival) = 0;
  /// Called when a receipt comes to a port at which no earlier one waits.
  virtual void on_receipt(int /*port*/, Time /*arrival*/) {}

  /// It is about to take in so many packets, and may prefetch the state that they will need.
  virtual void prefetch_for(std::size_t /*packets*/) const {}

  Time empty_inbox(Time until);
  void start_of_simulation() final;
  /// A copy of its own, which its ports with equal links share.
  const LinkSpec& keep_link(const LinkSpec& link);

  // Packets wait here if it is to run before they come. Their senders then need not touch the rest
  // of it, which in a large fabric is not in the cache.
  std::vector<Inbound> inbox_;
  std::vector<std::unique_ptr<Port>> ports_;
  std::vector<DepartureObserver> departure_observers_;
  BufferSpec buffer_;
  std::forward_list<LinkSpec> links_;
  std::string label_;
  Seed seed_;
};

}  // namespace weft
