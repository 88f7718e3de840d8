#include "fabric/fabric.hpp"

#include <algorithm>

#include "scenario/device_setup.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/switch/tlm_switch.hpp"
#include "weft/transactors/clocked.hpp"

namespace weft {
namespace {

int ports_of(const Scenario& scenario, int device) {
  return static_cast<int>(scenario.topology.device(device).ports.size());
}

/// A user's name for a device may hold what a SystemC name may not.
std::string module_name(int number) { return "device" + std::to_string(number); }

}  // namespace

Fabric::Fabric(const Scenario& scenario, Cosimulation& cosim, bool ticks_every_cycle)
    : scenario_(scenario),
      cosim_(cosim),
      ticks_every_cycle_(ticks_every_cycle),
      measurements_(scenario),
      hosts_(scenario.traffic.open_loop ? make_open_loop_hosts(scenario, measurements_)
                                        : make_flow_hosts(scenario, measurements_)) {
  const Topology& topology = scenario.topology;
  const int count = static_cast<int>(topology.devices().size());
  for (int number = 0; number < count; ++number) {
    number < topology.hosts() ? add_nic(number) : add_relay(number);
  }
  if (std::ranges::any_of(scenario.fidelities, uses_rtl)) cosim.require_stand_in_use();
  for (int number = topology.hosts(); number < count && scenario.path_policy; ++number) {
    relay(number).places() = places_of(topology, number);
    relay(number).paths() = scenario.paths[number];
  }
  for (const auto& [number, changes] : scenario.route_changes) relay(number).reroute(changes);
  for (const auto& [number, changes] : scenario.nic_changes) nics_[number]->reroute(changes);
  if (scenario.keeps_order() && !scenario.has_outages())
    std::ranges::for_each(nics_, &Nic::promise_order);
  for (int number = 0; number < count; ++number) {
    for (int port = 0; port < ports_of(scenario, number); ++port) {
      const Topology::Neighbour& far = topology.device(number).ports[port];
      if (far.device < number) continue;
      connect(device(number).port(port), device(far.device).port(far.port),
              topology.link_at(number, port));
    }
  }
}

Fabric::~Fabric() {
  // SystemC searches its lists from the end, so any other order takes quadratic time.
  while (!devices_.empty()) devices_.pop_back();
}

template <class Kind>
Kind& Fabric::adopt(int number, std::unique_ptr<Kind> device) {
  Kind& adopted = *device;
  adopted.set_label(scenario_.topology.device(number).name);
  adopted.set_seed(scenario_.seed);
  adopted.routes() = scenario_.routes[number];
  devices_.push_back(std::move(device));
  return adopted;
}

template <class Kind>
Kind& Fabric::adopt_clocked(int number, std::unique_ptr<Kind> device, bool needs_every_cycle) {
  Kind& adopted = adopt(number, std::move(device));
  if (ticks_every_cycle_ || needs_every_cycle) adopted.tick_every_cycle();
  if (scenario_.fidelities[number] == Fidelity::lockstep) {
    busy_cycle_counts_.emplace_back([&adopted] { return adopted.busy_cycles(); });
  }
  return adopted;
}

void Fabric::add_nic(int number) {
  const NicSpec spec = nic_spec_of(scenario_, number);
  const std::string name = module_name(number);
  Host& host = *hosts_[number];
  if (scenario_.fidelities[number] == Fidelity::tlm) {
    return nics_.push_back(&adopt(number, std::make_unique<TlmNic>(name.c_str(), spec, host)));
  }
  auto [core, needs_every_cycle] = make_nic_core(scenario_, number, cosim_, lockstep_);
  nics_.push_back(&adopt_clocked(
      number, std::make_unique<ClockedNic>(name.c_str(), spec, host, std::move(core)),
      needs_every_cycle));
}

void Fabric::add_relay(int number) {
  const SwitchSpec spec = relay_spec_of(scenario_, number);
  const std::string name = module_name(number);
  if (scenario_.fidelities[number] == Fidelity::tlm) {
    return relays_.push_back(&adopt(number, std::make_unique<TlmSwitch>(name.c_str(), spec)));
  }
  auto [core, needs_every_cycle] = make_relay_core(scenario_, number, cosim_, lockstep_);
  relays_.push_back(
      &adopt_clocked(number, std::make_unique<ClockedSwitch>(name.c_str(), spec, std::move(core)),
                     needs_every_cycle));
  if (scenario_.fidelities[number] == Fidelity::rtl && scenario_.design_for(number) != nullptr)
    relays_.back()->allow_any_pipeline();
}

std::uint64_t Fabric::busy_lockstep_cycles() const {
  std::uint64_t cycles = 0;
  for (const auto& count : busy_cycle_counts_) cycles += count();
  return cycles;
}

std::uint64_t Fabric::packets_in_flight() const {
  std::uint64_t packets = 0;
  for (const Nic* nic : nics_) packets += nic->packets_inbound();
  for (const Switch* relay : relays_) {
    relay->transit().for_each_resident([&](const TransitChecker::Resident& resident) {
      packets += resident.arrival.packet.is_live_data() ? 1 : 0;
    });
    for (int port = 0; port < relay->port_count(); ++port) {
      if (const RetryChecker* retries = relay->port(port).retry_checker())
        packets += retries->owed_data();
    }
  }
  return packets;
}

std::uint64_t Fabric::count(Incident::Kind kind, bool of_data) const {
  std::uint64_t total = 0;
  for (const auto& device : devices_) {
    for (int port = 0; port < device->port_count(); ++port) {
      for (const auto& [incident, count] : device->port(port).statistics().incidents) {
        if (incident.kind == kind && incident.is_data == of_data) total += count;
      }
    }
  }
  return total;
}

void Fabric::finish() {
  std::ranges::for_each(hosts_, &TrafficHost::finish);
  measurements_.merge_restarts(scenario_.traffic.flows);
}

}  // namespace weft
