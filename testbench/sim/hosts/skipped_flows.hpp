#pragma once

#include <functional>
#include <set>
#include <vector>

#include "fast_forward/fast_forward.hpp"

namespace weft {

/// Under fast-forward, the flows that one host sends. A flow that is skipped is cut short in its
/// NIC. What is left when the skip ends is posted as a new message on the same connection.
class SkippedFlows final : StreamSource {
 public:
  using OnEnd = std::function<void(std::size_t flow, const Completion& completion)>;

  /// Keeps a reference to `fast_forward`.
  SkippedFlows(FastForward& fast_forward, int host, OnEnd on_end)
      : fast_forward_(fast_forward), host_(host), on_end_(std::move(on_end)) {}

  /// In the order of their connections.
  void add(std::size_t flow, const Post& post);

  Time next_post() const { return due_.empty() ? kNever : due_.begin()->first; }
  Post take_post();
  /// Of a packet that is sent for the first time.
  void departing(const Header& packet);
  // These two are true if the message was cut short, and so its flow has not ended.
  bool sent(std::uint16_t connection, Time at);
  bool received(std::uint16_t connection, Time at);

 private:
  struct Outgoing {
    int stream;
    Post post;
    std::int64_t undeparted;
    std::int64_t cut = 0;   // that the NIC has yet to give up
    std::int64_t held = 0;  // that neither it nor fast-forward has
    Time resumes_at = kNever;
    // The connection is free only when both ends are done with a message that was cut.
    bool awaits_sending = false;
    bool awaits_receiving = false;
  };

  bool settle(std::uint16_t connection, bool Outgoing::* awaited, Time at);
  void line_up(std::uint16_t connection, Time at);

  std::int64_t hold_back(int queue) override;
  std::int64_t begin_message(int queue, Time posted_by) override;
  void end_message(int queue, const Completion& completion) override;
  void resume(int queue, std::int64_t bytes, Time pause, Time at) override;

  FastForward& fast_forward_;
  int host_;
  OnEnd on_end_;
  std::vector<Outgoing> outgoing_;  // by connection
  std::set<std::pair<Time, std::uint16_t>> due_;
};

}  // namespace weft
