// Buffers, credit and thresholds follow each link's rate and round trip.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "defaults/rules.hpp"
#include "plan/device_setup.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kTwoLeaves =
    "topology: {kind: leaf-spine, leaves: 2, spines: 1, hosts_per_leaf: 2}\n";

TEST(Defaults, ALoneFlowFillsAnyLinkWithNoWarning) {
  for (const char* preset : {"none", "infiniband", "roce", "uec", "gse", "ant", "rtp", "ctp"}) {
    for (const auto& [gbps, delay_ns] : {std::pair{100, 10}, {800, 1500}, {1600, 10'000}}) {
      // Measured from two round trips on, for one more.
      const int trip_ns = 8 * delay_ns + 30'000'000 / gbps / 10;
      const std::string yaml =
          kTwoLeaves + fmt::format(
                           "preset: {}\nlink: {{rate: {}Gbps, delay: {}ns}}\n"
                           "traffic: {{flows: [{{from: H0, to: H2, size: 1GB}}]}}\n"
                           "measure: {{from: {}ns, to: {}ns}}\nstop: {}ns\n",
                           preset, gbps, delay_ns, 2 * trip_ns, 3 * trip_ns, 3 * trip_ns);
      EXPECT_THAT(plan_of(yaml).warnings, IsEmpty()) << yaml;
      // GSE grants 99% of the link.
      EXPECT_GT(run(yaml)["flows.0.window_goodput_gbps"], 0.98 * gbps * 4096 / 4178) << yaml;
    }
  }
}

TEST(Defaults, AcknowledgementsDoNotRunOutOfCredit) {
  const std::string yaml = R"(
preset: infiniband
topology: {kind: star, hosts: 9}
link: {rate: 800Gbps, delay: 5us}
traffic: {pattern: incast, flow_size: 1MB}
)";
  const double ideal_ns = 8 * 1e6 * 4178 / 4096 * 8 / 800 + 2 * 5000;
  for (const char* level : {"fidelity=tlm", "fidelity=cycle"}) {
    for (const char* buffer : {"seed=1", "switch.buffer=256KiB"}) {
      EXPECT_NEAR(run(yaml, {level, buffer})["max(flows.*.acknowledged_ns)"], ideal_ns + 2 * 5000,
                  0.02 * ideal_ns);
    }
  }
}

TEST(Defaults, AnInputHoldsTheTrimmedHeadersOfAllThatAreBehindIt) {
  const std::string yaml = R"(
preset: ant
topology: {kind: leaf-spine, leaves: 2, spines: 1, hosts_per_leaf: 60}
traffic: {pattern: incast, flow_size: 300kB}
)";
  const double on_the_wire_ns = 119 * 300e3 * 4178 / 4096 * 8 / 100;
  for (const char* change : {"seed=1", "preset=uec", "switch.architecture=crossbar",
                             "topology.spines=2", "packet.payload=2KiB"}) {
    const Result result = run(yaml, {change});
    EXPECT_EQ(result["packets.retransmitted"], result["packets.trimmed"]) << change;
    EXPECT_LT(result["max(flows.*.finish_ns)"], 1.1 * on_the_wire_ns) << change;
  }
}

TEST(Defaults, EachLaneOfAMeshCanFillItsLink) {
  const Result result = run(R"(
preset: rtp
topology: {kind: full-mesh, dimensions: [2, 2]}
link: {rate: 800Gbps, delay: 2us}
traffic: {pattern: bitcomp, flow_size: 8MB}
)");
  // Each flow has two paths of two links, and shares every link with one other.
  EXPECT_LT(result["max(flows.*.finish_ns)"],
            1.02 * (8e6 * 4174 / 4096 * 8 / 800 + 2 * 2000 + 500));
}

TEST(Defaults, ShortCablesDoNotStarveASprayedFabric) {
  const std::string yaml = R"(
topology: {kind: fat-tree, radix: 4}
link: {delay: 10ns}
traffic: {pattern: permutation, flow_size: 8MB}
)";
  // Each link also carries the acknowledgements of another flow.
  const double on_the_wire_ns = 8e6 * (4178 + 82) / 4096 * 8 / 100;
  for (const char* preset : {"preset=uec", "preset=rtp"})
    EXPECT_LT(run(yaml, {preset})["max(flows.*.finish_ns)"], 1.1 * on_the_wire_ns) << preset;
}

TEST(Defaults, UnsprayedFlowsOfSeveralHostsTakeSeveralPlanes) {
  const std::string yaml = R"(
preset: infiniband
topology: {kind: planes, planes: 2, hosts_per_leaf: 3}
traffic: {pattern: incast, flow_size: 100kB}
)";
  for (const char* level : {"fidelity=tlm", "fidelity=lockstep"})
    EXPECT_LT(run(yaml, {level})["max(flows.*.finish_ns)"], 1.3 * 100e3 * 8 / 100) << level;
}

// Each host's ports fall free in consecutive cycles, and it has as many connections as ports.
TEST(Defaults, ConnectionsMoveOverThePlanesAsQuicklyAtTheClock) {
  const std::string yaml = R"(
topology: {kind: planes, planes: 7, hosts_per_leaf: 8}
nic: {spray: oblivious}
traffic: {collective: all-reduce, algorithm: direct, size: 774kB}
)";
  const double at_tlm = run(yaml)["jobs.0.time_ns"];
  EXPECT_NEAR(run(yaml, {"fidelity=cycle"})["jobs.0.time_ns"], at_tlm, 0.03 * at_tlm);
}

TEST(Defaults, SprayedConnectionsUseEveryPlaneWhateverTheirNumber) {
  const std::string yaml = R"(
topology: {kind: planes, planes: 2, hosts_per_leaf: 3}
nic: {spray: oblivious}
traffic: {pattern: all-to-all, flow_size: 1MB}
)";
  for (const auto& [planes, hosts] : {std::pair{7, 8}, {8, 8}, {8, 9}, {4, 9}, {18, 7}, {2, 5}}) {
    const Result result = run(yaml, {fmt::format("topology.planes={}", planes),
                                     fmt::format("topology.hosts_per_leaf={}", hosts)});
    const double on_the_wire_ns = (hosts - 1) * 1e6 * 4178 / 4096 * 8 / 100 / planes;
    EXPECT_LT(result["max(flows.*.finish_ns)"], 1.1 * on_the_wire_ns + 2000)
        << hosts << " hosts on " << planes << " planes";
  }
  EXPECT_EQ(run(yaml, {"fidelity=lockstep", "traffic.flow_size=50kB"}).status(), "complete");
}

TEST(Defaults, AnUnsprayedFlowIsControlledAtItsOwnPortsRate) {
  // H1 and H5 meet on one plane, and the other three are idle.
  const std::string yaml = R"(
preset: roce
topology: {kind: planes, planes: 4, hosts_per_leaf: 6}
traffic: {flows: [{from: H1, to: H0, size: 20MB}, {from: H5, to: H0, size: 20MB}]}
)";
  EXPECT_EQ(run(yaml)["latency_ns.mean"], run(yaml, {"topology.planes=1"})["latency_ns.mean"]);
}

TEST(Defaults, SlicesCoverTheWaitForAGrant) {
  const Result result = run(R"(
preset: gse
topology: {kind: star, hosts: 8}
link: {rate: 400Gbps}
traffic: {collective: broadcast, size: 32MiB}
)");
  EXPECT_LT(result["jobs.0.finish_ns"], 1.15 * (32 << 20) * 4178.0 / 4096 * 8 / 400);
}

TEST(Defaults, AQueueHasRoomForAnIncastLateInALongList) {
  // 4,160 flows that never meet, and then 20 for one host.
  std::string flows;
  for (int host = 0; host < 4160; ++host)
    flows += fmt::format("{{from: H{}, to: H{}, size: 1kB}}, ", host, host ^ 1);
  for (int host = 2; host < 22; ++host)
    flows += fmt::format("{{from: H{}, to: H0, size: 1MB}}, ", host);
  const Plan plan = plan_of(
      "preset: uec\ntopology: {kind: leaf-spine, leaves: 65, spines: 1, hosts_per_leaf: 64}\n"
      "traffic: {flows: [" +
      flows + "]}");
  EXPECT_GT(plan.switch_spec().queues[0].limit, 20 * 4178);
}

TEST(Defaults, DcqcnsMarksFollowEachPortsRate) {
  const std::string yaml = R"(
preset: roce
topology:
  kind: custom
  hosts: [H0, H1]
  switches: [S]
  links: [{between: [H0, S], rate: 100Gbps}, {between: [H1, S], rate: 400Gbps}]
traffic: {flows: [{from: H1, to: H0, size: 5MB}]}
)";
  const SwitchSetup setup = switch_setup_of(plan_of(yaml), 2);
  // HPCC's simulations start marking at 100 kB for each 25 Gb/s.
  EXPECT_EQ(setup.spec.queues[0].marking.at(setup.rate_of(0)).from, 400'000U);
  EXPECT_EQ(setup.spec.queues[0].marking.at(setup.rate_of(1)).from, 1'600'000U);
  // The queue grows by three packets in four, so 1.2 MB make 0.9 MB, of which half is above the
  // mark.
  EXPECT_GT(run(yaml, {"traffic.flows.0.size=1200kB"})["packets.marked"], 0);
  EXPECT_EQ(run(yaml, {"traffic.flows.0.size=500kB"})["packets.marked"], 0);
}

TEST(Defaults, TwoRoceFlowsKeepAFastLinkBusy) {
  const Result result = run(R"(
preset: roce
link: {rate: 400Gbps}
topology: {kind: star, hosts: 3}
traffic: {pattern: incast, flow_size: 20MB}
)");
  EXPECT_GT(result["packets.marked"], 0);
  EXPECT_EQ(result["control.pauses"], 0);
  EXPECT_LT(result["max(flows.*.finish_ns)"], 1.1 * 40e6 * 4178 / 4096 * 8 / 400);
}

TEST(Defaults, AGivenValueThatBoundsTheResultIsNamed) {
  const std::string yaml = kTwoLeaves + R"(
link: {rate: 800Gbps, delay: 2us}
traffic: {pattern: incast, flow_size: 1MB}
)";
  const std::vector<std::pair<Settings, std::string>> cases{
      {{"switch.buffer=256KiB"}, "switch.buffer leaves"},
      {{"switch.credits=1000"}, "switch.credits leaves"},
      {{"switch.buffer=1MB", "switch.virtual_lanes=4", "switch.lane_reserve=all"},
       "switch.lane_reserve leaves"},
      {{"preset=infiniband", "switch.control_buffer=1kB"}, "switch.control_buffer"},
      {{"nic.window=64KiB"}, "nic.window keeps"},
      {{"nic.receive_slots=16"}, "nic.receive_slots is below"},
      {{"preset=roce", "switch.pfc.xoff=100kB"}, "switch.pfc.xoff lets"},
      {{"preset=roce", "switch.buffer=100kB"}, "switch.buffer lets"},
      {{"preset=uec", "switch.ecn.min=10MB"}, "ecn.min is"},
      {{"switch.speedup=4"}, "switch.speedup is 2.05 in effect"}};
  for (const auto& [settings, words] : cases)
    EXPECT_THAT(plan_of(yaml, settings).warnings, Contains(HasSubstr(words)));
}

TEST(Defaults, ASliceOfTheCampaignKeepsItsRules) {
  for (int number = 1; number <= 60; ++number) {
    for (const Breach& breach : judge(drawn_scenario(number)).breaches)
      ADD_FAILURE() << "scenario " << number << ": " << breach.rule << ", " << breach.detail;
  }
}

}  // namespace
}  // namespace weft::test
