#pragma once

#include <functional>
#include <map>
#include <set>

#include "weft/base/ring.hpp"
#include "weft/link/protocol.hpp"
#include "weft/protocol/psn.hpp"

namespace weft {

/// GSE's egress edge, at the end of a host's link: it holds packets that have overtaken others of
/// their connection, and plays them out in order at the link's rate, control packets first. If a
/// gap stays open for the time-out, it lets them go, so that the NIC sees the loss.
class Resequencer {
 public:
  using Release = std::function<void(const Transmission&)>;

  explicit Resequencer(Time timeout) : timeout_(timeout) {}

  void add(const Transmission& arrival) { arriving_.push(arrival); }
  /// Does all work before `until`, and returns the time of the next.
  Time run(Time until, const Release& release);
  std::uint64_t most_held() const { return most_held_; }

 private:
  struct Connection {
    std::uint8_t message = 0;
    std::uint64_t next = 0;  // from the message's first packet
    Time deadline = kNever;
    std::multimap<std::uint64_t, Transmission> held;
  };

  void arrive(const Transmission& arrival);
  void let_go(std::uint16_t number, bool all);
  Transmission play();

  Time timeout_;
  Time now_{};
  Time free_at_{};
  std::uint64_t held_bytes_ = 0;
  std::uint64_t most_held_ = 0;
  Ring<Transmission> arriving_;
  Ring<Transmission> control_;
  Ring<Transmission> in_order_;
  std::map<std::uint16_t, Connection> connections_;
  std::set<std::pair<Time, std::uint16_t>> deadlines_;
};

}  // namespace weft
