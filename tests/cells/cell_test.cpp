// Each policy's RTL cell, alone, against the C++ class of the same name.

#include "cells/cell.hpp"

#include "pins/driver.hpp"
#include "weft/base/delay_line.hpp"
#include "weft/policy/allocator.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/ecn_marker.hpp"
#include "weft/policy/input_turns.hpp"
#include "weft/policy/lane_arbiter.hpp"
#include "weft/policy/route_selector.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/policy/ugal.hpp"
#include "weft/transport/pacer.hpp"
#include "weft/transport/send_queue.hpp"

namespace weft {
namespace {

class AllocatorCell : public RtlCell {
 protected:
  void check_allocator(const std::string& name, int iterations);
};

void AllocatorCell::check_allocator(const std::string& name, int iterations) {
  constexpr int kPorts = 7;
  load({"weft_" + name, {{"Ports", kPorts}, {"Iterations", 3}}});
  for (std::uint16_t port = 0; port < kPorts && rtl_->has_pin("write_i"); ++port) {
    configure({true, Register::grant_seed, port, grant_seed(Seed(), port).word()});
    configure({true, Register::accept_seed, port, accept_seed(Seed(), port).word()});
  }
  set("iterations_i", iterations);
  const auto model = Allocators::get(name).make<SmallPortSet>(kPorts, iterations, Seed());
  for (int round = 0; round < kRounds; ++round) {
    Requests<SmallPortSet> requests(kPorts);
    for (int bit = 0; bit < kPorts * kPorts; ++bit) {
      const bool asks = rng_.chance(round % 10 / 10.0);
      rtl_->pin("requests_i").set(bit, 1, asks ? 1 : 0);
      requests.inputs[bit / kPorts].set(bit % kPorts, asks);
      if (asks) requests.outputs.add(bit / kPorts);
    }
    std::vector<Pairing> pairs;
    model->allocate(requests, pairs);
    std::uint64_t matched = 0;
    std::uint64_t outputs = 0;
    for (const Pairing pair : pairs) {
      matched |= 1U << pair.input;
      outputs |= static_cast<std::uint64_t>(pair.output) << (6 * pair.input);
    }
    ASSERT_EQ(get("matched_o"), matched);
    ASSERT_EQ(get("outputs_o"), outputs);
    rtl_->tick();
  }
}

TEST_F(AllocatorCell, EachMatchesAsItsModelDoes) {
  for (const std::string& name : Allocators::names()) {
    for (const int iterations : {1, 2, 3}) check_allocator(name, iterations);
  }
}

TEST_F(RtlCell, CreditCounter) {
  const BufferSpec peer{.lanes = {3, true},
                        .cell_bytes = 60,
                        .reserve = 17,
                        .shared = 40,
                        .control = 5,
                        .control_packet = 2,
                        .own = 9};
  load({"weft_credit_counter", {{"Lanes", 4}}});
  for (const Write& write : peer_writes(0, peer)) configure(write);
  set("control_lanes_i", peer.lanes.control());
  rtl_->tick();
  rtl_->tick();
  rtl_->tick();
  CreditCounter model(peer);
  CreditReturner returner;
  struct Packet {
    int lane;
    int length;
  };
  DelayLine<Packet> promised;
  DelayLine<Packet> charged;
  DelayLine<Credit> credits;
  std::array<std::uint32_t, 4> held{};
  for (int now = 0; now < kRounds; ++now) {
    charged.drain(now, [&](const Packet& packet) {
      model.settle(packet.lane, packet.length);
      held[packet.lane] += peer.cells_of(packet.length);
    });
    credits.drain(now, [&](const Credit& credit) { model.update(credit); });
    ASSERT_EQ(get("open_o"), model.open_lanes()) << now;

    const auto freed_lane = below<std::uint8_t>(4);
    const std::uint32_t cells = rng_.chance(0.3) ? below(held[freed_lane] + 1) : 0;
    held[freed_lane] -= cells;
    const Credit credit = returner.free(freed_lane, cells);
    credits.push(now + kCreditToOpen, credit);
    set("credit_i", credit);

    const int lane = below(4);
    const bool promises = ((model.open_lanes() >> lane) & 1U) != 0;
    set("promise_i", promises ? 1 + lane / 3 : 0);
    if (promises) {
      model.promise(lane);
      promised.push(now + kGrantToCharge, {lane, 32 + below(lane == 3 ? 89 : 989)});
    }
    set("charge_i", promised.next() == now);
    promised.drain(now, [&](const Packet& packet) {
      set("lane_i", packet.lane);
      set("length_i", packet.length);
      charged.push(now + kChargeToOpen, packet);
    });
    rtl_->tick();
  }
}

TEST_F(RtlCell, EcnMarker) {
  const Marking marking{1000, 9000, 0.4};
  load({"weft_ecn_marker", {}});
  configure({true, Register::mark_seed, 0, Seed().word()});
  rtl_->pin("marking_i").set(64, 32, marking.from);
  rtl_->pin("marking_i").set(32, 32, marking.to);
  rtl_->pin("marking_i").set(0, 32, marking.span());
  EcnMarker model{Seed()};
  for (int round = 0; round < kRounds; ++round) {
    const std::uint32_t waiting = 999 + 500 * below(18U) + below(3U);
    const bool draws = rng_.chance(0.8);
    set("draw_i", draws);
    rtl_->tick();
    if (!draws) continue;
    set("waiting_i", waiting);
    ASSERT_EQ(get("mark_o") != 0, model.marks(marking, waiting));
  }
}

TEST_F(RtlCell, RouteSelector) {
  constexpr int kPorts = 64;
  load({"weft_flow_hash", {}});
  const std::unique_ptr<RtlModel> hash = std::move(rtl_);
  load({"weft_route_selector", {{"Ports", kPorts}}});
  set("enable_i", true);
  for (int round = 0; round < kRounds; ++round) {
    Route route{.by_input = rng_.chance(0.2)};
    std::array<std::uint32_t, kPorts> loads{};
    for (int port = 0; port < kPorts; ++port) {
      if (rng_.chance(0.3) || port == round % kPorts) route.ports.push_back(port);
      loads[port] = below(6U);
    }
    for (int pair = 0; pair < kPorts * kPorts; ++pair)
      rtl_->pin("lighter_i").set(pair, 1, loads[pair % kPorts] < loads[pair / kPorts] ? 1 : 0);
    const Header header{.destination = below<std::uint16_t>(65535),
                        .source = below<std::uint16_t>(65535),
                        .entropy = below<std::uint16_t>(65535),
                        .serial = below(1U << 24)};
    const bool adaptive = rng_.chance(0.5);
    const std::uint32_t salt = below(1U << 30);
    const int input = below(kPorts);
    hash->pin("salt_i").write(salt);
    hash->pin("by_packet_i").write(adaptive);
    hash->pin("header_i").write(header);
    for (int cycle = 0; cycle < 4; ++cycle) hash->tick();
    set("hash_i", hash->pin("hash_o").read<std::uint32_t>());
    set("adaptive_i", adaptive);
    set("input_i", input);
    set("allowed_i", route.mask());
    set("by_input_i", route.by_input);
    rtl_->tick();
    rtl_->tick();
    ASSERT_EQ(get("output_o"),
              RouteSelector({.balancing = adaptive ? "adaptive" : "ecmp"}, salt)
                  .select(route, header, input, 0, [&](int port) { return loads[port]; }));
  }
}

TEST_F(RtlCell, Ugal) {
  constexpr int kPorts = 5;
  load({"weft_ugal", {{"Ports", kPorts}}});
  set("enable_i", true);
  for (int round = 0; round < kRounds; ++round) {
    // Small numbers often tie, and large ones must not overflow.
    const int shift = rng_.chance(0.5) ? 0 : 29;
    std::array<std::uint32_t, kPorts> loads{};
    for (int port = 0; port < kPorts; ++port)
      rtl_->pin("loads_i").set(32 * port, 32, loads[port] = below(8U) << shift);
    const std::uint32_t bias = below(8U) << shift;
    const unsigned down = rng_.chance(0.7) ? 0 : below(1U << kPorts);
    const Detour detour{.port = below(kPorts),
                        .minimal_port = below(kPorts),
                        .weight = rng_.chance(0.5) ? 8 * below(5) : below(256)};
    set("bias_i", bias);
    set("down_i", down);
    set("detour_i", SourceRoute(detour).bits());
    rtl_->tick();
    rtl_->tick();
    const bool takes = takes_detour(
        detour, bias, [&](int port) { return (down >> port & 1U) != 0; },
        [&](int port) { return loads[port]; });
    ASSERT_EQ(get<bool>("is_taken_o"), takes);
    ASSERT_EQ(get("output_o"), takes ? detour.port : detour.minimal_port);
  }
}

TEST_F(RtlCell, PathMemory) {
  load({"weft_path_memory", {}});
  PathMemory model;
  for (int round = 0; round < kRounds; ++round) {
    const int step = below(50);
    const auto entropy = below<std::uint16_t>(65535);
    set("time_out_i", step == 0);
    set("cache_i", step % 2 == 1);
    set("reuse_i", step != 0 && step % 2 == 0);
    set("entropy_i", entropy);
    set("fresh_i", entropy);
    model.heard = rng_.chance(0.7);
    rtl_->pin("paths_i").set(0, 1, model.heard ? 1 : 0);
    const std::uint64_t reused = get("entropy_o");
    if (step == 0) {
      model.time_out();
    } else if (step % 2 == 1) {
      model.cache(entropy);
    } else {
      ASSERT_EQ(reused, model.reuse(entropy));
    }
    std::ranges::copy(rtl_->pin("paths_o").bytes(), rtl_->pin("paths_i").bytes().begin());
  }
}

TEST_F(RtlCell, AntSprayer) {
  load({"weft_ant_sprayer", {}});
  const Sprayer& model = Sprayers::get("ant");
  constexpr int kMeanTripBit = 28;
  PathMemory paths;
  for (int round = 0; round < kRounds; ++round) {
    const bool marked = rng_.chance(0.5);
    const std::uint32_t trip = (round < kRounds / 2 ? 1 : 50'000) * (100 + below(200U));
    set("marked_i", marked);
    const auto entropy = static_cast<std::uint16_t>(1 + below(1000));
    set("draw_i", entropy % kAntProbeGap);
    set("trip_i", trip);
    rtl_->pin("paths_i").set(kMeanTripBit, kStampBits, paths.mean_trip);
    rtl_->pin("paths_i").set(kMeanTripBit + kStampBits, 6, paths.since_probe);
    model.learn(paths, {.entropy = entropy, .trip = trip, .marked = marked});
    ASSERT_EQ(get("mean_trip_o"), paths.mean_trip);
    ASSERT_EQ(get("since_probe_o"), paths.since_probe);
    ASSERT_EQ(get("caches_o") != 0, model.choose(paths, {}) == entropy);
  }
}

TEST_F(RtlCell, PathBitmap) {
  load({"weft_path_bitmap", {}});
  for (const int entropies : {1, 5, 64, 100, 65536}) {
    PathBitmap model;
    std::ranges::fill(rtl_->pin("bitmap_i").bytes(), std::byte{});
    set("last_i", std::min<int>(entropies, kBitmapPaths) - 1);
    for (int round = 0; round < kRounds; ++round) {
      const bool takes = rng_.chance(round % 1000 < 300 ? 0.3 : 0.95);
      const int path = below(std::min<int>(entropies, kBitmapPaths));
      const int turns = below(kTrimPenalty + 1);
      set("take_i", takes);
      set("path_i", path);
      set("penalty_i", turns);
      const std::uint64_t taken = get("path_o");
      if (takes) {
        ASSERT_EQ(taken, model.take(entropies));
      } else {
        model.penalise(path, turns);
      }
      std::ranges::copy(rtl_->pin("bitmap_o").bytes(), rtl_->pin("bitmap_i").bytes().begin());
    }
  }
}

TEST_F(RtlCell, InputTurns) {
  constexpr int kPorts = 5;
  const auto set_of = [](std::uint64_t bits) {
    SmallPortSet ports;
    for_each_bit(bits, [&](int port) { ports.add(port); });
    return ports;
  };
  for (const int grace : {0, 3, 32}) {
    load({"weft_input_turns", {{"Ports", kPorts}}});
    set("grace_i", grace);
    rtl_->tick();
    InputTurns<SmallPortSet> model(grace);
    int overdue = 0;
    for (int round = 0; round < kRounds; ++round) {
      const unsigned waiting = below(1U << kPorts) | 1U;
      const unsigned free = below(1U << kPorts) & (round % 50 < 40 ? ~1U : ~0U);
      set("waiting_i", waiting);
      set("free_i", free);
      set("grant_i", false);
      const std::uint64_t heeded = get("allowed_o") & waiting & free;
      const bool keeps_to_turns = model.keeps_to_turns(set_of(waiting), set_of(free));
      ASSERT_EQ(set_of(heeded),
                set_of(waiting & free) - (keeps_to_turns ? model.spent() : SmallPortSet()));
      ASSERT_EQ(get("heeds_o") != 0, heeded != 0);
      ASSERT_EQ(get("overdue_o") != 0, model.overdue());
      overdue += model.overdue() ? 1 : 0;
      rtl_->tick();
      rtl_->tick();

      const int input = heeded != 0 && rng_.chance(0.8) ? first_from(heeded, below(kPorts)) : -1;
      set("grant_i", true);
      set("served_i", input < 0 ? 0 : 1 << input);
      model.pass_over(set_of(waiting), set_of(free));
      if (input >= 0) model.serve(set_of(waiting), input, keeps_to_turns);
      rtl_->tick();
    }
    EXPECT_GT(overdue, 0);
  }
}

TEST_F(RtlCell, LaneArbiter) {
  constexpr int kLanes = 5;
  const LaneCosts costs{0xffff, 900, 900, 0, 31};
  load({"weft_lane_arbiter", {{"Lanes", kLanes}}});
  for (int lane = 0; lane < kLanes; ++lane) rtl_->pin("costs_i").set(16 * lane, 16, costs[lane]);
  LaneArbiter model(costs, kLanes, kChargeToRank);
  for (int now = 0; now < kRounds; ++now) {
    const bool charges = rng_.chance(0.8);
    const LaneArbiter::Charge charge{below(kLanes), below(65536U), below(1U << kLanes)};
    const LaneSet candidates = below(1U << kLanes);
    set("charge_i", charges);
    set("lane_i", charge.lane);
    set("length_i", charge.length);
    set("rivals_i", charge.rivals);
    set("candidates_i", candidates);
    if (charges) model.charge(charge, now);
    ASSERT_EQ(get("chosen_o"), model.choose(candidates, now));
    rtl_->tick();
  }
}

TEST_F(RtlCell, Pacer) {
  constexpr int kSlots = 8;
  load({"weft_pacer", {{"Slots", kSlots}}});
  Pacer model;
  int held = 0;
  for (std::uint16_t now = 0; now < kRounds; ++now) {
    set("now_i", timer_at(now));
    const bool due = model.next() <= now;
    ASSERT_EQ(get("due_o") != 0, due);
    if (due) {
      ASSERT_EQ(get("connection_o"), model.take());
      --held;
    }
    const bool push = held < kSlots && rng_.chance(0.6);
    const Cycle until = now + kPacerCycles - 1 + below(20);
    set("pop_i", due);
    set("push_i", push);
    set("connection_i", now);
    set("until_i", timer_at(until));
    if (push) model.hold(now, until);
    held += push ? 1 : 0;
    rtl_->tick();
  }
}

TEST_F(RtlCell, SendQueue) {
  constexpr int kPorts = 3;
  load({"weft_send_queue", {{"Ports", kPorts}, {"Lanes", 2}, {"Connections", 64}}});
  SendQueue model(kPorts, 2);
  int queued = 0;
  int passes = 0;
  set("pop_i", true);
  for (std::uint16_t round = 0; round < kRounds; ++round) {
    const unsigned open = below(64U) & below(64U);  // [lane][port]
    set("open_ports_i", open);
    const unsigned down = below(8U) & below(8U);
    set("down_i", down);
    const auto turn = model.pop(
        [&](int port) { return ((open >> port) & 1U) | ((open >> (kPorts + port)) & 1U) << 1; },
        down, round);
    ASSERT_EQ(get("valid_o") != 0, turn.has_value());
    if (turn) {
      ASSERT_EQ(get("connection_o"), turn->connection);
      ASSERT_EQ(get("port_o"), turn->port);
      ASSERT_EQ(get("passes_o") != 0, turn->passes);
      passes += turn->passes ? 1 : 0;
      --queued;
    }
    const bool push = queued < 60 && rng_.chance(0.7);
    const int lane = below(2);
    const unsigned ports = 1 + below(7U);
    set("push_i", push);
    const auto connection = static_cast<std::uint16_t>(round % 11);
    set("connection_i", connection);
    set("lane_i", lane);
    set("ports_i", ports);
    if (push) model.push(connection, lane, ports);
    queued += push ? 1 : 0;
    rtl_->tick();
  }
  EXPECT_GT(passes, 0);
}

}  // namespace
}  // namespace weft
