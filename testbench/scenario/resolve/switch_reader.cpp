#include <fmt/format.h>

#include <algorithm>

#include "resolve/readers.hpp"
#include "weft/policy/allocator.hpp"

namespace weft {
namespace {

void read_datapath(Section& section, Rate fastest, SwitchSpec& spec) {
  if (!spec.is_router) spec.flit_bytes = section.bytes("flit", spec.flit_bytes, {8, 8192});
  const int fewest = divide_up(kHeaderBytes, spec.flit_bytes);
  int usual = std::max(spec.flits_per_cycle, fewest);
  if (spec.is_router && section.has("clock")) {
    const std::int64_t bytes = fastest.bytes_in(read_clock(section, kNever).period() - Time{1}) + 1;
    usual = static_cast<int>(
        std::clamp<std::int64_t>(divide_up<std::int64_t>(bytes, spec.flit_bytes), usual, 64));
  }
  spec.flits_per_cycle = section.count("flits_per_cycle", usual, {fewest, 64});
  if (spec.is_router) spec.cell_flits = section.count("cell_flits", spec.cell_flits, {1, 128});
  spec.clock = read_clock(section, period_for_any_size(fastest, spec.beat_bytes()));
  require_line_rate(section, spec.clock, fastest, spec.beat_bytes(), ", or raise flits_per_cycle");
  spec.speedup = section.number("speedup", spec.speedup, {1, kMaxPorts});
  // The default clock gives a little less than 2 at high rates, which is not worth a word.
  if (const double speedup = spec.speedup_over(fastest);
      section.has("speedup") && speedup < 0.95 * spec.speedup) {
    section.warn("speedup", fmt::format("is {:.3g} in effect, since the crossbar moves {} B a "
                                        "cycle; raise clock or flits_per_cycle for more",
                                        speedup, spec.beat_bytes()));
  }
}

void read_latency(Section& section, SwitchSpec& spec) {
  const Time asked = section.time("latency", spec.latency, std::chrono::milliseconds(1));
  spec.latency = spec.clock.time_of(std::max<Cycle>(spec.clock.cycle_at(asked), kSwitchDepth));
  const std::string latency = kPicoseconds.format(spec.latency.count());
  if (asked < spec.clock.time_of(kSwitchDepth)) {
    section.warn("latency", fmt::format("is below the pipeline's {} cycles, and is raised to {}",
                                        kSwitchDepth, latency));
  }
  section.record("latency", latency);
}

void read_queueing(Section& section, SwitchSpec& spec) {
  spec.queueing = static_cast<Queueing>(section.option("queueing", 0, {"voq", "fifo", "output"}));
  spec.allocator = section.choice("allocator", spec.allocator, Allocators::names());
  spec.iterations = section.count("iterations", spec.iterations, {1, 16});
  if (spec.queueing == Queueing::output) {
    for (const char* key : {"allocator", "iterations"}) {
      section.ignore(key, "output queues need no allocator");
    }
  }
}

void read_switch(Section& section, const Scenario& scenario, Role role, SwitchSpec& spec) {
  const NicSpec& nic = scenario.nic_spec;
  // A kind of device that is not there has its keys checked, but carries no traffic.
  const bool present = scenario.topology.has(role);
  spec.lanes = present ? Lanes{.data = nic.data_lanes, .paired = nic.paired_lanes} : Lanes{};
  spec.largest_packet = present ? nic.largest_packet() : kHeaderBytes;
  spec.ack_bytes = wire_length(0, nic.overhead);
  spec.cut_through = section.choice("forwarding", "cut-through",
                                    {"cut-through", "store-and-forward"}) == "cut-through";
  read_datapath(section, fastest_link(scenario.topology, role), spec);
  read_latency(section, spec);
  section.count("virtual_lanes", 1, {1, kMaxLanes});
  section.record_literal("virtual_lanes",
                         std::to_string(scenario.class_lanes * spec.lanes.per_class()));
  read_queueing(section, spec);
  spec.flow_control = static_cast<FlowControl>(
      section.option("flow_control", 0, {"credit", "pfc", "drop", "trim"}));
}

}  // namespace

std::array<SwitchRole, 2> switch_roles_of(Section& root, Scenario& scenario) {
  const Topology& topology = scenario.topology;
  return {SwitchRole{Role::switch_, topology.has(Role::switch_), root.section("switch"),
                     scenario.switch_spec},
          SwitchRole{Role::router, topology.has(Role::router), root.section("router"),
                     scenario.router_spec}};
}

void read_switches(Section& root, Scenario& scenario) {
  const Topology& topology = scenario.topology;
  scenario.router_spec = router_spec();
  SwitchSpec& usual = scenario.switch_spec;
  usual.latency = topology.switch_latency.value_or(usual.latency);
  for (const SwitchRole& switches : switch_roles_of(root, scenario)) {
    read_switch(switches.section, scenario, switches.role, switches.spec);
    scenario.nic_spec.fabric_trims |=
        switches.present && switches.spec.flow_control == FlowControl::trim;
  }

  Section& packet = root.section("packet");
  const int header =
      packet.bytes("header", scenario.switch_spec.header_bytes, {0, kMaxPacketBytes});
  scenario.switch_spec.header_bytes = scenario.router_spec.header_bytes = std::max(header, 1);
  if (!(topology.has(Role::switch_) && scenario.switch_spec.cut_through) &&
      !(topology.has(Role::router) && scenario.router_spec.cut_through)) {
    packet.ignore("header", "nothing cuts through");
  }
}

}  // namespace weft
