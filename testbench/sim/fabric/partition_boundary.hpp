#pragma once

#include <memory>
#include <vector>

#include "processes/process_group.hpp"
#include "weft/link/port.hpp"

namespace weft {

/// The links that leave this process. What is sent on them waits here, as messages.
class PartitionBoundary {
 public:
  explicit PartitionBoundary(int processes);
  PartitionBoundary(const PartitionBoundary&) = delete;
  PartitionBoundary& operator=(const PartitionBoundary&) = delete;
  ~PartitionBoundary();

  /// Binds an attached port to a stand-in for its far end. Both processes add the links between
  /// them in one order.
  void add(Port& port, int far_rank);

  void clear();

  /// The earliest arrival among the calls that wait; kNever if none does.
  Time first_arrival() const { return first_arrival_; }
  /// Hands over the calls that wait, as a message for each process.
  std::vector<ProcessMessage> take();
  /// Gives the ports what a process has sent them. Throws `Failure`.
  void deliver(int process, std::string_view message);

 private:
  class FarEnd;

  std::vector<std::unique_ptr<FarEnd>> owned_;
  std::vector<std::vector<FarEnd*>> ends_;  // by process
  std::vector<ProcessMessage> waiting_;     // likewise
  Time first_arrival_ = kNever;
};

}  // namespace weft
