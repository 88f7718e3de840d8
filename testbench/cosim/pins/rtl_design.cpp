#include "pins/rtl_design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "input/input_error.hpp"
#include "pins/route_layout.hpp"
#include "weft/policy/balancer.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"
#include "weft/spec/shared_layout.hpp"

namespace weft {
namespace {

struct Rounding {
  Fit fit;

  /// A memory's, which is a power of two.
  std::int64_t depth(std::int64_t needed, std::int64_t roomy) const {
    return static_cast<std::int64_t>(
        std::bit_ceil(static_cast<std::uint64_t>(std::max(needed, fit == Fit::roomy ? roomy : 2))));
  }
  std::int64_t count(std::int64_t needed, std::int64_t roomy) const {
    return fit == Fit::roomy ? depth(needed, roomy) : needed;
  }
  std::int64_t ports(int needed, std::initializer_list<int> roomy) const {
    return fit == Fit::roomy ? *std::lower_bound(roomy.begin(), roomy.end() - 1, needed) : needed;
  }
};

RtlDesign crossbar_for(const SwitchSetup& setup, Rounding round, std::int64_t ports,
                       std::int64_t lanes) {
  const SwitchSpec& spec = setup.spec;
  const BufferSpec buffer = spec.buffer();
  const std::int64_t beat = spec.beat_bytes();
  const std::int64_t bytes = spec.buffer_bytes + (spec.lanes.has_control ? spec.control_bytes : 0) +
                             std::int64_t{spec.lanes.data} * spec.pfc.headroom;
  const std::int64_t beats = spec.uses_credit()
                                 ? buffer.cells() * divide_up<std::int64_t>(buffer.cell_bytes, beat)
                                 : bytes / beat;
  // Each queue keeps an empty word at its tail, and a bad copy has no credit.
  const std::int64_t words = beats + ports * lanes + 1 + spec.largest_beats();
  // A rack of large routers must fit in memory.
  const bool is_large_router = spec.is_router && ports > 8;
  // The shortest packets, or the shortest of two beats, take the most beats for their bytes. A few
  // more are matched before the first of them counts.
  const std::int64_t staging =
      setup.staged_limit() / std::min<std::int64_t>(kHeaderBytes, beat / 2) + spec.largest_beats() +
      kGrantToWire + 2;
  const bool is_roomy = round.fit == Fit::roomy;

  RtlDesign design{spec.is_router ? "weft_router" : "weft_switch",
                   {{"FlitsPerCycle", spec.flits_per_cycle},
                    {"BufferBeats", round.count(words, is_large_router ? 4096 : 16384)},
                    {"StagingBeats", round.depth(staging, 512)},
                    {"DelaySlots", round.depth(std::min(words, spec.added_cycles() + 2), 1024)},
                    {"Allocators", is_roomy                    ? 3
                                   : spec.allocator == "islip" ? 1
                                                               : 2},
                    {"Iterations", spec.iterations == 1 ? 1 : round.count(spec.iterations, 4)},
                    {"Queueings", is_roomy           ? 3
                                  : spec.has_fifos() ? 2
                                                     : 1}}};
  if (spec.allocator != "islip" && spec.allocator != "pim")
    design.allocator = "weft_" + spec.allocator;
  if (!spec.is_router) design.parameters["FlitBytes"] = spec.flit_bytes;
  if (spec.is_router) design.parameters["RetryBeats"] = round.depth(spec.retry_beats, 2048);
  return design;
}

RtlDesign shared_memory_for(const SwitchSetup& setup, Rounding round, std::int64_t ports,
                            std::int64_t lanes) {
  const SwitchSpec& spec = setup.spec;
  const SharedLayout layout(spec);
  // Each queue keeps an empty descriptor at its tail.
  const std::int64_t descriptors = layout.descriptors + ports * lanes + 1;
  const std::int64_t staging = setup.staged_limit() / spec.beat_bytes() + spec.largest_beats();
  return {"weft_shared_switch",
          {{"CellBytes", spec.beat_bytes()},
           {"Banks", std::max<std::int64_t>(layout.banks, kBanksPerPort * ports)},
           {"BankCells", round.count(layout.bank_cells, 4096)},
           {"Descriptors", round.count(descriptors, 32768)},
           {"StagingBeats", round.depth(staging, 128)},
           {"DelaySlots", round.depth(std::min(descriptors, spec.added_cycles() + 2), 1024)}}};
}

/// Its replicators' ports follow those of the links, so it has none to spare.
RtlDesign multicast_for(const SwitchSetup& setup, Fit fit) {
  const auto& copies = setup.groups.copies;
  const Rounding round{fit};
  RtlDesign design = design_for(setup.behind_replicators(), fit);
  design.top = "weft_multicast_switch";
  design.parameters["Ports"] = setup.spec.ports;
  design.parameters.insert(
      {{"Replicators", setup.groups.replicators},
       {"Groups",
        round.depth(copies.empty() ? 0 : copies.rbegin()->first - copies.begin()->first + 1, 256)},
       {"CopyBeats", round.depth(setup.copy_limit() + setup.spec.largest_beats(), 512)}});
  return design;
}

}  // namespace

std::vector<std::string> RtlDesign::allocator_arguments(const std::filesystem::path& rtl) const {
  if (allocator.empty()) return {};
  const std::filesystem::path twin = rtl / "policy" / (allocator + ".sv");
  if (exists(twin)) return {"-DWEFT_OTHER_ALLOCATOR=" + allocator, twin};
  throw InputError(Location::of(twin.string()),
                   "the allocator has no RTL; add this file, or run at tlm or cycle");
}

std::string describe(const RtlDesign& design) {
  std::string text = design.top;
  for (const auto& [name, value] : design.parameters) text += fmt::format(" {}={}", name, value);
  if (!design.allocator.empty()) text += ", with " + design.allocator;
  if (design.user && !design.user->replaces.empty())
    text += ", with its " + design.user->replaces + " replaced";
  return text + (design.traced && !design.user ? ", with waves" : "") +
         (design.counting != Counting::nothing ? ", with coverage" : "");
}

RtlDesign design_for(const SwitchSetup& setup, Fit fit) {
  if (setup.groups.replicators > 0) return multicast_for(setup, fit);
  const SwitchSpec& spec = setup.spec;
  const RouteLayout table(setup.routes, setup.paths);
  const Rounding round{fit};
  // In UB-Mesh an LRS has 18 ports, and an NPU as many again to its NIC.
  const int used = std::max(spec.ports, 2);
  const std::int64_t ports =
      spec.is_router ? round.ports(used, {8, 18, 36, kMaxRtlPorts}) : round.count(used, 8);
  const std::int64_t lanes = round.count(spec.lanes.count(), 2);
  const std::int64_t state_delay = adapts(spec) ? spec.queue_state_cycles() : 0;

  RtlDesign design = spec.shares_memory() ? shared_memory_for(setup, round, ports, lanes)
                                          : crossbar_for(setup, round, ports, lanes);
  design.parameters.insert(
      {{"Ports", ports},
       {"Lanes", lanes},
       {"StateSlots", state_delay == 0 ? 0 : round.depth(state_delay + 1, 1024)},
       {"Segments", round.depth(table.segments(), 8)},
       {"RouteEntries", round.depth(table.entries(), spec.is_router ? 256 : 1024)}});
  if (const BalancerKind& balancer = balancer_of(spec); balancer.load == PortLoad::sampled) {
    const int entries = balancer.code == BalancerCode::flowlet ? spec.flowlets.entries : 0;
    design.parameters["FlowEntries"] = round.depth(entries, Flowlets{}.entries);
  }
  return design;
}

RtlDesign design_for(const NicSetup& setup, Fit fit) {
  const NicSpec& spec = setup.spec;
  const int addresses = divide_up(setup.routes.destinations(), kSegmentSize) * kSegmentSize;
  const Rounding round{fit};
  constexpr std::int64_t kUsualReach = 256;
  constexpr std::int64_t kFewestConnections = 64;
  const Recovery& recovery = Recoveries::get(spec.recovery);
  const std::int64_t connections =
      round.depth(std::max<std::int64_t>(spec.connections, kFewestConnections), 0);
  const std::int64_t reach = round.depth(recovery.has_reach ? spec.reach : 0, kUsualReach);
  // For a rate, or to be woken when a window that they share opens.
  const bool can_wait = spec.congestion != "none" || spec.window != 0;
  // A large NIC is built with only what it uses.
  const bool is_usual =
      fit == Fit::roomy && connections == kFewestConnections && reach == kUsualReach;
  return {spec.dma ? "weft_dma_nic" : "weft_nic",
          {{"Ports", round.ports(spec.ports, {1, 4, 18, 32, kMaxNicPorts})},
           {"Lanes", round.count(spec.lanes().count(), 2)},
           {"BeatBytes", spec.beat_bytes},
           {"Connections", connections},
           {"Recoveries", is_usual ? 15 : 1 << static_cast<int>(recovery.code)},
           {"Reach", reach},
           {"PacerSlots", can_wait ? connections : round.count(2, kFewestConnections)},
           {"CacheEntries",
            spec.context_miss_cycles() == 0
                ? 0
                : std::min(connections, round.depth(spec.context_cache, kFewestConnections))},
           {"ReceiveSlots", round.depth(spec.receive_slots, 4096)},
           {"Destinations", round.depth(addresses, 1024)}}};
}

}  // namespace weft
