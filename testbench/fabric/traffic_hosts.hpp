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

/// By address. They keep references to both arguments.
TrafficHosts make_flow_hosts(const Scenario& scenario, Measurements& measurements);
TrafficHosts make_open_loop_hosts(const Scenario& scenario, Measurements& measurements);

}  // namespace weft
