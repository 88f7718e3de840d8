#include "fabric/fabric.hpp"

#include <algorithm>

#include "plan/device_setup.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/switch/tlm_switch.hpp"
#include "weft/transactors/clocked.hpp"

namespace weft {
namespace {

/// A user's name for a device may hold what a SystemC name may not.
std::string module_name(int number) { return "device" + std::to_string(number); }

}  // namespace

Fabric::Fabric(const Plan& plan, ProcessGroup& processes, Cosimulation& cosim,
               bool ticks_every_cycle)
    : plan_(plan),
      processes_(processes),
      partition_(partition(plan, processes.count())),
      cosim_(cosim),
      ticks_every_cycle_(ticks_every_cycle),
      measurements_(plan),
      devices_(plan.topology.devices().size()),
      boundary_(processes.count()) {
  const int hosts = plan.topology.hosts();
  for (int number = 0; number < std::ssize(devices_); ++number) {
    if (owns(number)) own_.push_back(number);
  }
  const std::vector<int> own_hosts(own_.begin(), std::ranges::lower_bound(own_, hosts));
  hosts_ = make_hosts(plan, own_hosts, measurements_);
  for (const int number : own_) number < hosts ? add_nic(number) : add_switch(number);
  if (plan.keeps_order() && !plan.has_outages()) {
    for (const int number : own_hosts) nic(number).promise_order();
  }
  for (const auto& [number, changes] : plan.route_changes) {
    if (owns(number)) switch_at(number).reroute(changes);
  }
  for (const auto& [number, changes] : plan.nic_changes) {
    if (owns(number)) nic(number).reroute(changes);
  }
  bind_links();
}

void Fabric::bind_links() {
  const Topology& topology = plan_.topology;
  const auto leave_process = [&](int number, int port, int far) {
    device(number).port(port).attach(topology.link_at(number, port), buffer_of(plan_, far));
    boundary_.add(device(number).port(port), partition_.processes[far]);
  };
  for (int number = 0; number < std::ssize(devices_); ++number) {
    for (int port = 0; const Topology::Neighbour& far : topology.device(number).ports) {
      const int near = port++;
      if (far.device < number) continue;
      if (owns(number) && owns(far.device)) {
        connect(device(number).port(near), device(far.device).port(far.port),
                topology.link_at(number, near));
      } else if (owns(number)) {
        leave_process(number, near, far.device);
      } else if (owns(far.device)) {
        leave_process(far.device, far.port, number);
      }
    }
  }
}

Fabric::~Fabric() {
  boundary_.clear();
  // SystemC searches its lists from the end, so any other order takes quadratic time.
  while (!devices_.empty()) devices_.pop_back();
  while (!hosts_.empty()) hosts_.pop_back();
}

template <class Kind>
Kind& Fabric::adopt(int number, std::unique_ptr<Kind> device) {
  Kind& adopted = *device;
  adopted.set_label(plan_.topology.device(number).name);
  adopted.set_seed(plan_.seed);
  adopted.routes() = plan_.routes[number];
  devices_[number] = std::move(device);
  return adopted;
}

template <class Kind>
Kind& Fabric::adopt_clocked(int number, std::unique_ptr<Kind> device, bool needs_every_cycle) {
  Kind& adopted = adopt(number, std::move(device));
  if (ticks_every_cycle_ || needs_every_cycle) adopted.tick_every_cycle();
  if (plan_.fidelities[number] == Fidelity::lockstep) {
    busy_cycle_counts_.emplace_back([&adopted] { return adopted.busy_cycles(); });
  }
  return adopted;
}

void Fabric::add_nic(int number) {
  const NicSpec spec = nic_spec_of(plan_, number);
  const std::string name = module_name(number);
  Host& host = hosts_[number]->behind_nic();
  if (plan_.fidelities[number] == Fidelity::tlm) {
    adopt(number, std::make_unique<TlmNic>(name.c_str(), spec, host));
    return;
  }
  auto [core, needs_every_cycle] = make_nic_core(plan_, number, cosim_, lockstep_);
  adopt_clocked(number, std::make_unique<ClockedNic>(name.c_str(), spec, host, std::move(core)),
                needs_every_cycle);
}

void Fabric::add_switch(int number) {
  const SwitchSpec spec = switch_spec_of(plan_, number);
  const std::string name = module_name(number);
  if (plan_.fidelities[number] == Fidelity::tlm) {
    adopt(number, std::make_unique<TlmSwitch>(name.c_str(), spec));
  } else {
    auto [core, needs_every_cycle] = make_switch_core_at(plan_, number, cosim_, lockstep_);
    adopt_clocked(number, std::make_unique<ClockedSwitch>(name.c_str(), spec, std::move(core)),
                  needs_every_cycle);
  }
  if (plan_.fidelities[number] == Fidelity::rtl && plan_.design_for(number) != nullptr)
    switch_at(number).allow_any_pipeline();
  if (!plan_.path_policy) return;
  switch_at(number).places() = places_of(plan_.topology, number);
  switch_at(number).paths() = plan_.paths[number];
}

std::uint64_t Fabric::busy_lockstep_cycles() const {
  std::uint64_t cycles = 0;
  for (const auto& count : busy_cycle_counts_) cycles += count();
  return cycles;
}

void Fabric::on_operation(const OperationObserver& observer) const {
  for (const auto& host : hosts_) {
    if (host) host->on_operation(observer);
  }
}

void Fabric::interrupt(Time stop) {
  measurements_.is_interrupted = true;
  measurements_.may_go_on = false;
  measurements_.stop_at(stop);
  EventScheduler::instance().stop_after(measurements_.stop);
}

void Fabric::finish() {
  for (const auto& host : hosts_) {
    if (host) host->finish();
  }
}

}  // namespace weft
