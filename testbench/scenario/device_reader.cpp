#include <fmt/core.h>

#include <algorithm>

#include "scenario/readers.hpp"
#include "weft/policy/allocator.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

constexpr std::int64_t kPsPerSecond = 1'000'000'000'000;

/// The NIC's engine cuts a packet, takes its acknowledgement, and acknowledges one coming the
/// other way, in a cycle each.
constexpr int kNicJobsPerPacket = 3;

std::string hertz(Time period) { return kHertz.format(kPsPerSecond / period.count()); }

/// The longest period at which `beat_bytes` a cycle keep up with packets of any size. The worst are
/// the shortest packet, and the shortest that needs two beats.
Time period_for_any_size(Rate rate, int beat_bytes) {
  return std::min(rate.time_of(kHeaderBytes), rate.time_of(beat_bytes + 1) / 2);
}

void require_line_rate(Section& section, Clock clock, Rate rate, int beat_bytes,
                       const std::string& other_remedy) {
  const Time needed = rate.time_of(beat_bytes);
  if (clock.period() <= needed) return;
  section.refuse(
      "clock", fmt::format("is too slow for a {} link at {} B a cycle; make it {} or more{}",
                           kBitsPerSecond.format(rate.mbps() * std::int64_t{1'000'000}), beat_bytes,
                           hertz(needed), other_remedy));
}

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
  spec.buffer_bytes = section.quantity("buffer", kBytes, spec.buffer_bytes, {1, 1 << 28});
  if (spec.buffer_bytes < spec.least_buffer_bytes()) {
    section.refuse("buffer",
                   fmt::format("should be {} or more: a packet, in whole credit cells, for "
                               "each virtual lane",
                               kBytes.format(spec.least_buffer_bytes())));
  }
  const std::string queueing = section.choice("queueing", "voq", {"voq", "fifo", "output"});
  if (queueing != "voq") spec.queueing = queueing == "fifo" ? Queueing::fifo : Queueing::output;
  spec.allocator = section.choice("allocator", spec.allocator, Allocators::names());
  spec.iterations = section.count("iterations", spec.iterations, {1, 16});
  if (spec.queueing == Queueing::output) {
    for (const char* key : {"allocator", "iterations"}) {
      section.ignore(key, "output queues need no allocator");
    }
  }
}

void read_relay(Section& section, const Scenario& scenario, Role role, SwitchSpec& spec) {
  const NicSpec& nic = scenario.nic_spec;
  // A kind of device that is not there has its keys checked, but carries no traffic.
  const bool present = scenario.topology.has(role);
  spec.lanes.data = present ? nic.data_lanes : 1;
  spec.largest_packet = present ? wire_length(nic.payload, nic.overhead) : kHeaderBytes;
  spec.ack_bytes = wire_length(0, nic.overhead);
  spec.cut_through = section.choice("forwarding", "cut-through",
                                    {"cut-through", "store-and-forward"}) == "cut-through";
  read_datapath(section, fastest_link(scenario.topology, role), spec);
  read_latency(section, spec);
  section.count("virtual_lanes", nic.data_lanes, {1, kMaxLanes});
  read_queueing(section, spec);
  section.choice("flow_control", "credit", {"credit"});
  spec.adaptive = section.choice("balancing", "ecmp", {"ecmp", "adaptive"}) == "adaptive";
  if (spec.is_router) section.choice("routing", "shortest", {"shortest"});
}

/// Lanes run from end to end, so one number serves the whole fabric.
int read_data_lanes(Section& root, const Topology& topology) {
  std::optional<int> lanes;
  for (const auto& [key, role] : {std::pair{"switch", Role::switch_}, {"router", Role::router}}) {
    Section& section = root.section(key);
    if (!topology.has(role) || !section.has("virtual_lanes")) continue;
    const int given = section.count("virtual_lanes", kRequired, {1, kMaxLanes});
    if (lanes.value_or(given) != given) {
      section.refuse("virtual_lanes", "should equal switch.virtual_lanes");
    }
    lanes = given;
  }
  return lanes.value_or(1);
}

}  // namespace

Clock read_clock(Section& section, Time longest_period) {
  const Time usual = std::clamp(longest_period, Time{1}, Clock().period());
  const std::int64_t rate =
      section.quantity("clock", kHertz, kPsPerSecond / usual.count(), {1'000'000, kPsPerSecond});
  // Down, so that a clock chosen to match a link is never too slow for it.
  return Clock(Time{kPsPerSecond / rate});
}

void read_packet(Section& root, Scenario& scenario) {
  Section& packet = root.section("packet");
  NicSpec& nic = scenario.nic_spec;
  nic.payload = packet.bytes("payload", nic.payload, {1, kMaxPacketBytes});
  nic.overhead = packet.bytes("overhead", nic.overhead, {0, kMaxPacketBytes});
  if (const std::optional<OpenLoop>& loop = scenario.traffic.open_loop) {
    for (const char* key : {"payload", "overhead"}) {
      packet.ignore(key, "traffic.size is the whole packet");
    }
    nic.payload = loop->packet_bytes;
    nic.overhead = 0;
  }
  const int most = scenario.topology.has(Role::router) ? 512 * kUbFlitBytes : kMaxPacketBytes;
  if (nic.payload + nic.overhead > most) {
    const std::string why =
        fmt::format("makes packets of {} B; the most that this fabric carries is {} B",
                    nic.payload + nic.overhead, most);
    if (scenario.traffic.open_loop) root.section("traffic").refuse("size", why);
    packet.refuse("payload", why);
  }
}

void read_nic(Section& root, Scenario& scenario) {
  Section& section = root.section("nic");
  const Topology& topology = scenario.topology;
  NicSpec& nic = scenario.nic_spec;
  nic.data_lanes = read_data_lanes(root, topology);

  Rate busiest = fastest_link(topology, Role::host);
  const Rate fastest = busiest;
  for (int host = 0; host < topology.hosts(); ++host) {
    busiest = std::max(busiest, scenario.host_rate(host));
  }
  const Time packet_time = busiest.time_of(wire_length(nic.payload, nic.overhead));
  nic.clock = read_clock(section, std::min(period_for_any_size(fastest, kNicBeatBytes),
                                           packet_time / kNicJobsPerPacket));
  require_line_rate(section, nic.clock, fastest, kNicBeatBytes, "");
  const Time latency = section.time("latency", Time{}, std::chrono::milliseconds(1));
  nic.latency = nic.clock.time_of(nic.clock.cycle_at(latency));
  section.record("latency", kPicoseconds.format(nic.latency.count()));

  nic.spray = section.choice("spray", nic.spray, Sprayers::names());
  nic.entropies = section.count("entropies", nic.entropies, {1, nic.entropies});
  if (Sprayers::get(nic.spray).keeps_order()) section.ignore("entropies", "nothing is sprayed");
  section.choice("recovery", "none", {"none"});
  section.choice("congestion", "none", {"none"});
}

void read_relays(Section& root, Scenario& scenario) {
  const Topology& topology = scenario.topology;
  scenario.router_spec = router_spec();
  read_relay(root.section("switch"), scenario, Role::switch_, scenario.switch_spec);
  read_relay(root.section("router"), scenario, Role::router, scenario.router_spec);
  if (!topology.has(Role::switch_)) root.ignore("switch", "the topology has no switch");
  if (!topology.has(Role::router)) root.ignore("router", "the topology has no router");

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
