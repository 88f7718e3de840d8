#pragma once

#include <deque>

#include "weft/base/random.hpp"
#include "weft/base/time.hpp"
#include "weft/policy/credit_returner.hpp"

namespace weft {

/// The far end of a flit link, on a bench. It frees each packet's cells a few cycles after it came.
class CreditSink {
 public:
  explicit CreditSink(Seed seed) : random_(seed) {}

  void hold(Cycle now, std::uint8_t lane, std::uint32_t cells) {
    held_.push_back({now + 1 + scale(random_.draw(), kLongestDelay), lane, cells});
  }
  Credit free(Cycle now, bool is_starving) {
    if (is_starving || held_.empty() || held_.front().due > now) return {};
    const Held freed = held_.front();
    held_.pop_front();
    return returner_.free(freed.lane, freed.cells);
  }
  bool is_empty() const { return held_.empty(); }

 private:
  static constexpr std::uint32_t kLongestDelay = 12;

  struct Held {
    Cycle due;
    std::uint8_t lane;
    std::uint32_t cells;
  };

  Random random_;
  CreditReturner returner_;
  std::deque<Held> held_;
};

}  // namespace weft
