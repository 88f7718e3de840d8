#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

/// What an estimate knows of one network's NICs, switches and routers.
struct DeviceSketch {
  bool sprays = true;  ///< otherwise each connection takes one of its paths, by chance
  int payload = 4096;
  int overhead = 82;
  Time nic_latency{};
  Time switch_latency{};
  Time router_latency{};
  bool asks_first = false;  ///< a message waits a round trip for its grant
  /// Why its switches cannot multicast and reduce; empty if they can.
  std::string lacks_in_switch = "it has no switch";
  std::int64_t reduction_bytes = 0;
};

/// What an estimate knows of a whole fabric. It follows the tables, and no detours.
struct FabricSketch {
  std::vector<DeviceSketch> networks;
  const Topology& topology;
  const std::vector<RouteTable>& routes;
  /// Each of the paths between two hosts has the same load, so one can stand for all.
  bool is_symmetric = false;

  /// Of the network that leads from one host to another.
  const DeviceSketch& between(int from, int to) const;
  /// For the first bit of a message; kNever if there is no path.
  Time latency(int from, int to) const;
};

/// The bytes on each direction of each link, when some connections all send at once.
class LinkLoads {
 public:
  /// Keeps a reference to `fabric`.
  explicit LinkLoads(const FabricSketch& fabric) : fabric_(fabric) {}

  void add(int from, int to, double wire_bytes);
  void add(const LinkLoads& other);
  /// That the busiest link needs. Unsprayed connections may collide, so those count with two
  /// standard deviations.
  double seconds() const;
  /// On the busiest link that has no host at either end, with the same allowance.
  double most_bytes_between_switches() const;

 private:
  struct Load {
    double mean = 0;
    double variance = 0;
    double most = 0;
    double largest = 0;  // of one connection
  };

  double likely_bytes(const Load& load, const Topology::Link& cable) const;
  void add_on_every_path(int from, int to, double wire_bytes);
  void add_on_first_path(int from, int to, double wire_bytes);
  void add_share(Step step, double wire_bytes, double share, bool is_by_chance);

  const FabricSketch& fabric_;
  boost::unordered_flat_map<int, Load> loads_;  // by twice the link, and its direction
};

}  // namespace weft
