// Whether a switch is a crossbar or a shared memory, and the datapath of each.

#include <fmt/format.h>

#include <algorithm>

#include "keys/switch_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/devices/stage.hpp"
#include "weft/policy/allocator.hpp"

namespace weft {
namespace {

constexpr int kUsualCellBytes = 256;
/// Outputs wait for each other at the banks, so a port needs this much more than its link's rate.
constexpr double kLeastSharedSpeedup = 1.5;

constexpr std::array kCrossbarKeys{"buffer",   "credits",   "cell_flits", "speedup",
                                   "queueing", "allocator", "iterations"};
constexpr std::array kWidthKeys{"flit", "flits_per_cycle"};
constexpr std::array kSharedKeys{"cell", "banks", "packet_rate", "descriptors"};

/// It asks for every key, since settings are recorded in the order in which they were first asked
/// for.
bool has_any(Section& section, const auto& keys) {
  return std::ranges::count_if(keys, [&](const char* key) { return section.has(key); }) > 0;
}

bool wants_shared_memory(Section& section, const SwitchSpec& spec, bool needs_crossbar) {
  const std::optional<std::string> buffer = section.peek(keys::without_credit::kSharedBuffer);
  const bool has_shared_buffer =
      section.has(keys::without_credit::kSharedBuffer) && buffer != "none";
  if (spec.is_router) return has_shared_buffer;
  const bool has_width = has_any(section, kWidthKeys);
  const bool is_crossbar = has_any(section, kCrossbarKeys) || has_width;
  const bool is_shared = has_any(section, kSharedKeys);
  const std::string asked = section.has(keys::switch_only::kArchitecture)
                                ? section.read(keys::switch_only::kArchitecture)
                                : "";
  if (!asked.empty() && asked != "auto") return asked == "shared-memory";
  if (has_shared_buffer) return true;
  if (needs_crossbar || buffer == "none" || is_crossbar) return false;
  return is_shared || (asked == "auto" && !spec.uses_credit());
}

void read_flits(Section& section, Rate fastest, SwitchSpec& spec) {
  if (!spec.is_router) spec.flit_bytes = section.read(keys::switch_only::kFlit);
  const int fewest = divide_up(kHeaderBytes, spec.flit_bytes);
  const int usual = usual_width(section, keys::switch_::kClock, fastest, spec.flit_bytes,
                                {std::max(spec.flits_per_cycle, fewest), 64});
  spec.flits_per_cycle = section.read(keys::switch_::kFlitsPerCycle, usual, {fewest, 64});
  spec.clock =
      read_clock(section, keys::switch_::kClock, period_for_any_size(fastest, spec.beat_bytes()));
  require_line_rate(section, spec.clock, fastest, spec.beat_bytes(), ", or raise flits_per_cycle");
}

void read_crossbar(Section& section, Rate fastest, SwitchSpec& spec) {
  read_flits(section, fastest, spec);
  // A packet takes whole beats of the buffer, so it should pay for those.
  const int whole_beats = divide_up(spec.cell_flits, spec.flits_per_cycle) * spec.flits_per_cycle;
  spec.cell_flits =
      section.read(keys::switch_::kCellFlits,
                   section.has(keys::switch_::kCredits) ? spec.cell_flits : whole_beats);
  spec.speedup = section.read(keys::switch_::kSpeedup);
  // The default clock gives a little less than 2 at high rates, which is not worth a word.
  if (const double speedup = spec.speedup_over(fastest);
      section.has(keys::switch_::kSpeedup) && speedup < 0.95 * spec.speedup) {
    section.warn(keys::switch_::kSpeedup,
                 fmt::format("is {:.3g} in effect, since the crossbar moves {} B a "
                             "cycle; raise clock or flits_per_cycle for more",
                             speedup, spec.beat_bytes()));
  }
  spec.queueing = static_cast<Queueing>(section.read_index(keys::switch_::kQueueing));
  spec.allocator = section.read(keys::switch_::kAllocator);
  spec.iterations = section.read(keys::switch_::kIterations);
  if (spec.queueing == Queueing::output) {
    for (const char* key : {"allocator", "iterations"})
      section.ignore(key, "output queues need no allocator");
  }
}

void read_cell(Section& section, Rate fastest, SwitchSpec& spec) {
  const int usual = kUsualCellBytes *
                    usual_width(section, keys::switch_::kClock, fastest, kUsualCellBytes, {1, 32});
  spec.flit_bytes = section.read(keys::shared_memory::kCell, usual);
  const Time packet_time = fastest.time_of(spec.largest_packet);
  const int cycles = spec.largest_beats() + kBankTurnCycles;
  spec.clock = read_clock(
      section, keys::switch_::kClock,
      std::min(period_for_any_size(fastest, spec.beat_bytes()), packet_time / (2 * cycles)));
  require_line_rate(section, spec.clock, fastest, spec.beat_bytes(), ", or raise cell");
}

void read_memory_limits(const SwitchSection& switches, const Topology& topology) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  const int ports = most_ports(topology, switches.devices);
  if (section.has(keys::shared_memory::kBanks))
    spec.banks =
        section.read_within(keys::shared_memory::kBanks, {kBanksPerPort * ports, kMaxBanks});
  if (section.has(keys::shared_memory::kDescriptors))
    spec.descriptors = section.read(keys::shared_memory::kDescriptors);
  if (section.has(keys::shared_memory::kPacketRate) &&
      section.peek(keys::shared_memory::kPacketRate) != "none") {
    spec.packet_rate = static_cast<double>(section.read(keys::shared_memory::kPacketRate));
  } else {
    section.record(keys::shared_memory::kPacketRate, "none");
  }
}

void warn_of_slow_reads(Section& section, Rate fastest, const SwitchSpec& spec) {
  const int cycles = spec.largest_beats() + kBankTurnCycles;
  const double speedup =
      in_ns(fastest.time_of(spec.largest_packet)) / in_ns(spec.clock.time_of(cycles));
  if (speedup >= kLeastSharedSpeedup) return;
  section.warn(
      section.has(keys::switch_::kClock) ? "clock" : "cell",
      fmt::format(
          "lets an output read packets of {} B at {:.2f} times its link's rate, and outputs wait "
          "for each other at the banks, so a busy switch falls below line rate",
          spec.largest_packet, speedup));
}

void warn_of_low_packet_rate(const SwitchSection& switches, const Topology& topology) {
  const SwitchSpec& spec = switches.spec;
  const double of_port = spec.packet_rate / most_ports(topology, switches.devices);
  const double of_link =
      1e9 / in_ns(fastest_link(topology, switches.devices).time_of(spec.largest_packet));
  if (spec.packet_rate == 0 || of_port >= of_link) return;
  switches.section.warn(keys::shared_memory::kPacketRate,
                        fmt::format("gives a port {:.3g} million packets a second, and its link "
                                    "carries {:.3g} million of {} B, so it limits that link's rate",
                                    of_port / 1e6, of_link / 1e6, spec.largest_packet));
}

}  // namespace

void read_architecture(const SwitchSection& switches, const Topology& topology,
                       bool needs_crossbar) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  const Rate fastest = fastest_link(topology, switches.devices);
  const bool is_shared = wants_shared_memory(section, spec, needs_crossbar);
  if (!spec.is_router)
    section.record(keys::switch_only::kArchitecture, is_shared ? "shared-memory" : "crossbar");
  if (!is_shared) {
    read_crossbar(section, fastest, spec);
    if (section.peek(keys::without_credit::kSharedBuffer) != "none")
      section.ignore(keys::without_credit::kSharedBuffer, "the switch is a crossbar");
    if (spec.is_router) return;
    for (const char* key : kSharedKeys) section.ignore(key, "the switch is a crossbar");
    return;
  }

  if (!section.has(keys::switch_::kFlowControl)) {
    spec.flow_control = FlowControl::pfc;
    section.record(keys::switch_::kFlowControl, "pfc");
  } else if (spec.uses_credit()) {
    section.refuse(
        keys::switch_::kFlowControl,
        "is credit, which promises each input its own space and so cannot go with a shared memory; "
        "make it pfc, drop or trim");
  }
  spec.shared_bytes = spec.largest_packet;  // until the round trip is known
  for (const char* key : kCrossbarKeys)
    section.ignore(key, "a shared memory has no crossbar, and no buffer for each input");
  if (spec.is_router) return read_flits(section, fastest, spec);
  for (const char* key : kWidthKeys) section.ignore(key, "a shared memory moves a cell a cycle");
  read_cell(section, fastest, spec);
  read_memory_limits(switches, topology);
  if (!switches.present) return;
  warn_of_slow_reads(section, fastest, spec);
  warn_of_low_packet_rate(switches, topology);
}

}  // namespace weft
