#pragma once

#include <cstdint>
#include <vector>

#include "weft/policy/scheduler.hpp"

namespace weft {

/// Many FIFOs of requests, as linked lists: a large switch has a million, nearly all empty.
class RequestQueues {
 public:
  explicit RequestQueues(std::size_t queues) : ends_(queues) {}

  bool empty(std::size_t queue) const { return ends_[queue].head == kNone; }
  const CrossbarRequest& front(std::size_t queue) const {
    return nodes_[ends_[queue].head].request;
  }

  void push(std::size_t queue, const CrossbarRequest& request) {
    if (request.packet >= nodes_.size()) make_room_for(request.packet);
    nodes_[request.packet] = {request, kNone};
    Ends& ends = ends_[queue];
    (ends.head == kNone ? ends.head : nodes_[ends.tail].next) = request.packet;
    ends.tail = request.packet;
  }

  CrossbarRequest pop(std::size_t queue) {
    const Node& node = nodes_[ends_[queue].head];
    ends_[queue].head = node.next;
    return node.request;
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  struct Node {
    CrossbarRequest request;
    std::uint32_t next;
  };
  struct Ends {
    std::uint32_t head = kNone;
    std::uint32_t tail = kNone;
  };

  [[gnu::cold, gnu::noinline]] void make_room_for(std::size_t packet) {
    nodes_.resize(2 * packet + 1);
  }

  std::vector<Node> nodes_;  // by packet
  std::vector<Ends> ends_;
};

}  // namespace weft
