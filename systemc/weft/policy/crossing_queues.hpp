#pragma once

#include <cstdint>
#include <vector>

#include "weft/policy/scheduler.hpp"

namespace weft {

/// Many FIFOs of crossings, as linked lists: a large switch has a million, nearly all empty.
class CrossingQueues {
 public:
  explicit CrossingQueues(std::size_t queues) : ends_(queues) {}

  bool empty(std::size_t queue) const { return ends_[queue].head == kNone; }
  const Crossing& front(std::size_t queue) const { return nodes_[ends_[queue].head].crossing; }

  void push(std::size_t queue, const Crossing& crossing) {
    if (crossing.packet >= nodes_.size()) nodes_.resize(2 * std::size_t{crossing.packet} + 1);
    nodes_[crossing.packet] = {crossing, kNone};
    Ends& ends = ends_[queue];
    (ends.head == kNone ? ends.head : nodes_[ends.tail].next) = crossing.packet;
    ends.tail = crossing.packet;
  }

  Crossing pop(std::size_t queue) {
    const Node& node = nodes_[ends_[queue].head];
    ends_[queue].head = node.next;
    return node.crossing;
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  struct Node {
    Crossing crossing;
    std::uint32_t next;
  };
  struct Ends {
    std::uint32_t head = kNone;
    std::uint32_t tail = kNone;
  };

  std::vector<Node> nodes_;  // by packet
  std::vector<Ends> ends_;
};

}  // namespace weft
