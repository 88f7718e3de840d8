#pragma once

#include <memory>
#include <vector>

#include "measure/measurements.hpp"
#include "weft/nic/host.hpp"

namespace weft {

class FastForward;

/// An operation of a job that has just ended.
struct EndedOperation {
  int host;
  const Job& job;
  const Operation& operation;
  Time began;
  Time ended;
};
using OperationObserver = std::function<void(const EndedOperation&)>;

/// A host in a scenario's run. It offers the scenario's traffic, takes whatever comes, and measures
/// both.
class TrafficHost : public Host {
 public:
  /// Messages of one stream are read from memory in order, and streams take turns.
  virtual int stream_of(int connection) const { return connection; }
  virtual Host& behind_nic() { return *this; }
  virtual void on_operation(const OperationObserver& /*observer*/) {}
  /// Another host can bring its next post forward. It then calls this, in place of waking its NIC.
  virtual void on_earlier_post(const std::function<void()>& /*wake*/) {}
  /// Called once the run is over.
  virtual void finish() {}
  void wake_at(Time at) { wake_nic(at); }
};

using TrafficHosts = std::vector<std::unique_ptr<TrafficHost>>;

/// One for each of `hosts`, by number, and null for the others. They keep references to the other
/// arguments, of which `fast_forward` may be null.
TrafficHosts make_hosts(const Plan& plan, const std::vector<int>& hosts, Measurements& measurements,
                        FastForward* fast_forward);

/// Puts each of those on a platform, with the work that needs one.
TrafficHosts make_real_hosts(const Plan& plan, TrafficHosts ideal, Measurements& measurements);

// Ideal ones, each for one kind of traffic.
TrafficHosts make_job_hosts(const Plan& plan, const std::vector<int>& hosts,
                            Measurements& measurements, FastForward* fast_forward);
TrafficHosts make_flow_hosts(const Plan& plan, const std::vector<int>& hosts,
                             Measurements& measurements, FastForward* fast_forward);
TrafficHosts make_open_loop_hosts(const Plan& plan, const std::vector<int>& hosts,
                                  Measurements& measurements);

}  // namespace weft
