#include "constrained_random/switch_setup.hpp"

#include "constrained_random/device_run.hpp"
#include "constrained_random/far_end.hpp"
#include "weft/spec/shared_layout.hpp"

namespace weft::test {
namespace {

void draw_admission(SwitchSpec& spec, TestRng& rng) {
  const auto buffer = static_cast<std::uint32_t>(spec.buffer_bytes);
  const auto threshold = [&]() -> std::uint32_t {
    return rng.chance(0.3) ? rng.below(spec.buffer_bytes) : rng.mostly(0U, 3 * buffer, kNoLimit);
  };
  for (int lane = 0; lane < spec.lanes.data; ++lane) {
    const std::uint32_t from = rng.chance(0.5) ? rng.wide(0U, buffer) : threshold();
    spec.queues[lane] = {{from, std::max(from, threshold()), 1.0 / rng.mostly(1, 4, 1000)},
                         rng.chance(0.5) ? kNoLimit : threshold()};
  }
  if (spec.uses_credit()) return;
  spec.control_bytes = rng.wide(0U, 32768U);
  spec.alpha = rng.chance(0.4) ? 0 : rng.mostly(1, 2048, 65535) / 256.0;
  spec.injected_loss = rng.chance(0.6) ? 0 : rng.wide(1U, kNoLimit) * 0x1p-32;
  spec.pfc.xoff = threshold();
  spec.pfc.xon =
      rng.chance(0.5) ? rng.wide(0U, spec.pfc.xoff) : spec.pfc.xoff - rng.wide(0U, spec.pfc.xoff);
  spec.pfc.headroom = rng.wide(0U, 32768U);
}

/// A threshold of 32 bits shows its low ones only to a draw that lands on it, or just above.
double loss_at_a_draw(const SwitchSetup& setup, TestRng& rng) {
  Random random(setup.loss_seed(rng.below(setup.spec.ports)));
  std::uint32_t least = kNoLimit;
  for (int draws = rng.between(1, 20); draws > 0; --draws) least = std::min(least, random.draw());
  return (least - rng.below(2)) * 0x1p-32;
}

SwitchSpec draw_spec(bool is_router, bool is_siege, TestRng& rng) {
  SwitchSpec spec = is_router ? router_spec() : SwitchSpec();
  spec.ports = rng.pick({4, 4, 4, 4, 4, 4, 3, 2});
  spec.lanes = {rng.pick({1, 2, 3, 4, 4}), rng.chance(0.6),
                is_router ? rng.pick({1, 1, 1, 2, 2, 4, 4}) : 1};
  if (spec.lanes.per_class == kLanesForDetours) {
    spec.lanes.data = kLanesForDetours;
    if (rng.chance(0.8)) spec.ugal_bias = rng.mostly(0U, 400U, kNoLimit);
  }
  spec.cell_flits = rng.wide(1, 200);
  spec.largest_packet = rng.chance(0.7) ? rng.between(32, 400) : rng.wide(32, kMaxPacketBytes);
  spec.ack_bytes = rng.mostly(32, 200, spec.largest_packet);
  spec.buffer_bytes = spec.least_buffer_bytes() + (is_siege          ? rng.between(50'000, 160'000)
                                                   : rng.chance(0.3) ? rng.below(160'000)
                                                                     : rng.wide(0, 160'000));
  spec.header_bytes = rng.mostly(1, 256, kMaxPacketBytes);
  spec.cut_through = rng.chance(0.7);
  spec.latency = spec.clock.time_of(kSwitchDepth + rng.mostly(0, 20, 1 << 30));
  spec.speedup = rng.pick({1.0, 1.1, 1.5, 2.0, 2.0, 4.0, 16.0});
  spec.queueing = rng.chance(0.3) ? Queueing::fifo : Queueing::voq;
  spec.allocator = rng.pick({"islip", "pim"});
  spec.iterations = rng.between(1, 2);
  spec.balancing =
      rng.pick({"ecmp", "ecmp", "adaptive", "adaptive", "per-packet", "flowlet", "flowlet"});
  spec.sampling = {spec.clock.time_of(rng.mostly(16, 80, 1 << 20)),
                   rng.mostly(0, 3, LoadSampling::kMostExponent), rng.between(0, 16),
                   rng.pick({2, 8, 8, 100, LoadSampling::kMostBands})};
  spec.flowlets = {spec.clock.time_of(rng.mostly(4, 60, 1 << 29)), 1 << rng.between(0, 4)};
  spec.queue_state_delay = spec.clock.time_of(rng.pick({0, 0, 1, 2, rng.below(64)}));
  spec.hop_limit = rng.pick({0, 0, kMaxHopLimit, kMaxHopLimit, rng.wide(1, kMaxHopLimit)});
  spec.shares = rng.shares(spec.lanes.data);
  if (rng.chance(0.6))
    spec.control_weight =
        static_cast<double>(rng.mostly(1, 16, 70'000)) / rng.mostly(1, 16, 70'000);
  if (rng.chance(is_router ? 0.4 : 0.65))
    spec.flow_control = static_cast<FlowControl>(rng.between(1, 3));
  spec.retry_beats = spec.largest_beats() + rng.wide(0, 1024);
  draw_admission(spec, rng);
  return spec;
}

void draw_shared_memory(SwitchSpec& spec, const RtlDesign& built, TestRng& rng) {
  spec.flit_bytes = static_cast<int>(built.parameters.at("CellBytes"));
  spec.flow_control = static_cast<FlowControl>(rng.between(1, 3));
  spec.latency += spec.clock.time_of(kSharedDepth - kSwitchDepth);
  spec.shared_bytes = spec.buffer_bytes;
  spec.lane_reserve =
      rng.chance(0.5) ? 0
                      : rng.wide<std::int64_t>(0, spec.shared_bytes / spec.ports / spec.lanes.data);
  spec.banks =
      rng.between(kBanksPerPort * spec.ports, static_cast<int>(built.parameters.at("Banks")));
  spec.descriptors = rng.chance(0.7) ? 0 : rng.wide(1, 200);
  spec.packet_rate =
      rng.chance(0.6) ? 0 : 1e9 * spec.ports / (3 + rng.mostly(0, 4000, 1'000'000) / 1000.0);
  draw_admission(spec, rng);
  if (rng.chance(0.4)) spec.pfc.headroom_pool = rng.wide(0U, 32768U);
}

bool is_valid(const SwitchSpec& spec) try {
  spec.validate();
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

void draw_places(SwitchSetup& setup, TestRng& rng) {
  const int base = rng.below(65536);
  const int dimension = rng.below(32);
  const auto rank = [&] { return static_cast<std::uint16_t>(base ^ rng.wide(0, 65535)); };
  for (int port = 0; port < setup.spec.ports; ++port) {
    const bool is_parallel = port > 0 && rng.chance(0.3);
    setup.places.push_back(
        {rank(), rank(),
         is_parallel ? setup.places.back().neighbour : rng.wide<std::uint16_t>(0, 255),
         rng.chance(0.4), static_cast<std::uint8_t>(rng.chance(0.7) ? dimension : rng.below(32))});
  }
}

PathTable::Paths draw_paths(const SwitchSetup& setup, TestRng& rng) {
  PathSet paths{{}, std::vector<PathSet::Choice>(setup.spec.ports, {0, 19})};
  for (int count = 0; count < 19; ++count) paths.routes.push_back(draw_path(setup, rng, true));
  return std::make_shared<PathSet>(std::move(paths));
}

void draw_routes(SwitchPlan& plan, int segments, TestRng& rng) {
  SwitchSetup& setup = plan.setup;
  const auto route = [&] {
    Route drawn = rng.route(setup.spec.ports);
    drawn.by_input = rng.chance(0.2);
    if (rng.chance(0.03)) drawn.ports.clear();
    return drawn;
  };
  const int paged = rng.below(segments);
  for (int segment = 0; segment < segments; ++segment) {
    if (segment != paged) setup.routes.set_segment(segment, route());
    if (segment != paged && !setup.places.empty())
      setup.paths.set_segment(segment, draw_paths(setup, rng));
    for (int count = segment == paged ? 4 : 2; count > 0; --count) {
      const int address =
          plan.destinations.emplace_back(segment * kSegmentSize + rng.below(kSegmentSize));
      if (segment != paged) continue;
      plan.changeable.push_back(address);
      setup.routes.set(address, route());
      if (!setup.places.empty()) setup.paths.set(address, draw_paths(setup, rng));
    }
  }
}

void draw_groups(SwitchPlan& plan, int replicators, TestRng& rng) {
  SwitchSetup& setup = plan.setup;
  setup.groups.replicators = replicators;
  for (int count = rng.between(1, 8); count > 0; --count) {
    const int address =
        segment_of(plan.changeable.front()) * kSegmentSize + rng.below(kSegmentSize);
    if (std::ranges::count(plan.changeable, address) != 0) continue;
    plan.destinations.push_back(address);
    setup.groups.copies[address] = rng.route(setup.spec.ports).ports;
    setup.routes.set(address, {{setup.spec.ports + rng.below(replicators)}});
  }
}

/// Each queue that is built keeps a word of the buffer, whether or not the setup uses it.
bool fits(const RtlDesign& built, SwitchSetup setup) {
  SwitchSpec& spec = setup.spec;
  if (spec.shares_memory())
    spec.descriptors =
        SharedLayout(spec).data_descriptors +
        static_cast<int>(built.parameters.at("Ports") * built.parameters.at("Lanes"));
  spec.buffer_bytes += built.parameters.at("Ports") * built.parameters.at("Lanes") *
                       std::max(spec.beat_bytes(), spec.flit_bytes * spec.cell_flits);
  return covers(built, design_for(setup, Fit::exact));
}

}  // namespace

SourceRoute draw_path(const SwitchSetup& setup, TestRng& rng, bool is_fresh) {
  if (setup.spec.lanes.per_class == kLanesForDetours && rng.chance(0.6)) {
    const int addresses = std::max(setup.routes.destinations(), kSegmentSize);
    const SourceRoute detour(
        Detour{.waypoint = rng.chance(0.05) ? rng.below(kMaxRtlAddresses) : rng.below(addresses),
               .hops = rng.mostly(1, 3, Detour::kMostHops),
               .port = rng.below(setup.spec.ports),
               .minimal_port = rng.below(setup.spec.ports),
               .weight = rng.chance(0.2) ? 0 : rng.mostly(8, 40, Detour::kMostWeight)});
    return is_fresh ? detour : detour.as_sent();
  }
  SourceRoute path;
  const double density = rng.pick({0.2, 0.5, 0.9});
  for (int hop = 0; hop < kRoutedHops; ++hop) {
    if (rng.chance(density))
      path.pin(hop, rng.chance(0.01) ? rng.below(256) : rng.one_of(setup.places).neighbour);
  }
  for (int hops = is_fresh ? 0 : rng.below(kRoutedHops + 1); hops > 0; --hops)
    path = path.after_hop();
  return path;
}

SwitchPlan draw_switch(const RtlDesign& built, TestRng& rng) {
  const bool is_siege = rng.chance(0.15);
  for (;;) {
    SwitchPlan plan{.setup = {draw_spec(built.top == "weft_router", is_siege, rng)},
                    .is_siege = is_siege};
    SwitchSetup& setup = plan.setup;
    const SwitchSpec& spec = setup.spec;
    if (built.top == "weft_shared_switch") draw_shared_memory(setup.spec, built, rng);
    const bool multicasts = built.top == "weft_multicast_switch";
    if (multicasts) setup.spec.ports = static_cast<int>(built.parameters.at("Ports"));
    if (!is_valid(spec) || spec.lanes.count() > built.parameters.at("Lanes")) continue;
    setup.seed = rng.seed() / rng.bits(64);
    if (spec.injected_loss > 0 && rng.chance(0.8))
      setup.spec.injected_loss = loss_at_a_draw(setup, rng);
    setup.counters_from = rng.first_count();
    // From far above a beat a cycle, down to the slowest link.
    setup.fastest_port = Rate(1'000'000'000'000 / rng.mostly(1, 8, 1'000'000) + rng.bits(20));
    if (rng.chance(0.3)) setup.spec.queues[0].marking.rate = Rate::gbps(100);
    for (int port = 0; port < spec.ports; ++port) {
      setup.port_rates.push_back(Rate::gbps(rng.between(10, 400)));
      setup.peers.push_back(
          FarEnd::draw_buffer(rng, spec.lanes, spec.largest_packet, spec.ack_bytes));
      setup.retrying.set(port, spec.is_router && spec.uses_credit() &&
                                   setup.peers.back().uses_credit() && rng.chance(0.7));
    }
    if (spec.lanes.per_class > 1 || (spec.is_router && rng.chance(0.4))) draw_places(setup, rng);
    draw_routes(plan, static_cast<int>(built.parameters.at("Segments")), rng);
    if (multicasts) draw_groups(plan, static_cast<int>(built.parameters.at("Replicators")), rng);
    if (fits(built, setup)) return plan;
  }
}

}  // namespace weft::test
