#pragma once

#include <cstdint>
#include <utility>

#include "software/nccl_choice.hpp"

namespace weft {

/// What the steps of one collective or send cost, on each of its channels. Times are as simulated,
/// and so are scaled.
struct KernelPlan {
  Protocol protocol = Protocol::simple;
  int blocks = 1;  ///< of all channels together
  Time launch{};
  Time step{};
  Time proxy_time{};
  Time proxy_latency{};
  double efficiency = 1;
  double switch_efficiency = 1;  ///< of what the nearest switches add or copy
  // In picoseconds for each byte of data.
  double copy = 0;
  double reduce = 0;
  double proxy = 0;
  double local_link = 0;  ///< these two for the channel's share of the links
  double nic_link = 0;
  std::int64_t staged_bytes = 1;  ///< that are copied before the proxy can begin
  std::int64_t last_bytes = 1;    ///< that a receiver has yet to copy, at most, when all have come
  bool splits_blocks = false;     ///< each direction of a tree has threads of its own

  std::int64_t on_the_wire(std::int64_t bytes, bool is_in_switch = false) const;
};

/// Chooses as NCCL does, and cuts the data as its blocks would. `task` is scaled by `scale`.
std::pair<Schedule, KernelPlan> plan_collective(const Software& software,
                                                const FabricSketch& fabric, const Hosts& hosts,
                                                const Task& task, const std::string& algorithm,
                                                Slicing slicing, double scale);

KernelPlan plan_send(const Software& software, const GroupLinks& links, std::int64_t bytes,
                     double scale);

}  // namespace weft
