#pragma once

#include "jobs/workload.hpp"

namespace weft {

/// An operation of a rank, or one slice of a collective.
struct Token {
  OperationId id = kNoOperation;
  int slice = 0;
  int channel = 0;
  int blocks = -1;  ///< that are busy with it until it has left, if any are
};

struct Message {
  QueuePair::Key queue;
  std::int64_t bytes;
  std::uint64_t tag;
  Token token;
};

}  // namespace weft
