// The shared-memory switch. Its closed forms are vectors of the `theory` suite.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fabric/device_cores.hpp"
#include "support/at_each_fidelity.hpp"
#include "system/rng.hpp"
#include "weft/policy/banks.hpp"

namespace weft::test {
namespace {

const std::string kIncastOfFour =
    "topology: {kind: star, hosts: 5}\ntraffic: {pattern: incast, flow_size: 400kB}\n";

TEST(Architecture, TheEthernetStacksShareAMemoryUnlessACrossbarsKeyIsSet) {
  const auto is_shared = [](const Settings& settings) {
    return plan_of(kIncastOfFour, settings).switch_spec().shares_memory();
  };
  for (const std::string preset : {"preset=roce", "preset=uec", "preset=ant"}) {
    EXPECT_TRUE(is_shared({preset}));
    for (const char* key : {"buffer=1MiB", "speedup=2", "queueing=voq", "allocator=pim",
                            "iterations=2", "flit=64B", "flits_per_cycle=2", "shared_buffer=none",
                            "architecture=crossbar", "flow_control=credit"})
      EXPECT_FALSE(is_shared({preset, std::string("switch.") + key})) << preset << ' ' << key;
  }
  EXPECT_FALSE(is_shared({"switch.flow_control=pfc"}));
  EXPECT_TRUE(is_shared({"switch.cell=192B"}));
  EXPECT_TRUE(is_shared({"switch.shared_buffer=1MB", "switch.buffer=1MiB"}));
}

TEST(Architecture, AKeyOfTheOtherKindIsWarnedOf) {
  EXPECT_THAT(plan_of(kIncastOfFour, {"switch={shared_buffer: 1MB, speedup: 3}"}).warnings,
              testing::Contains(testing::HasSubstr("switch.speedup has no effect")));
  EXPECT_THAT(plan_of(kIncastOfFour, {"switch={buffer: 1MB, cell: 128B}"}).warnings,
              testing::Contains(testing::HasSubstr("switch.cell has no effect")));
  EXPECT_THAT([] { plan_of(kIncastOfFour, {"switch.banks=14"}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("15 to 4096")));
}

TEST(Architecture, ALimitThatHoldsBackTheLinksIsWarnedOf) {
  const auto warnings = [](const char* settings) {
    return plan_of(kIncastOfFour, {settings}).warnings;
  };
  // A link carries 2.99 million packets a second, and 130 kB of cells in 10 us.
  EXPECT_THAT(warnings("switch.packet_rate=15Mpps"), testing::IsEmpty());
  EXPECT_THAT(warnings("switch.packet_rate=14Mpps"),
              testing::Contains(testing::HasSubstr("limits that link's rate")));
  EXPECT_THAT(warnings("switch={shared_buffer: 800kB, latency: 10us}"), testing::IsEmpty());
  EXPECT_THAT(warnings("switch={shared_buffer: 770kB, latency: 10us}"),
              testing::Contains(testing::HasSubstr("limits their rate")));
}

TEST(SharedMemoryDefaults, CoverALongLatency) {
  const Result result =
      run("{preset: roce, topology: {kind: star, hosts: 5}, switch: {latency: 50us}, "
          "traffic: {pattern: permutation, flow_size: 2MB}}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result.incidents("pause"), 0);
}

TEST(SharedMemoryDefaults, TheTimeOutAllowsForThePacketRate) {
  const Result result = run(kIncastOfFour, {"preset=uec", "switch.packet_rate=1Mpps"});
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result.incidents("resend", "timeout"), 0);
}

class SharedMemory : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, SharedMemory, each_fidelity(), fidelity_name);

TEST_P(SharedMemory, CutsThroughOnceTheFirstCellHasCome) {
  const std::string yaml =
      "topology: {kind: star, hosts: 5}\nswitch: {shared_buffer: 1MB}\n" + one_flow("4096B");
  // A cell takes 20.48 ns, and the packet 334.24. The clocked levels wait for an edge.
  EXPECT_NEAR(run(yaml)["latency_ns.max"], 1000 + 20.48 + 100 + 334.24 + 0.5, 0.501);
  EXPECT_NEAR(run(yaml, {"switch.latency=0ns"})["latency_ns.max"], 1000 + 20.48 + 19 + 334.24 + 0.5,
              0.501);
  EXPECT_NEAR(run(yaml, {"switch.forwarding=store-and-forward"})["latency_ns.max"],
              1000 + 100 + 2 * 334.24 + 0.5, 0.501);
}

TEST_P(SharedMemory, ACongestedOutputDoesNotWaitForPacketsThatOthersCutThrough) {
  const Result result = run(R"(
topology: {kind: star, hosts: 5}
switch: {shared_buffer: 4MB}
traffic:
  flows:
    - {from: H1, to: H0, size: 400KiB}
    - {from: H2, to: H0, size: 400KiB}
    - {from: H0, to: H1, size: 800KiB}
    - {from: H3, to: H4, size: 800KiB}
    - {from: H4, to: H3, size: 800KiB}
)");
  // H0's link carries 200 packets with no gap, as H4's does.
  EXPECT_NEAR(std::max(result["flows.0.finish_ns"], result["flows.1.finish_ns"]),
              result["flows.3.finish_ns"], 20);
}

TEST_P(SharedMemory, AnUrgentPacketWaitsForLittleMoreThanTheOneOnTheWire) {
  constexpr int kUrgent = 20;
  std::string yaml =
      "topology: {kind: star, hosts: 5}\n"
      "switch: {shared_buffer: 4MB, virtual_lanes: 2, scheduling: strict}\ntraffic:\n  flows:\n";
  const auto start_of = [](int flow) { return flow * 2000; };
  for (int flow = 0; flow < kUrgent; ++flow)
    yaml +=
        fmt::format("    - {{from: H3, to: H0, size: 1B, lane: 0, start: {}ns}}\n", start_of(flow));
  for (const char* host : {"H1", "H2"})
    yaml += fmt::format("    - {{from: {}, to: H0, size: 300kB, lane: 1, start: 1us}}\n", host);
  const Result result = run(yaml);
  const auto time_of = [&](int flow) {
    return result[fmt::format("flows.{}.finish_ns", flow)] - start_of(flow);
  };
  // The first finds the link idle. Two turns at a bank are 38 ns, which is 2 cells of the link, and
  // the pipeline has 4. One more is on the wire.
  for (int flow = 1; flow < kUrgent; ++flow)
    EXPECT_LE(time_of(flow) - time_of(0), 334.24 + 7 * 20.48) << flow;
}

TEST_P(SharedMemory, AReserveAdmitsALaneThatFindsThePoolEmpty) {
  const std::string yaml = R"(
topology: {kind: star, hosts: 5}
switch: {flow_control: drop, shared_buffer: 200kB, alpha: none}
traffic:
  flows:
    - {from: H1, to: H0, size: 500kB}
    - {from: H2, to: H0, size: 500kB}
    - {from: H3, to: H4, size: 100kB, start: 25us}
)";
  EXPECT_LT(run(yaml)["flows.2.delivered_bytes"], 100'000);
  EXPECT_EQ(run(yaml, {"switch.lane_reserve=9kB"})["flows.2.delivered_bytes"], 100'000);
}

TEST_P(SharedMemory, AnInputWithNoDescriptorLeftIsPausedAndLosesNothing) {
  const Result result = run(kIncastOfFour + "switch: {shared_buffer: 4MB, descriptors: 5}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result.incidents("pause"), 0);
  // Five packets each, and those of a round trip and the response, which is 3.02 us.
  EXPECT_LT(result["switches.0.peak_buffer_bytes"], 4 * (5 + 3020 / 334.24 + 2) * 17 * 256);
}

TEST_P(SharedMemory, AControlBufferHoldsAnAcknowledgementHoweverLargeTheCell) {
  const Result result =
      run("preset: roce\ntopology: {kind: star, hosts: 5}\nswitch: {control_buffer: 100B}\n" +
          one_flow("4096B"));
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result.incidents("drop"), 0);
}

TEST(SharedMemoryBanks, APacketOfOneCellTakesThreeCyclesOnAnyLink) {
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result =
        run("{topology: {kind: star, hosts: 2}, link: {rate: 3200Gbps}, "
            "switch: {flow_control: drop, cell: 512B, banks: 2000, clock: 1GHz}, "
            "traffic: {pattern: uniform, load: 0.16, size: 64B}, measure: {from: 3us, to: 8us}}",
            {fidelity});
    // It takes the link 0.16 ns.
    EXPECT_NEAR(result["load.accepted"], 0.16 / 3, 0.001) << fidelity;
  }
}

TEST(SharedMemoryBanks, MoreOfThemCarryMoreOfTheSmallPackets) {
  const auto accepted = [](int banks, const char* fidelity) {
    return run(
        "{topology: {kind: star, hosts: 8}, link: {rate: 800Gbps}, switch: {flow_control: drop, "
        "clock: 1GHz}, "
        "traffic: {pattern: uniform, load: 1, size: 257B}, measure: {from: 3us, to: 8us}}",
        {fmt::format("switch.banks={}", banks), fidelity})["load.accepted"];
  };
  // Without waits, a packet takes 4 cycles, and 2.57 ns of the link.
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    EXPECT_NEAR(accepted(2000, fidelity), 2.57 / 4, 0.005);
    EXPECT_LT(accepted(24, fidelity), 0.95 * 2.57 / 4);
  }
  EXPECT_NEAR(accepted(24, "fidelity=tlm"), accepted(24, "fidelity=cycle"), 0.01);
}

// Some inputs fill the memory, in step or in turn, while the others' packets leave at once.
TEST(SharedMemoryBanks, FillSoEvenlyThatAFullMemoryRefusesAlmostNothing) {
  Rng rng(Seed(1));
  for (int round = 0; round < 80; ++round) {
    const SwitchSpec spec{.ports = 2 + rng.below(40),
                          .flit_bytes = 256,
                          .flow_control = round % 2 == 0 ? FlowControl::drop : FlowControl::pfc,
                          .shared_bytes = 30'000'000};
    const int congested = 1 + rng.below(spec.ports);
    const int stagger = rng.below(2);
    const int cells = spec.largest_beats();
    Banks banks(spec.ports, SharedLayout(spec));
    Ring<int> queue;
    int refused = 0;
    constexpr int kPackets = 30'000;
    for (int packet = 0; packet < kPackets; ++packet) {
      const int input = packet % spec.ports;
      const Cycle now = packet / spec.ports * 64 + stagger * input;
      if (!banks.start_writing(input, now)) {
        ++refused;
      } else if (input < congested) {
        banks.fill(banks.bank_of(input), cells, now);
        queue.push(banks.bank_of(input));
      }
      if (std::int64_t{queue.size()} * cells * 256 < spec.shared_bytes) continue;
      banks.empty(queue.front(), cells, now);
      queue.pop();
    }
    EXPECT_LE(refused, spec.is_lossy() ? kPackets / 1000 : 0)
        << spec.ports << " ports, " << congested << " congested";
  }
}

TEST(PacketSram, IsAtMostAQuarterMoreThanTheConfiguredBytes) {
  for (const std::string preset :
       {"infiniband", "roce", "uec", "ant", "[leaf-51t, roce]", "[leaf-51t, uec]", "credit-8t"}) {
    for (const char* architecture : {"switch.architecture=auto", "switch.architecture=crossbar"}) {
      const std::string yaml = fmt::format(
          "{{preset: {}, topology: {{hosts: 16, kind: star}}, link: {{rate: 800Gbps}}, traffic: "
          "{{pattern: permutation, flow_size: 1B}}}}",
          preset);
      const Plan plan = plan_of(yaml, {architecture});
      auto sizes = design_of(plan, {plan.topology.hosts(), kMainNetwork}, Fit::exact).parameters;
      const std::int64_t words = plan.switch_spec().shares_memory()
                                     ? sizes["Banks"] * sizes["BankCells"]
                                     : sizes["Ports"] * sizes["BufferBeats"];
      const double configured = run(yaml, {architecture})["switches.0.sram_bytes"];
      EXPECT_THAT(static_cast<double>(words * plan.switch_spec().beat_bytes()) / configured,
                  testing::AllOf(testing::Ge(1), testing::Le(1.25)))
          << preset << ' ' << architecture;
    }
  }
}

}  // namespace
}  // namespace weft::test
