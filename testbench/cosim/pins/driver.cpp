#include "pins/driver.hpp"

#include <algorithm>
#include <bit>

#include "pins/rtl_design.hpp"
#include "plan/rtl_limits.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/allocator.hpp"
#include "weft/policy/balancer.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"
#include "weft/spec/shared_layout.hpp"

namespace weft {
namespace {

/// A list of writes to a device's registers.
class Program {
 public:
  template <class Value>
  void set(Register target, Value value, int index = 0, int part = 0) {
    writes.push_back({true, target, static_cast<std::uint16_t>(index),
                      static_cast<std::uint64_t>(value), static_cast<std::uint16_t>(part)});
  }

  template <class Setup>
  void set_common(const Setup& setup, Lanes lanes) {
    set(Register::control_lanes, lanes.control());
    set(Register::added_cycles, setup.spec.added_cycles());
    if (setup.counters_from != 0) set(Register::counters, setup.counters_from);
    set(Register::ranked_lanes, setup.spec.shares.ranked());
    for (int lane = 0; lane < lanes.data; ++lane)
      set(Register::lane_cost, setup.spec.shares.costs()[lane], lane);
    for (int port = 0; port < setup.spec.ports; ++port) {
      for (const Write& write : peer_writes(port, setup.peers[port])) writes.push_back(write);
    }
  }

  std::vector<Write> writes;
};

std::uint64_t cell_size(std::uint64_t bytes) {
  return (divide_up(std::uint64_t{1} << 32, bytes) << 32) | bytes;
}

Write route_write(int entry, const Route& route) {
  return {true, route.by_input ? Register::route_by_input : Register::route,
          static_cast<std::uint16_t>(entry), route.mask()};
}

Write path_write(int entry, const RouteChange::Path& path) {
  return {true, Register::path, static_cast<std::uint16_t>(entry), path.route.bits(),
          static_cast<std::uint16_t>(path.input * kPathWays + path.way)};
}

void set_paths(Program& program, const SwitchSetup& setup, int entry,
               const PathTable::Paths& paths) {
  for (int input = 0; input < std::ssize(setup.places); ++input) {
    for (int way = 0; way < kPathWays && setup.places[input].is_host; ++way) {
      program.writes.push_back(
          path_write(entry, {input, way, paths ? paths->route(input, way) : SourceRoute()}));
    }
  }
}

void set_tables(Program& program, const SwitchSetup& setup) {
  const RouteLayout layout(setup.routes, setup.paths);
  for (int segment = 0; segment < layout.segments(); ++segment) {
    const int size = layout.size_of(segment);
    program.set(Register::segment, (size > 1 ? 1 << 16 : 0) | layout.base_of(segment), segment);
    for (int address = segment * kSegmentSize; address < segment * kSegmentSize + size; ++address) {
      program.writes.push_back(route_write(layout.entry_of(address), setup.routes.to(address)));
      if (const PathTable::Paths& paths = setup.paths.to(address);
          paths || !setup.routes.to(address).ports.empty())
        set_paths(program, setup, layout.entry_of(address), paths);
    }
  }
}

void set_router(Program& program, const SwitchSetup& setup) {
  program.set(Register::all_paths, setup.places.empty() ? 0 : setup.spec.lanes.per_class);
  if (const auto& bias = setup.spec.ugal_bias)
    program.set(Register::ugal, std::uint64_t{1} << 32 | *bias);
  for (int port = 0; port < std::ssize(setup.places); ++port) {
    const PortPlace& place = setup.places[port];
    using Word = std::uint64_t;
    program.set(Register::place,
                Word{place.dimension} << 56 | Word{place.is_host} << 48 |
                    Word{place.neighbour} << 32 | Word{place.out_rank} << 16 | place.in_rank,
                port);
  }
  program.set(Register::retry_limit, setup.spec.retry_beats - setup.spec.largest_beats());
  setup.retrying.for_each([&](int port) { program.set(Register::retries_on_link, 1, port); });
}

void set_balancing(Program& program, const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  const BalancerKind& balancer = balancer_of(spec);
  program.set(Register::adaptive, balancer.code.value_or(BalancerCode::ecmp));
  program.set(Register::queue_state_delay, adapts(spec) ? spec.queue_state_cycles() : 0);
  if (balancer.load != PortLoad::sampled) return;

  using Word = std::uint64_t;
  const auto [interval, exponent, weight, bands] = spec.sampling;
  program.set(Register::sampling, Word(bands - 1) << 46 | Word(weight) << 41 |
                                      Word(16 - weight) << 36 | Word(exponent) << 32 |
                                      spec.sampling_cycles());
  for (int port = 0; port < spec.ports; ++port)
    program.set(Register::band_step, setup.band_step(port), port);
  if (balancer.code != BalancerCode::flowlet) return;
  program.set(Register::flowlets,
              Word(spec.flowlets.entries - 1) << 32 | spec.flowlet_gap_cycles());
  for (int entry = 0; entry < spec.flowlets.entries; ++entry)
    program.set(Register::clear_flowlet, 0, entry);
}

void set_buffering(Program& program, const SwitchSpec& spec) {
  program.set(Register::flow_control, spec.flow_control);
  program.set(Register::control_buffer, spec.control_bytes);
  program.set(Register::alpha, spec.alpha_fixed());
  program.set(Register::xoff, spec.pfc.xoff);
  program.set(Register::xon, spec.pfc.xon);
  program.set(Register::headroom, spec.pfc.headroom);
  program.set(Register::trimmed_length, spec.ack_bytes);
  program.set(Register::loss, spec.loss_threshold());
  const LaneCosts costs = spec.control_costs();
  program.set(Register::control_costs, std::uint32_t{costs[1]} << 16 | costs[0]);
  for (int lane = 0; lane < spec.lanes.data; ++lane)
    program.set(Register::queue_limit, spec.queues[lane].limit, lane);
}

void set_shared_memory(Program& program, const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  const SharedLayout layout(spec);
  program.set(Register::buffer, layout.pool_bytes);
  program.set(Register::reserve, spec.lane_reserve);
  program.set(Register::headroom_pool, spec.pfc.headroom_pool);
  program.set(Register::banks, spec.ports << 16 | layout.banks);
  program.set(Register::bank_limit, layout.fill_limit);
  program.set(Register::descriptors, layout.data_descriptors);
  program.set(Register::cycles_per_packet, layout.cycles_per_packet);
  program.set(Register::staged_limit, setup.staged_limit() / spec.beat_bytes());
}

void set_crossbar(Program& program, const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  program.set(Register::buffer, spec.buffer_bytes);
  program.set(Register::cell, cell_size(spec.buffer().cell_bytes));
  program.set(Register::fifo, spec.queueing == Queueing::fifo);
  program.set(Register::allocator,
              spec.allocator == "islip" ? AllocatorCode::islip : AllocatorCode::other);
  program.set(Register::iterations, spec.iterations);
  program.set(Register::cycles_per_byte, setup.cycles_per_byte());
  program.set(Register::starvation_grace, setup.starvation_grace());
  program.set(Register::staged_limit, setup.staged_limit());
  for (int port = 0; port < spec.ports; ++port) {
    program.set(Register::grant_seed, grant_seed(setup.seed, port).word(), port);
    program.set(Register::accept_seed, accept_seed(setup.seed, port).word(), port);
  }
}

void set_marking(Program& program, const SwitchSetup& setup, int port) {
  for (int lane = 0; lane < setup.spec.lanes.data; ++lane) {
    const Marking marking = setup.spec.queues[lane].marking.at(setup.rate_of(port));
    program.set(Register::mark_from, marking.from, lane, 1 + port);
    program.set(Register::mark_to, marking.to, lane, 1 + port);
    program.set(Register::mark_span, marking.span(), lane, 1 + port);
  }
  program.set(Register::mark_seed, setup.mark_seed(port).word(), port);
}

void set_recovery(Program& program, const NicSpec& spec) {
  program.set(Register::acknowledged, spec.acknowledged());
  program.set(Register::recovery, Recoveries::get(spec.recovery).code);
  program.set(Register::reach, reach_of(spec));
  program.set(Register::tolerance, spec.tolerance);
  program.set(Register::reorder_wait, spec.reorder_wait);
  program.set(Register::dcp_shift, std::countr_zero(spec.reach / kDcpCounters));
  program.set(Register::timeout, spec.timeout_cycles());
  program.set(Register::retries, spec.retries);
}

/// The crossbar's writes. The switch keeps what they say of a link's far end from the crossbar.
std::vector<Write> multicast_writes(const SwitchSetup& setup) {
  SwitchSetup inner = setup.behind_replicators();
  std::ranges::copy(setup.peers, inner.peers.begin());
  Program program{register_writes(inner)};
  program.set(Register::copy_limit, setup.copy_limit());
  program.set(Register::copy_speed, setup.fastest_port.mbps());
  for (const auto& [address, ports] : setup.groups.copies)
    program.set(Register::group, Route{ports}.mask(), address);
  return program.writes;
}

}  // namespace

Write change_write(const RouteLayout& layout, const RouteChange& change) {
  const int entry = layout.entry_of(change.destination);
  return change.path ? path_write(entry, *change.path) : route_write(entry, change.route);
}

std::vector<Write> peer_writes(int port, const BufferSpec& peer) {
  Program program;
  program.set(Register::peer_cell, cell_size(peer.cell_bytes), port);
  program.set(Register::peer_reserve, peer.reserve, port);
  program.set(Register::peer_own, peer.own, port);
  program.set(Register::peer_shared, peer.shared, port);
  program.set(Register::peer_control_limit, peer.control - peer.control_packet, port);
  program.set(Register::peer_control_packet, peer.control_packet, port);
  program.set(Register::peer_flow_control, peer.flow_control, port);
  return program.writes;
}

std::vector<Write> register_writes(const SwitchSetup& setup) {
  if (setup.groups.replicators > 0) return multicast_writes(setup);
  const SwitchSpec& spec = setup.spec;
  if (const std::optional<RtlLack> lack = lack_of_rtl(spec, spec.ports))
    throw std::invalid_argument("there is no RTL for " + lack->what);
  Program program;
  program.set_common(setup, spec.lanes);
  spec.shares_memory() ? set_shared_memory(program, setup) : set_crossbar(program, setup);
  program.set(Register::cut_through, spec.cut_through);
  program.set(Register::header_beats, spec.header_beats());
  set_balancing(program, setup);
  program.set(Register::hop_limit, spec.hop_limit);
  program.set(Register::salt, setup.salt());
  set_tables(program, setup);
  set_buffering(program, spec);
  if (spec.is_router) set_router(program, setup);
  for (int port = 0; port < spec.ports; ++port) {
    set_marking(program, setup, port);
    program.set(Register::loss_seed, setup.loss_seed(port).word(), port);
  }
  return program.writes;
}

std::vector<Write> register_writes(const NicSetup& setup) {
  const NicSpec& spec = setup.spec;
  Program program;
  program.set_common(setup, spec.lanes());
  for (int address = 0; address < setup.routes.destinations(); ++address)
    program.writes.push_back(route_write(address, setup.routes.to(address)));
  program.set(Register::address, spec.address);
  program.set(Register::connections, spec.connections);
  program.set(
      Register::context_cache,
      std::min(spec.context_cache, static_cast<int>(std::bit_ceil<unsigned>(spec.connections))));
  program.set(Register::context_miss, spec.context_miss_cycles());
  program.set(Register::payload, spec.payload);
  program.set(Register::overhead, spec.overhead);
  program.set(Register::window, spec.first_window());
  program.set(Register::ack_every, spec.ack_every);
  const std::optional<SprayCode> spray = Sprayers::get(spec.spray).code;
  if (!spray) throw std::invalid_argument("spray " + spec.spray + " has no RTL");
  program.set(Register::spray, *spray);
  program.set(Register::entropies, spec.entropies);
  program.set(Register::spray_seed, setup.spray_seed().word());
  set_recovery(program, spec);
  constexpr std::uint32_t kIsOn = 1U << kSequenceBits;
  program.set(Register::allowance, spec.dma ? kIsOn | kFirstDmaAllowance : 0);
  const std::optional<std::uint32_t> ungranted = ungranted_packets(spec);
  program.set(Register::ungranted, ungranted ? kIsOn | *ungranted : 0);
  program.set(Register::events, firmware_events(spec).bits());
  for (int connection = 0; connection < setup.contexts.sending.size(); ++connection)
    program.set(Register::context, setup.contexts.sending.of(connection), connection);
  for (int connection = 0; connection < spec.connections; ++connection) {
    program.set(Register::clear_receive, 0, connection);
  }
  return program.writes;
}

}  // namespace weft
