#include <fmt/format.h>

#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/devices/stage.hpp"
#include "weft/policy/allocator.hpp"

namespace weft {
namespace {

void read_datapath(Section& section, Rate fastest, SwitchSpec& spec) {
  if (!spec.is_router) spec.flit_bytes = section.read(keys::switch_only::kFlit);
  const int fewest = divide_up(kHeaderBytes, spec.flit_bytes);
  const int usual = usual_width(section, keys::switch_::kClock, fastest, spec.flit_bytes,
                                {std::max(spec.flits_per_cycle, fewest), 64});
  spec.flits_per_cycle = section.read(keys::switch_::kFlitsPerCycle, usual, {fewest, 64});
  if (spec.is_router) spec.cell_flits = section.read(keys::router::kCellFlits);
  spec.clock =
      read_clock(section, keys::switch_::kClock, period_for_any_size(fastest, spec.beat_bytes()));
  require_line_rate(section, spec.clock, fastest, spec.beat_bytes(), ", or raise flits_per_cycle");
  spec.speedup = section.read(keys::switch_::kSpeedup);
  // The default clock gives a little less than 2 at high rates, which is not worth a word.
  if (const double speedup = spec.speedup_over(fastest);
      section.has(keys::switch_::kSpeedup) && speedup < 0.95 * spec.speedup) {
    section.warn(keys::switch_::kSpeedup,
                 fmt::format("is {:.3g} in effect, since the crossbar moves {} B a "
                             "cycle; raise clock or flits_per_cycle for more",
                             speedup, spec.beat_bytes()));
  }
}

void read_latency(Section& section, SwitchSpec& spec) {
  const Time asked = section.read(keys::switch_::kLatency, spec.latency);
  spec.latency = spec.clock.time_of(std::max<Cycle>(spec.clock.cycle_at(asked), kSwitchDepth));
  const std::string latency = kPicoseconds.format(spec.latency.count());
  if (asked < spec.clock.time_of(kSwitchDepth)) {
    section.warn(keys::switch_::kLatency,
                 fmt::format("is below the pipeline's {} cycles, and is raised to {}", kSwitchDepth,
                             latency));
  }
  section.record(keys::switch_::kLatency, latency);
}

void read_queueing(Section& section, SwitchSpec& spec) {
  spec.queueing = static_cast<Queueing>(section.read_index(keys::switch_::kQueueing));
  spec.allocator = section.read(keys::switch_::kAllocator);
  spec.iterations = section.read(keys::switch_::kIterations);
  if (spec.queueing == Queueing::output) {
    for (const char* key : {"allocator", "iterations"}) {
      section.ignore(key, "output queues need no allocator");
    }
  }
}

void read_switch(Section& section, const Devices& plan, Role role, SwitchSpec& spec) {
  const NicSpec& nic = plan.nic_spec;
  // A kind of device that is not there has its keys checked, but carries no traffic.
  const bool present = plan.topology.has(role);
  spec.lanes = present ? Lanes{.data = nic.data_lanes, .paired = nic.paired_lanes} : Lanes{};
  spec.largest_packet = present ? nic.largest_packet() : kHeaderBytes;
  spec.ack_bytes = wire_length(0, nic.overhead);
  spec.cut_through = section.read(keys::switch_::kForwarding) == "cut-through";
  read_datapath(section, fastest_link(plan.topology, role), spec);
  read_latency(section, spec);
  section.read(keys::switch_::kVirtualLanes, 1);
  section.record_literal(keys::switch_::kVirtualLanes,
                         std::to_string(plan.class_lanes * spec.lanes.per_class()));
  read_queueing(section, spec);
  spec.flow_control = static_cast<FlowControl>(section.read_index(keys::switch_::kFlowControl));
}

}  // namespace

std::array<SwitchRole, 2> switch_roles_of(Section& root, Devices& plan) {
  const Topology& topology = plan.topology;
  return {SwitchRole{Role::switch_, topology.has(Role::switch_),
                     root.section(keys::scenario::kSwitch), plan.switch_spec},
          SwitchRole{Role::router, topology.has(Role::router),
                     root.section(keys::scenario::kRouter), plan.router_spec}};
}

void read_switches(Section& root, Devices& plan) {
  const Topology& topology = plan.topology;
  plan.router_spec = router_spec();
  SwitchSpec& usual = plan.switch_spec;
  usual.latency = topology.switch_latency.value_or(usual.latency);
  for (const SwitchRole& switches : switch_roles_of(root, plan)) {
    read_switch(switches.section, plan, switches.role, switches.spec);
    plan.nic_spec.fabric_trims |=
        switches.present && switches.spec.flow_control == FlowControl::trim;
  }

  Section& packet = root.section(keys::scenario::kPacket);
  const int header = packet.read(keys::packet::kHeader);
  plan.switch_spec.header_bytes = plan.router_spec.header_bytes = std::max(header, 1);
  if (!(topology.has(Role::switch_) && plan.switch_spec.cut_through) &&
      !(topology.has(Role::router) && plan.router_spec.cut_through)) {
    packet.ignore(keys::packet::kHeader, "nothing cuts through");
  }
}

}  // namespace weft
