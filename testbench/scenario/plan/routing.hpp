#pragma once

#include <map>
#include <vector>

#include "plan/devices.hpp"

namespace weft {

/// Some links go down.
struct Fault {
  Time at;
  std::vector<int> links;
  int sources = 0;                 ///< routers that act on the news
  Time told = kNever;              ///< when the last of them, or every switch, has its new routes
  bool is_heard = true;            ///< otherwise no route is ever changed for it
  std::int64_t pairs_cut_off = 0;  ///< of hosts with traffic, that no spare stands in for
  std::pair<int, int> first_cut_off;
};

/// The third stage of a `Plan`: the paths, and how routes change after each fault.
struct Routing : Devices {
  std::map<int, std::vector<RouteChange>> route_changes;  ///< by switch or router, after faults
  std::map<int, std::vector<RouteChange>> nic_changes;    ///< and by host
  Time reroute{};                          ///< from a fault to those changes, at the most
  std::vector<int> centrally_routed;       ///< switches and routers, rising
  std::vector<PathTable> paths;            ///< by device, under all-path routing
  std::map<int, GroupTable> groups;        ///< by switch, of those that multicast or reduce
  std::map<int, std::vector<int>> joined;  ///< by host: the group addresses that it receives
  std::vector<Fault> faults;               ///< in order of time
  /// All paths between two hosts take the same time, and each is as fast as a host's link.
  bool has_alike_paths = false;

  /// The tables for the links that are left, balanced centrally where that is asked for.
  std::vector<RouteTable> balanced_tables_without(DownLinks down) const;
  /// It is given with all the links that change; only those that go down are kept.
  void note_fault(Fault fault);
};

}  // namespace weft
