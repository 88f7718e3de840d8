#include <fmt/format.h>

#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/devices/stage.hpp"

namespace weft {
namespace {

void read_latency(Section& section, SwitchSpec& spec) {
  const Time asked = section.read(keys::switch_::kLatency, spec.latency);
  spec.latency = spec.clock.time_of(std::max<Cycle>(spec.clock.cycle_at(asked), spec.depth()));
  const std::string latency = kPicoseconds.format(spec.latency.count());
  if (asked < spec.clock.time_of(spec.depth())) {
    section.warn(keys::switch_::kLatency,
                 fmt::format("is below the pipeline's {} cycles, and is raised to {}", spec.depth(),
                             latency));
  }
  section.record(keys::switch_::kLatency, latency);
}

void read_route_stage(Section& section, const Topology& topology, SwitchSpec& spec) {
  const int switches = static_cast<int>(topology.devices().size()) - topology.hosts();
  spec.hop_limit = section.read(keys::switch_::kHopLimit,
                                std::clamp(2 * switches, spec.hop_limit, kMaxHopLimit));
  spec.queue_state_delay = section.read(keys::switch_::kQueueStateDelay);
  if (spec.queue_state_cycles() > kMaxQueueStateCycles) {
    section.refuse(keys::switch_::kQueueStateDelay,
                   fmt::format("should be at most {} cycles", kMaxQueueStateCycles));
  }
}

/// The bytes that a link between routers sends in the time of a hop, in the mean.
std::int64_t bytes_in_a_hop(const Topology& topology, const SwitchSpec& spec) {
  std::int64_t bytes = 0;
  std::int64_t links = 0;
  for (const Topology::Link& link : topology.links()) {
    if (!topology.joins_switches(link)) continue;
    bytes += link.spec.rate.bytes_in(spec.latency + link.spec.delay);
    ++links;
  }
  return bytes / std::max<std::int64_t>(links, 1);
}

void read_ugal(const SwitchSection& routers, const Devices& plan) {
  if (!routers.present || !plan.path_policy || plan.path_policy->strategy != Strategy::ugal)
    return routers.section.ignore(keys::router::kUgalBias, "routing is not ugal");
  const std::int64_t usual =
      routers.spec.largest_packet + bytes_in_a_hop(plan.topology, routers.spec);
  routers.spec.ugal_bias = routers.section.read(
      keys::router::kUgalBias, static_cast<int>(std::min<std::int64_t>(usual, 1 << 30)));
}

void read_switch(const SwitchSection& switches, const Devices& plan, bool has_design) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  const NicSpec& nic = plan.nic_spec_on(switches.devices.network);
  // A kind of device that is not there has its keys checked, but carries no traffic.
  const bool present = switches.present;
  spec.lanes = present ? Lanes{.data = nic.data_lanes, .per_class = nic.lanes_per_class} : Lanes{};
  spec.largest_packet = present ? nic.largest_packet() : kHeaderBytes;
  spec.ack_bytes = wire_length(0, nic.overhead);
  spec.cut_through = section.read(keys::switch_::kForwarding) == "cut-through";
  spec.flow_control = static_cast<FlowControl>(section.read_index(keys::switch_::kFlowControl));
  // A user's RTL has the crossbar's pins, and a topology's file may give each input's buffer.
  read_architecture(switches, plan.topology, has_design || plan.topology.switch_buffer);
  read_latency(section, spec);
  read_route_stage(section, plan.topology, spec);
  section.read(keys::switch_::kVirtualLanes, 1);
  section.record_literal(keys::switch_::kVirtualLanes,
                         std::to_string(plan.class_lanes * spec.lanes.per_class));
}

void read_header(Section& root, Devices& plan, int network) {
  Section& packet = packet_section(root, plan, network);
  const int header = packet.read(keys::packet::kHeader);
  for (SwitchClass& switches : plan.switch_classes) {
    if (switches.network == network) switches.spec.header_bytes = std::max(header, 1);
  }
  if (std::ranges::none_of(plan.switches_on(network), &SwitchSpec::cut_through, &SwitchClass::spec))
    packet.ignore(keys::packet::kHeader, "nothing cuts through");
}

}  // namespace

void read_switches(Section& root, Devices& plan) {
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    SwitchSpec& spec = switches.spec;
    if (switches.role == Role::router) {
      spec = router_spec();
    } else {
      spec.latency = plan.topology.switch_latency.value_or(spec.latency);
    }
    read_switch(switches, plan, root.has(keys::scenario::kDesign));
    if (switches.role == Role::router) read_ugal(switches, plan);
    for (NicClass& nics : plan.nic_classes) {
      nics.spec.fabric_trims |= switches.present && nics.network == switches.devices.network &&
                                spec.flow_control == FlowControl::trim;
    }
  }
  for (const int network : plan.networks()) read_header(root, plan, network);
}

}  // namespace weft
