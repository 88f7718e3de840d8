#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "weft/bus/initiator_port.hpp"
#include "weft/host/send_buffer.hpp"
#include "weft/nic/dma_host.hpp"

namespace weft {

/// Reads messages from memory as the NIC needs them, and holds each packet that comes until its
/// client has done with it. A message to this same host never reaches the NIC.
class DmaEngine final : public DmaHost {
 public:
  class SendingClient {
   public:
    virtual ~SendingClient() = default;
    /// Its connection is free.
    virtual void on_sent(const Sent& message) = 0;
  };

  class ReceivingClient {
   public:
    using Drain = std::function<void()>;

    virtual ~ReceivingClient() = default;
    /// Calls `drain`, now or later. That may wait for memory, and never for the fabric.
    virtual void on_packet(const Transmission& packet, bool fresh, Drain drain) = 0;
    /// Once for each message, after all its packets.
    virtual void on_whole(const Received& message) = 0;
  };

  /// Keeps a reference to `memory`.
  DmaEngine(NicSpec nic, std::int64_t send_buffer, InitiatorPort& memory);

  const NicSpec& nic() const { return nic_; }
  void open(int connection, SendingClient& client);
  void open(int connection, ReceivingClient& client);
  /// The `count` connections from `first` on share a congestion context, each way.
  void join(int first, int count) { joined_.emplace_back(first, count); }
  /// It hears of `departing`, `arrived`, `kept` and `sent` as the NIC's own host would, and can
  /// join connections and give messages up.
  void show_to(Host& watcher) { watcher_ = &watcher; }

  /// For a host with several NICs, which may differ in all but their payload.
  void choose_nics(std::function<const NicSpec&(int address)> nic_for) {
    nic_for_ = std::move(nic_for);
  }

  void send(DmaMessage message);

  std::int64_t most_to_send() const { return send_buffer_.most_held(); }
  std::int64_t most_received() const { return most_received_; }

 private:
  template <class Item>
  struct Timed {
    Time at;
    Item item;
  };

  void read_ahead();
  void fill(const std::shared_ptr<Outgoing>& message, const Outgoing::Blank& packet, bool is_sound);
  void loop_back(const std::shared_ptr<Outgoing>& message, std::uint64_t first, std::uint64_t end);
  void allow(Outgoing& message, Time from);
  void release(Outgoing& message, std::int64_t bytes);
  void settle(const Outgoing& message);
  Outgoing* find(std::uint16_t connection, std::uint8_t message) const;
  ReceivingClient& receiver(std::uint16_t connection) const;
  /// What the host does now, the NIC sees an instant later.
  Time tell_nic(Time from);

  void join_connections(ContextTables& contexts) const override;
  Time next_post() const override { return posts_.empty() ? kNever : posts_.front().at; }
  Post take_post() override;
  Time next_abort() const override { return watcher_ != nullptr ? watcher_->next_abort() : kNever; }
  Post take_abort() override { return watcher_->take_abort(); }
  void departing(const Header& packet, PacketMetadata& metadata) override;
  void arrived(const Transmission& transmission) override;
  void sent(const Sent& message, Time at) override;
  void received(const Received& message, Time at) override;

  void catch_up() override;
  Body body_of(const Fetch& packet) const override;
  Time next_allowance() const override {
    return allowances_.empty() ? kNever : allowances_.begin()->first;
  }
  Command take_allowance() override { return allowances_.extract(allowances_.begin()).mapped(); }
  void acknowledged(const Header& acknowledgement) override;
  void store(const Transmission& transmission, bool fresh, Slot slot) override;
  void discard(Slot slot) override;
  Time next_drain() const override { return drained_.empty() ? kNever : drained_.front().at; }
  Slot first_drained() const override { return drained_.front().item; }
  void take_drained() override { drained_.pop_front(); }

  NicSpec nic_;
  std::function<const NicSpec&(int)> nic_for_;
  InitiatorPort& memory_;
  SendBuffer send_buffer_;
  Host* watcher_ = nullptr;
  std::vector<SendingClient*> senders_;  // these three by connection
  std::vector<ReceivingClient*> receivers_;
  std::vector<std::shared_ptr<Outgoing>> outgoing_;
  std::vector<std::pair<int, int>> joined_;
  std::deque<Timed<Post>> posts_;
  std::multimap<Time, Command> allowances_;
  std::deque<Timed<Slot>> drained_;
  std::int64_t received_ = 0;
  std::int64_t most_received_ = 0;
};

}  // namespace weft
