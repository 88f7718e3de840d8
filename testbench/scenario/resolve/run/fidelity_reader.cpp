#include <fmt/format.h>

#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "plan/rtl_limits.hpp"
#include "resolve/run/stage.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

Fidelity read_level(Section& section, const std::string& key, Fidelity usual = Fidelity::tlm) {
  return static_cast<Fidelity>(section.option(key, static_cast<int>(usual), fidelity_names()));
}

/// Unless the user says otherwise, a design runs wherever it stands.
void read_levels(Section& levels, Plan& plan, bool is_given) {
  const Topology& topology = plan.topology;
  const bool runs_module = !is_given && plan.module_design() != nullptr;
  plan.fidelities.assign(
      topology.devices().size(),
      read_level(levels, "default", runs_module ? Fidelity::rtl : Fidelity::tlm));
  for (const std::string& name : levels.keys()) {
    if (name == "default") continue;
    plan.fidelities[topology.device_named(name, levels.where(name))] = read_level(levels, name);
  }
  for (const Design& design : plan.designs) {
    for (const int device : design.devices) {
      const std::string& name = topology.device(device).name;
      if (!is_given) plan.fidelities[device] = read_level(levels, name, Fidelity::rtl);
    }
  }
}

void refuse_what_axi_lacks(Section& root, const Plan& plan, int number) {
  const Design& design = *plan.design_for(number);
  const Topology::Device& device = plan.topology.device(number);
  const auto require = [&](bool holds, const char* what) {
    if (holds) return;
    throw InputError(design.where, fmt::format("an AXI4-Stream design cannot stand for {}: {}",
                                               device.name, what));
  };
  require(device.role == Role::switch_, "the adapter makes only a switch of it");
  require(plan.switch_spec_at(number).uses_credit(),
          "the adapter needs switch.flow_control: credit");
  require(device.ports.size() <= kMaxRtlPorts, "it can have at most 64 ports");
  if (plan.fidelities[number] == Fidelity::lockstep) {
    root.refuse(keys::scenario::kFidelity,
                fmt::format("is lockstep for {}, and the model has no AXI4-Stream pins; "
                            "run it at rtl, against the scoreboard",
                            device.name));
  }
}

void warn_of_idle_designs(Section& root, const Plan& plan) {
  for (const Design& design : plan.designs) {
    const auto runs = [&](int device) { return uses_rtl(plan.fidelities[device]); };
    if (design.is_device() ? std::ranges::none_of(design.devices, runs)
                           : std::ranges::none_of(plan.fidelities, uses_rtl)) {
      root.warn_at(
          design.where,
          design.top + " does not run: the fidelity is neither rtl nor lockstep where it stands");
    }
  }
}

/// The crossbar's 32-bit timer must outlast a packet that is cut through.
void refuse_slow_packets(const Plan& plan, int number) {
  constexpr Cycle kMostCycles = Cycle{1} << 30;
  const SwitchSpec& spec = plan.switch_spec_at(number);
  const Topology& topology = plan.topology;
  const Topology::Device& device = topology.device(number);
  for (int port = 0; spec.cut_through && port < std::ssize(device.ports); ++port) {
    const Rate slowest = topology.link_at(number, port).slowest();
    if (spec.clock.cycle_at(slowest.time_of(spec.largest_packet)) <= kMostCycles) continue;
    throw InputError(device.where,
                     fmt::format("a packet on {} can last over 2^30 cycles, which the RTL cannot "
                                 "time; slow the clock, or run {} at tlm or cycle",
                                 topology.link_name(number, port), device.name));
  }
}

void refuse_what_rtl_lacks(Section& root, const Plan& plan, int number) {
  const Topology::Device& device = plan.topology.device(number);
  const auto refuse_key = [&](const DeviceClass& devices, const std::optional<RtlLack>& lack) {
    if (!lack || lack->key == nullptr) return;
    section_of(root, devices)
        .refuse(*lack->key,
                fmt::format("asks for {}, for which there is no RTL; run {} at tlm or cycle",
                            lack->what, device.name));
  };
  if (device.role == Role::host) {
    for (const int network : plan.topology.networks_of(number)) {
      const NicClass& nics = plan.nic_classes[plan.classes[network][number]];
      refuse_key(nics, lack_of_rtl(nics.spec));
    }
    return;
  }
  const int network = plan.topology.network_at(number, 0);
  const SwitchClass& switches = plan.switch_classes[plan.classes[network][number]];
  const int replicators = plan.groups.contains(number) ? plan.groups.at(number).replicators : 0;
  const int ports = static_cast<int>(device.ports.size()) + replicators;
  const auto lack = lack_of_rtl(switches.spec, ports);
  refuse_key(switches, lack);
  const bool is_adaptive = std::ranges::any_of(
      plan.switches_on(network), [](const SwitchClass& each) { return adapts(each.spec); });
  if (is_adaptive && plan.has_link_retry() && plan.fidelities[number] == Fidelity::rtl) {
    root.refuse(
        keys::scenario::kFidelity,
        fmt::format(
            "is rtl for {}, where the bench cannot tell a bad copy from a replay that adaptive "
            "balancing has sent another way; run it in lockstep",
            device.name));
  }
  if (lack) {
    root.refuse(keys::scenario::kTopology,
                fmt::format("gives {} {} ports, and the RTL has at most {}; run it at "
                            "tlm or cycle",
                            device.name, ports, kMaxRtlPorts));
  }
  refuse_slow_packets(plan, number);
}

}  // namespace

const std::vector<std::string>& fidelity_names() {
  static const std::vector<std::string> kNames{"tlm", "cycle", "rtl", "lockstep"};
  return kNames;
}

void read_fidelities(Section& root, Plan& plan, Purpose purpose) {
  const bool is_given = root.has(keys::scenario::kFidelity);
  if (root.is_map(keys::scenario::kFidelity) || (!is_given && !plan.designs.empty())) {
    read_levels(root.section(keys::scenario::kFidelity), plan, is_given);
  } else {
    plan.fidelities.assign(plan.topology.devices().size(),
                           static_cast<Fidelity>(root.read_index(keys::scenario::kFidelity)));
  }
  if (purpose == Purpose::verification) return root.forget(keys::scenario::kFidelity);
  for (int device = 0; device < std::ssize(plan.fidelities); ++device) {
    if (uses_rtl(plan.fidelities[device])) require_rtl(root, plan, device);
  }
  warn_of_idle_designs(root, plan);
}

void require_rtl(Section& root, const Plan& plan, int device) {
  if (plan.topology.addresses() > kMaxRtlAddresses) {
    root.refuse(
        keys::scenario::kTopology,
        fmt::format("has over {} hosts, which the RTL cannot tell apart; run it at tlm or cycle",
                    kMaxRtlAddresses));
  }
  const Design* design = plan.design_for(device);
  design != nullptr && design->interface == kAxiStream ? refuse_what_axi_lacks(root, plan, device)
                                                       : refuse_what_rtl_lacks(root, plan, device);
}

}  // namespace weft
