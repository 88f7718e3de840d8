#pragma once

#include <optional>
#include <vector>

#include "scoreboard/port_activity.hpp"
#include "verify/corners.hpp"
#include "verify/feed.hpp"

namespace weft {

/// Looks for a switch's corners in what crosses its pins.
class SwitchCorners {
 public:
  /// Keeps a reference to `routes`.
  SwitchCorners(const Constraints& limits, const RouteTable& routes);

  /// `packet` is the one that the input is sending, if any.
  void watch(Corners& corners, int port, const PortActivity& activity, const Stimulus* packet);
  /// After each port of a cycle.
  void end_cycle(Corners& corners);
  void reset(Corners& corners, bool holds_packets);

 private:
  struct Port {
    bool has_just_ended = false;
    bool is_receiving = false;
    bool is_sending = false;
    std::optional<int> wants;  // the output that its packet is for
  };

  void watch_packet(Corners& corners, const Stimulus& packet) const;

  Constraints limits_;
  const RouteTable& routes_;
  std::vector<Port> ports_;
  std::vector<int> outputs_;  // that packets are for
};

}  // namespace weft
