#pragma once

#include <memory>
#include <vector>

#include "fabric/measurements.hpp"
#include "weft/nic/host.hpp"

namespace weft {

/// An ideal host: it offers the scenario's traffic, takes whatever comes, and measures both.
class TrafficHost : public Host {
 public:
  /// Called once the run is over.
  virtual void finish() {}
};

using TrafficHosts = std::vector<std::unique_ptr<TrafficHost>>;

/// One for each of `hosts`, by number, and null for the others. They keep references to the other
/// arguments.
TrafficHosts make_flow_hosts(const Scenario& scenario, const std::vector<int>& hosts,
                             Measurements& measurements);
TrafficHosts make_open_loop_hosts(const Scenario& scenario, const std::vector<int>& hosts,
                                  Measurements& measurements);

}  // namespace weft
