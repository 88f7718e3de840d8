#pragma once

#include "plan/plan.hpp"

namespace weft {

/// The packet memory of one switch or router, in bytes.
struct SwitchMemory {
  std::int64_t data = 0;
  std::int64_t headroom = 0;
  std::int64_t control = 0;
  std::int64_t retry = 0;
  std::int64_t cell = 0;  ///< its unit

  std::int64_t total() const { return data + headroom + control + retry; }
};

SwitchMemory memory_of(const Plan& plan, int device);

}  // namespace weft
