// Multicast and reduction in the switches.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

const std::string kFourOnASwitch = "topology: {kind: star, hosts: 4}\n";
const std::string kTreeOfSixteen = "topology: {kind: fat-tree, radix: 4}\n";
/// Of a full packet, at 100 Gb/s.
constexpr double kFullPacketNs = 334.24;

std::string in_switch(const std::string& collective, int packets,
                      const std::string& algorithm = "in-switch") {
  return fmt::format("traffic: {{collective: {}, algorithm: {}, size: {}B, slice: 16KiB}}\n",
                     collective, algorithm, 4096 * packets);
}

class InSwitch : public AtEachFidelity {};

TEST_P(InSwitch, ABroadcastLeavesItsRootOnce) {
  const Result result = run(kFourOnASwitch + in_switch("broadcast", 40));
  EXPECT_EQ(result["packets.injected"], 40);
  EXPECT_EQ(result["packets.copied"], 2 * 40);
  EXPECT_EQ(result["packets.delivered"], 3 * 40);
  // Two links, the switch's header, latency and replicator, and the NICs' 15 cycles and 7.
  EXPECT_NEAR(result["jobs.0.time_ns"], 40 * kFullPacketNs + 1000 + 5.12 + 100 + 6 + 22, 4);
}

TEST_P(InSwitch, AnAllGatherFillsEachLinkDown) {
  const Result result = run(kFourOnASwitch + in_switch("all-gather", 4 * 32));
  EXPECT_EQ(result["packets.injected"], 4 * 32);
  EXPECT_NEAR(result["jobs.0.time_ns"], 3 * 32 * kFullPacketNs + 1133, kFullPacketNs);
}

TEST_P(InSwitch, AnAllReduceCrossesEachLinkOnce) {
  const Result result = run(kFourOnASwitch + in_switch("all-reduce", 64));
  EXPECT_EQ(result["packets.injected"], 4 * 64);
  EXPECT_EQ(result["packets.reduced"], 3 * 64);
  EXPECT_EQ(result["packets.dropped"], 0);
  EXPECT_NEAR(result["jobs.0.time_ns"], 64 * kFullPacketNs + 1133, kFullPacketNs);
}

TEST_P(InSwitch, CopiesShareALinkWithUnicast) {
  const Result result = run(
      kFourOnASwitch +
      "traffic: {jobs: [{collective: broadcast, algorithm: in-switch, size: 256KiB, hosts: 3}],\n"
      "  flows: [{from: H3, to: H1, size: 256KiB}]}");
  EXPECT_NEAR(result["flows.0.finish_ns"], 128 * kFullPacketNs + 1133, 3 * kFullPacketNs);
  EXPECT_NEAR(result["jobs.0.time_ns"], 128 * kFullPacketNs + 1133, 3 * kFullPacketNs);
}

TEST_P(InSwitch, ASlowMemberHoldsTheRootBackByCredit) {
  const Result result =
      run(kFourOnASwitch + in_switch("broadcast", 100), {"link.for.H2.rate=25Gbps"});
  EXPECT_EQ(result.status(), "complete");
  EXPECT_NEAR(result["jobs.0.time_ns"], 400 * kFullPacketNs + 1133, kFullPacketNs);
}

INSTANTIATE_TEST_SUITE_P(Each, InSwitch, testing::Values("tlm", "cycle", "rtl", "lockstep"),
                         fidelity_name);

TEST(Reduction, NvlsSendsOnePartMoreThanItsSize) {
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result = run(kFourOnASwitch + in_switch("all-reduce", 1024, "nvls"), {fidelity});
    EXPECT_EQ(result["packets.injected"], 4 * (1024 + 256));
    EXPECT_NEAR(result["jobs.0.time_ns"], (1024 + 256) * kFullPacketNs,
                0.03 * 1280 * kFullPacketNs);
  }
}

TEST(Reduction, IsBoundByItsAddersRate) {
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result = run(kFourOnASwitch + in_switch("all-reduce", 256),
                              {"switch.reduction_rate=100Gbps", fidelity});
    EXPECT_NEAR(result["jobs.0.time_ns"], 4 * 256 * 4096 * 8 / 100.0, 2000);
  }
}

TEST(Reduction, SumsOneBufferInEachRoundTrip) {
  const Result result = run(kFourOnASwitch + in_switch("all-reduce", 256),
                            {"switch.reduction_buffer=32KiB", "link.delay=10us"});
  EXPECT_NEAR(result["jobs.0.time_ns"], 32 * 20'500, 32 * 500);
}

TEST(Reduction, ALateMemberDelaysEverySum) {
  const std::string yaml = kFourOnASwitch + in_switch("all-reduce", 1);
  EXPECT_NEAR(
      run(yaml, {"link.for.H2.delay=5500ns"})["jobs.0.time_ns"] - run(yaml)["jobs.0.time_ns"],
      2 * 5000, kFullPacketNs);
}

TEST(Reduction, GoesUpATreeOfSwitchesAndComesDown) {
  const Result result = run(kTreeOfSixteen + in_switch("all-reduce", 256));
  EXPECT_EQ(result["packets.reduced"], 15 * 256);
  EXPECT_EQ(result["packets.delivered"], 16 * 256);
  EXPECT_NEAR(result["jobs.0.time_ns"], 256 * kFullPacketNs + 6 * 500 + 5 * 105, 4 * kFullPacketNs);
}

TEST(Reduction, EndsOnManyFabricsWithTheSameBytesOnAnyRanks) {
  int seed = 0;
  for (const std::string& fabric :
       {kTreeOfSixteen, kRig,
        std::string(
            "topology: {kind: planes, planes: 3, hosts_per_leaf: 3, leaves: 2, spines: 2}\n"),
        std::string("topology: {kind: servers, servers: 5, gpus: 3, inner_links: 6, "
                    "servers_per_leaf: 2}\n")}) {
    for (const char* algorithm : {"in-switch", "nvls"}) {
      for (const char* collective : {"all-reduce", "all-gather"}) {
        const std::string yaml = fmt::format(
            "{0}switch: {{buffer: 16KiB}}\ntraffic: {{jobs: [{{collective: {1}, algorithm: {2}, "
            "size: [1B, 77kB, 900kB], iterations: 2}},\n"
            "  {{collective: all-reduce, algorithm: {2}, size: 300kB, hosts: 3}}, {{collective: "
            "all-to-all, size: 200kB}}]}}",
            fabric, collective, algorithm);
        const Settings settings{++seed % 3 == 0 ? "fidelity=cycle" : "fidelity=tlm",
                                "switch.reduction_buffer=256KiB"};
        const Result one = run(yaml, settings);
        ASSERT_EQ(one.status(), "complete") << yaml << one.text("/failure");
        ASSERT_TRUE(run(yaml, settings, {.local_processes = 2}).text("") == one.text("")) << yaml;
      }
    }
  }
}

TEST(Reduction, IsRefusedWhereItCannotWork) {
  for (const auto& [setting, words] : std::vector<std::pair<std::string, std::string>>{
           {"preset=roce", "its switches give no credit"},
           {"nic.recovery=selective", "have a window, a recovery or a congestion control"},
           {"link.loss=1%", "its links lose packets"},
           {"topology={kind: full-mesh, dimensions: [4]}", "it has routers"},
           {"traffic.collective=reduce-scatter", "which has no reduce-scatter"},
           {"traffic={collective: all-reduce, algorithm: nvls, size: 1MB, channels: 64}",
            "reduction_buffer"}}) {
    EXPECT_THAT(
        [&] {
          plan_of("topology: {kind: star, hosts: 16}\nswitch: {reduction_buffer: 1KiB}\n" +
                      in_switch("all-reduce", 4),
                  {setting});
        },
        testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
  }
}

}  // namespace
}  // namespace weft::test
