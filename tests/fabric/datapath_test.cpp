// Clocks, widths, and the packet rates that follow from them.

#include "plan/datapath.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/runs.hpp"

namespace weft::test {
namespace {

std::string pair_at(int gbps, const char* topology = "{kind: star, hosts: 2}") {
  return fmt::format(
      "topology: {}\nlink: {{rate: {}Gbps, delay: 50ns}}\ntraffic: {{pattern: permutation, "
      "flow_size: 100kB}}\n",
      topology, gbps);
}

TEST(Datapath, NoDefaultClockIsAbove1600MHzAndWidthGivesTheRate) {
  for (const int gbps : {10, 100, 400, 425, 448, 800, 1600, 3200, 6400}) {
    for (const char* topology : {"{kind: star, hosts: 2}", "{kind: full-mesh, dimensions: [2]}"}) {
      const Result result = run(pair_at(gbps, topology), {"preset=uec"});
      EXPECT_LE(result["max(datapaths.*.clock_ghz)"], 1.6) << gbps;
      EXPECT_GE(result["min(datapaths.*.clock_ghz)"], 1) << gbps;
      for (const char* row : {"datapaths.0", "datapaths.1"})
        EXPECT_GE(result[fmt::format("8 * {0}.clock_ghz * {0}.beat_bytes", row)], 2 * gbps) << gbps;
    }
  }
}

TEST(Datapath, AClockThatIsGivenStaysAndGetsTheLeastWidthThatCarriesTheLink) {
  const Result result = run(pair_at(1600), {"switch.clock=5GHz", "nic.clock=1GHz"});
  EXPECT_EQ(result["datapaths.0.beat_bytes"], 256);
  EXPECT_EQ(result["datapaths.1.beat_bytes"], 64);
  EXPECT_EQ(result["datapaths.1.mpps"], 5000);
  EXPECT_THAT(
      [] { plan_of(pair_at(1600), {"nic.beat=64B"}); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("3125MHz or more, or raise beat")));
}

TEST(Datapath, NamesTheSizeFromWhichAllPacketsKeepLineRate) {
  // 100 B pass in each cycle. Four beats are too slow for 385 to 399 B, and five are enough for
  // 513.
  const Clock clock(Time{1000});
  const Rate rate(800'000'000'000);
  EXPECT_EQ((Datapath{clock, 128, rate, clock.period(), rate}).line_rate_from_bytes(), 400);
  EXPECT_EQ((Datapath{clock, 256, rate, clock.period(), rate}).line_rate_from_bytes(), 100);
  EXPECT_EQ((Datapath{clock, 256, rate, clock.time_of(3), Rate(1'600'000'000'000)})
                .line_rate_from_bytes(),
            600);
}

TEST(Datapath, ANicThatCannotFillItsLinksGetsAWarning) {
  EXPECT_THAT(plan_of(pair_at(1600), {"preset=roce"}).warnings, testing::IsEmpty());
  EXPECT_THAT(
      plan_of(pair_at(1600), {"preset=roce", "packet.payload=256B"}).warnings,
      testing::Contains(testing::HasSubstr("can hold a NIC to 533 million packets a second")));
  EXPECT_THAT(plan_of(pair_at(800), {"preset=infiniband", "packet.payload=256B"}).warnings,
              testing::Contains(
                  testing::HasSubstr("can hold a connection to 200 million packets a second")));
}

TEST(Datapath, ALoneFlowThatTheNicOrAWideBeatHoldsBackHasNoSlowdown) {
  const Result bound =
      run("{preset: nvl72, packet: {payload: 512B}, traffic: {flows: [{from: H0, to: H1, size: "
          "2MB}]}}");
  EXPECT_EQ(bound["datapaths.0.mpps"], 1600);
  EXPECT_NEAR(bound["datapaths.2.mpps"], 1600 / 7.0, 0.001);
  EXPECT_NEAR(bound["flows.0.slowdown"], 1, 0.01);
  const Result beside_a_fast_link = run(R"(
topology:
  {kind: custom, hosts: [H0, H1, H2], switches: [S],
   links: [{between: [H0, S]}, {between: [H1, S]}, {between: [H2, S], rate: 1600Gbps}]}
link: {rate: 25Gbps}
traffic: {flows: [{from: H0, to: H1, size: 1kB}]}
)");
  EXPECT_NEAR(beside_a_fast_link["flows.0.slowdown"], 1, 0.001);
}

TEST(Datapath, DefaultSlotsDoNotHideAReceiversPacketRate) {
  const Result result =
      run("{preset: nvl72, packet: {payload: 128B}, traffic: {pattern: incast, senders: 6, "
          "flow_size: 600kB}}");
  EXPECT_GT(result["simulated_ns"], 0.9 * result["packets.delivered"] / 1.6);
}

class PacketRate : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, PacketRate, testing::Values("tlm", "cycle"), fidelity_name);

// Eight senders offer 8/7 packets a cycle, and few slots keep them from waiting in the NIC.
TEST_P(PacketRate, ANicReceivesOnePacketACycleOnAllItsPorts) {
  const Result result = run(R"(
topology: {kind: planes, planes: 4, hosts_per_leaf: 9}
link: {rate: 800Gbps, delay: 5ns}
nic: {spray: oblivious, receive_slots: 32}
packet: {payload: 32B, overhead: 32B}
traffic: {pattern: incast, flow_size: 160kB}
)",
                            {"fidelity=" + GetParam()});
  EXPECT_NEAR(result["max(flows.*.finish_ns)"], 8 * 5000 / 1.6, 200);
}

// Each packet is cut, and its acknowledgement is taken; and each that comes is acknowledged.
TEST_P(PacketRate, ANicTakesThreeCyclesForAPacketEachWay) {
  const Result result =
      run("{topology: {kind: star, hosts: 17}, link: {rate: 1600Gbps, delay: 50ns}, traffic: "
          "{pattern: all-to-all, flow_size: 16kB}}",
          {"preset=infiniband", "packet={payload: 32B, overhead: 32B}", "fidelity=" + GetParam()});
  EXPECT_GT(result["max(flows.*.finish_ns)"], 0.98 * 8000 * 3 / 1.6);
  // Now and then a step waits for the last on its connection.
  EXPECT_LT(result["max(flows.*.finish_ns)"], 1.25 * 8000 * 3 / 1.6);
}

// Trimming brings a control lane, so each packet's step writes its connection, as its post does.
TEST_P(PacketRate, APostTakesACycleWhereSomethingCanComeBack) {
  for (const auto& [flow_control, cycles] : {std::pair{"drop", 1}, std::pair{"trim", 2}}) {
    const Result result =
        run("{topology: {kind: star, hosts: 2}, link: {rate: 800Gbps, delay: 50ns}, nic: {clock: "
            "1GHz}, "
            "switch: {architecture: crossbar, clock: 4GHz}, measure: {from: 3us, to: 10us}, "
            "traffic: {pattern: permutation, load: 1, size: 64B}}",
            {fmt::format("switch.flow_control={}", flow_control), "fidelity=" + GetParam()});
    EXPECT_EQ(result["datapaths.0.mpps"], 1000 / cycles);
    EXPECT_NEAR(result["load.accepted"], 0.64 / cycles, 0.005) << flow_control;
  }
}

// One step cuts it and another takes its acknowledgement, in four cycles each.
TEST_P(PacketRate, AConnectionTakesEightCyclesForAPacket) {
  const Result result =
      run(pair_at(1600), {"preset=infiniband", "packet={payload: 32B, overhead: 32B}",
                          "traffic.flow_size=320kB", "fidelity=" + GetParam()});
  EXPECT_NEAR(result["max(flows.*.finish_ns)"], 10'000 * 8 / 1.6, 0.02 * 10'000 * 8 / 1.6);
}

}  // namespace
}  // namespace weft::test
