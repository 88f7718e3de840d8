#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fabric/device_cores.hpp"
#include "fabric/traffic_hosts.hpp"
#include "weft/nic/nic.hpp"
#include "weft/switch/switch.hpp"

namespace weft {

/// A scenario's devices, as SystemC modules bound to each other.
class Fabric {
 public:
  /// Keeps a reference to `scenario` and to `cosim`.
  Fabric(const Scenario& scenario, Cosimulation& cosim, bool ticks_every_cycle = false);
  Fabric(const Fabric&) = delete;
  Fabric& operator=(const Fabric&) = delete;
  ~Fabric();

  const Scenario& scenario() const { return scenario_; }
  /// By number in the topology.
  Device& device(int number) const { return *devices_[number]; }
  Switch& relay(int number) const { return *relays_[number - nics_.size()]; }
  const std::vector<Nic*>& nics() const { return nics_; }
  const std::vector<Switch*>& relays() const { return relays_; }

  const Measurements& measurements() const { return measurements_; }
  void on_delivery(std::function<void(const Transmission&)> observer) {
    measurements_.observer = std::move(observer);
  }
  const LockstepScore& lockstep() const { return lockstep_; }
  /// Compared device-cycles in which a flit moved.
  std::uint64_t busy_lockstep_cycles() const;
  std::uint64_t packets_in_flight() const;

  /// Over all ports: those that befell data, or else control packets.
  std::uint64_t count(Incident::Kind kind, bool of_data = true) const;
  /// Closes the hosts' accounts, once the run is over.
  void finish();

 private:
  template <class Kind>
  Kind& adopt(int number, std::unique_ptr<Kind> device);
  template <class Kind>
  Kind& adopt_clocked(int number, std::unique_ptr<Kind> device, bool needs_every_cycle);
  void add_nic(int number);
  void add_relay(int number);

  const Scenario& scenario_;
  Cosimulation& cosim_;
  bool ticks_every_cycle_;
  Measurements measurements_;
  LockstepScore lockstep_;
  TrafficHosts hosts_;
  std::vector<std::unique_ptr<Device>> devices_;
  std::vector<Nic*> nics_;
  std::vector<Switch*> relays_;
  std::vector<std::function<std::uint64_t()>> busy_cycle_counts_;
};

}  // namespace weft
