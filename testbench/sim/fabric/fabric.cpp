#include "fabric/fabric.hpp"

#include <algorithm>
#include <ranges>

#include "fast_forward/fast_forward.hpp"
#include "plan/device_setup.hpp"
#include "topology/selection.hpp"
#include "weft/nic/plain_nic.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/switch/tlm_switch.hpp"
#include "weft/transactors/clocked.hpp"

namespace weft {
namespace {

/// A user's name for a device may hold what a SystemC name may not.
std::string module_name(int number) { return "device" + std::to_string(number); }

int place_in(const std::vector<int>& list, int item) {
  return static_cast<int>(std::ranges::find(list, item) - list.begin());
}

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
  for (int network = 0; network < std::ssize(plan.topology.networks); ++network)
    keeps_order_.push_back(plan.keeps_order(network) && !plan.has_outages(network));
  if (plan.fast_forward) add_fast_forward();
  hosts_ = make_hosts(plan, own_hosts, measurements_, fast_forward_.get());
  for (const int number : own_) number < hosts ? add_host(number) : add_switch(number);
  for (const auto& [number, changes] : plan.route_changes) {
    if (owns(number)) switch_at(number).reroute(changes);
  }
  bind_links();
}

void Fabric::add_fast_forward() {
  const auto nic = [this](int host, int network) -> TlmNic& {
    return static_cast<TlmNic&>(*parts(host)[place_in(plan_.topology.networks_of(host), network)]);
  };
  const auto wake = [this](int host, Time at) { hosts_[host]->wake_at(at); };
  fast_forward_ =
      std::make_unique<FastForward>(plan_, measurements_, FastForward::Hosts{nic, wake});
}

void Fabric::bind_links() {
  const Topology& topology = plan_.topology;
  const auto leave_process = [&](int number, int index, int far) {
    port(number, index)
        .attach(topology.link_at(number, index),
                buffer_of(plan_, {far, topology.network_at(number, index)}));
    boundary_.add(port(number, index), partition_.processes[far]);
  };
  for (int number = 0; number < std::ssize(devices_); ++number) {
    for (int index = 0; const Topology::Neighbour& far : topology.device(number).ports) {
      const int near = index++;
      if (far.device < number) continue;
      if (owns(number) && owns(far.device)) {
        connect(port(number, near), port(far.device, far.port), topology.link_at(number, near));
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
  // SystemC searches its modules from the first, and fills the gap with the last. So any other
  // order takes quadratic time. The first few gaps go to objects that it has added itself.
  constexpr int kGaps = 8;
  for (const int number : own_ | std::views::take(kGaps)) devices_[number].clear();
  while (!devices_.empty()) devices_.pop_back();
  multi_homed_.clear();
  while (!hosts_.empty()) hosts_.pop_back();
}

template <class Kind>
Kind& Fabric::adopt(int number, std::unique_ptr<Kind> device) {
  Kind& adopted = *device;
  adopted.set_seed(plan_.seed);
  devices_[number].push_back(std::move(device));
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

Port& Fabric::port(int number, int index) const {
  const Topology& topology = plan_.topology;
  if (parts(number).size() == 1) return parts(number).front()->port(index);
  const int network = topology.network_at(number, index);
  return parts(number)[place_in(topology.networks_of(number), network)]->port(
      place_in(topology.ports_on(number, network), index));
}

void Fabric::on_departure(int number, const Device::DepartureObserver& observer) const {
  auto part = parts(number).begin();
  for (const int network : plan_.topology.networks_of(number)) {
    (*part++)->on_departure([observer, ports = plan_.topology.ports_on(number, network)](
                                int port, const Packet& packet, const Departure& departure) {
      observer(ports[port], packet, departure);
    });
  }
}

void Fabric::add_host(int number) {
  const Topology& topology = plan_.topology;
  const std::vector<int> networks = topology.networks_of(number);
  Host& host = hosts_[number]->behind_nic();
  if (networks.size() == 1) {
    add_nic({number, networks.front()}, host);
    return;
  }
  MultiHomedHost& shared = *multi_homed_.emplace_back(
      std::make_unique<MultiHomedHost>(host, [&plan = plan_, number, networks](int address) {
        return place_in(networks, plan.network_to(number, address));
      }));
  for (const int network : networks)
    shared.add(add_nic({number, network}, shared.add_side(topology.ports_on(number, network))));
}

Nic& Fabric::add_nic(Part part, Host& host) {
  const auto [number, network] = part;
  const NicSpec spec = nic_spec_of(plan_, part);
  const std::string name =
      module_name(number) + (parts(number).empty() ? "" : '_' + std::to_string(network));
  Nic* nic = nullptr;
  if (plan_.traffic.open_loop && plan_.traffic.open_loop->is_plain) {
    nic = &adopt(number, std::make_unique<PlainNic>(name.c_str(), spec, host));
  } else if (plan_.fidelities[number] == Fidelity::tlm) {
    nic = &adopt(number, std::make_unique<TlmNic>(name.c_str(), spec, host));
  } else {
    auto [core, needs_every_cycle] = make_nic_core(plan_, part, cosim_, lockstep_);
    nic = &adopt_clocked(number,
                         std::make_unique<ClockedNic>(name.c_str(), spec, host, std::move(core)),
                         needs_every_cycle);
  }
  nic->set_label(nic_name(plan_.topology, number, network));
  nic->routes() = routes_of(plan_, part);
  const auto joined = plan_.joined.find(number);
  // The last operand of each sum may come by another input.
  if (keeps_order_[network] && joined == plan_.joined.end()) nic->promise_order();
  if (joined != plan_.joined.end()) {
    for (const int address : joined->second) nic->join_group(address);
  }
  if (const auto changes = route_changes_of(plan_, part); !changes.empty()) nic->reroute(changes);
  return *nic;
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
  switch_at(number).set_label(plan_.topology.device(number).name);
  switch_at(number).routes() = plan_.routes[number];
  if (plan_.groups.contains(number)) switch_at(number).groups() = plan_.groups.at(number);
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
  for (const int number : own_) {
    for (const auto& part : parts(number)) part->take_inbox();
  }
  if (fast_forward_) fast_forward_->finish();
  for (const auto& host : hosts_) {
    if (host) host->finish();
  }
  // The snapshot of a large fabric then takes their place in memory.
  for (const int number : own_) {
    if (auto* const node = dynamic_cast<TlmSwitch*>(parts(number).front().get()))
      node->release_queues();
  }
}

}  // namespace weft
