#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "fabric/device_cores.hpp"
#include "fabric/partition.hpp"
#include "fabric/partition_boundary.hpp"
#include "hosts/traffic_hosts.hpp"
#include "weft/nic/multi_homed_host.hpp"
#include "weft/nic/nic.hpp"
#include "weft/switch/switch.hpp"

namespace weft {

/// This process's share of a scenario's devices, as SystemC modules bound to each other.
class Fabric {
 public:
  /// Keeps a reference to the first three.
  Fabric(const Plan& plan, ProcessGroup& processes, Cosimulation& cosim,
         bool ticks_every_cycle = false);
  Fabric(const Fabric&) = delete;
  Fabric& operator=(const Fabric&) = delete;
  ~Fabric();

  const Plan& plan() const { return plan_; }
  ProcessGroup& processes() const { return processes_; }
  PartitionBoundary& boundary() { return boundary_; }
  Time lookahead() const { return partition_.lookahead; }

  /// Devices go by their numbers in the topology.
  const std::vector<int>& own_devices() const { return own_; }
  bool owns(int number) const { return partition_.processes[number] == processes_.own(); }
  Port& port(int number, int index) const;
  /// A switch, or a host's NICs in the order of their networks.
  const std::vector<std::unique_ptr<Device>>& parts(int number) const { return devices_[number]; }
  void for_each_nic(int number, auto visit) const {
    for (const auto& part : parts(number)) visit(static_cast<Nic&>(*part));
  }
  Switch& switch_at(int number) const { return static_cast<Switch&>(*parts(number).front()); }
  /// As `Device::on_departure`, with the topology's numbers of ports.
  void on_departure(int number, const Device::DepartureObserver& observer) const;

  const Measurements& measurements() const { return measurements_; }
  Measurements& measurements() { return measurements_; }
  const LockstepScore& lockstep() const { return lockstep_; }
  /// Compared device-cycles in which a flit moved.
  std::uint64_t busy_lockstep_cycles() const;

  void on_operation(const OperationObserver& observer) const;
  /// Brings the stop forward, to a time that no device has passed.
  void interrupt(Time stop);
  /// Closes the hosts' accounts and frees the switches' queues, once the run is over.
  void finish();

 private:
  template <class Kind>
  Kind& adopt(int number, std::unique_ptr<Kind> device);
  template <class Kind>
  Kind& adopt_clocked(int number, std::unique_ptr<Kind> device, bool needs_every_cycle);
  void add_fast_forward();
  void add_host(int number);
  Nic& add_nic(Part part, Host& host);
  void add_switch(int number);
  void bind_links();

  const Plan& plan_;
  ProcessGroup& processes_;
  Partition partition_;
  Cosimulation& cosim_;
  bool ticks_every_cycle_;
  Measurements measurements_;
  LockstepScore lockstep_;
  std::unique_ptr<FastForward> fast_forward_;  // null unless the plan has it
  TrafficHosts hosts_;
  std::vector<int> own_;
  std::vector<bool> keeps_order_;  // by network
  std::vector<std::unique_ptr<MultiHomedHost>> multi_homed_;
  std::vector<std::vector<std::unique_ptr<Device>>> devices_;  // none for those of other processes
  std::vector<std::function<std::uint64_t()>> busy_cycle_counts_;
  PartitionBoundary boundary_;
};

}  // namespace weft
