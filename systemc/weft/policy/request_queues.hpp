#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/policy/scheduler.hpp"

namespace weft {

/// Many FIFOs of requests: a large switch has a million, nearly all empty. Each is a circular
/// list, and so needs only the number of its last packet.
class RequestQueues {
 public:
  explicit RequestQueues(std::size_t queues) : lasts_(queues, kNone) {}

  bool empty(std::size_t queue) const { return lasts_[queue] == kNone; }
  const CrossbarRequest& front(std::size_t queue) const {
    return nodes_[nodes_[lasts_[queue]].next].request;
  }

  /// A packet's request stays in one place, where the caller may fill it in.
  CrossbarRequest& place_of(std::uint32_t packet) {
    if (packet >= nodes_.size()) make_room_for(packet);
    return nodes_[packet].request;
  }
  const CrossbarRequest& operator[](std::uint32_t packet) const { return nodes_[packet].request; }

  void push(std::size_t queue, const CrossbarRequest& request) {
    place_of(request.packet) = request;
    push(queue, request.packet);
  }
  /// For a request that is in its place.
  void push(std::size_t queue, std::uint32_t packet) {
    const std::uint32_t last = std::exchange(lasts_[queue], packet);
    nodes_[packet].next = packet;
    std::swap(nodes_[packet].next, nodes_[last == kNone ? packet : last].next);
  }

  const CrossbarRequest& pop(std::size_t queue) {
    std::uint32_t& last = lasts_[queue];
    const std::uint32_t first = nodes_[last].next;
    nodes_[last].next = nodes_[first].next;
    last = first == last ? kNone : last;
    return nodes_[first].request;
  }

  void prefetch() const { prefetch_items(nodes_, lasts_); }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  struct Node {
    CrossbarRequest request;
    std::uint32_t next;
  };

  [[gnu::cold, gnu::noinline]] void make_room_for(std::size_t packet) {
    nodes_.reserve(packet + packet / 4 + 1);
    nodes_.resize(nodes_.capacity());
  }

  std::vector<Node> nodes_;  // by packet
  std::vector<std::uint32_t> lasts_;
};

}  // namespace weft
