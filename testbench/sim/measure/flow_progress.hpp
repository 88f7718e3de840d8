#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "traffic/traffic.hpp"

namespace weft {

/// How far one flow has got, as its two hosts have seen it.
struct FlowProgress {
  Time start = kNever;  ///< as it was given, or as its trigger has made it
  bool has_begun = false;
  std::int64_t delivered_bytes = 0;
  std::uint64_t parts_in_span = 0;  ///< of payload
  Time last_arrival{};              ///< of a packet that was kept
  bool finished = false;
  bool abandoned = false;  ///< by its sender
  std::optional<Time> acknowledged;
  std::uint64_t resends = 0;
  std::optional<int> spare;  ///< the host that has taken over one of its ends
};

/// Leaves one account for each flow that the user gave: that of its first attempt to finish, or
/// else of its last. A spare's attempts follow those flows.
void merge_restarts(std::vector<FlowProgress>& flows, const std::vector<Flow>& planned);

/// Likewise for the pieces of each flow that a relay sends on.
void merge_pieces(std::vector<FlowProgress>& flows, const std::vector<Flow>& planned);

}  // namespace weft
