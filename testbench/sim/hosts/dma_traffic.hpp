#pragma once

#include <deque>
#include <memory>

#include "hosts/traffic_hosts.hpp"
#include "platform/platform.hpp"

namespace weft {

/// Runs an ideal host's flows and jobs on a real one. Each message costs what a send does: the
/// processor's time, a doorbell, a descriptor, its bytes at both ends, and a completion at each.
class DmaTraffic final : DmaEngine::SendingClient, DmaEngine::ReceivingClient {
 public:
  /// Keeps references to both.
  DmaTraffic(Platform& platform, TrafficHost& ideal);

  bool owns(int connection) const { return connection < machine_.traffic_connections; }
  void departing(const Header& packet, PacketMetadata& metadata);

 private:
  struct Landing {
    std::uint64_t end;  // among all the bytes that are written
    std::function<void()> tell;
  };

  void follow_ideal();
  void wait_for_ideal();
  void begin(const Post& post);
  void send(const Post& post);
  void complete(std::function<void()> tell);
  void write(std::span<const std::byte> data, std::function<void()> left,
             std::function<void()> landed);
  void land(std::size_t bytes);

  void on_sent(const Sent& message) override;
  void on_packet(const Transmission& packet, bool fresh, Drain drain) override;
  void on_whole(const Received& message) override;

  Platform& platform_;
  const HostPlan::Machine& machine_;
  TrafficHost& ideal_;
  Time booked_ = kNever;
  Time processor_free_at_{};
  int unfetched_ = 0;  // descriptors, of those that have been posted
  Bytes descriptor_ = Bytes(sizeof(weft_work));
  const Bytes completion_ = Bytes(sizeof(weft_completion));
  std::deque<Landing> landings_;
  std::uint64_t written_ = 0;
  std::uint64_t landed_ = 0;
};

}  // namespace weft
