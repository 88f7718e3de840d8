// Servers on rails, devices that differ, and what software costs.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "support/in_a_folder.hpp"

namespace weft::test {
namespace {

const std::string kTwoServers = "preset: nvswitch-ib\ntopology: {servers: 2}\n";
/// Payload that eight rails of 400 Gb/s carry, in GB/s.
constexpr double kEightRails = 8 * 50.0 * 4096 / 4178;

TEST(Rails, EachCollectiveUsesEveryNic) {
  for (const char* traffic :
       {"all-reduce, algorithm: ring", "all-reduce, algorithm: ring, channels: 8",
        "all-gather, algorithm: ring", "all-reduce, algorithm: halving-doubling", "broadcast",
        "reduce"}) {
    const Result result =
        run(fmt::format("{}traffic: {{size: 32MiB, collective: {}}}", kTwoServers, traffic));
    EXPECT_GT(result["jobs.0.results.0.busbw_gbyte_s"], 0.7 * kEightRails) << traffic;
  }
}

TEST(Rails, UnevenServersUseAsManyNicsAsTheSmallestHas) {
  for (const char* collective : {"all-reduce, algorithm: ring", "all-gather, algorithm: ring"}) {
    const Result result = run(fmt::format("{}traffic: {{hosts: 12, size: 24MiB, collective: {}}}",
                                          kTwoServers, collective));
    EXPECT_NEAR(result["jobs.0.results.0.busbw_gbyte_s"], kEightRails / 2, 0.1 * kEightRails)
        << collective;
  }
}

TEST(Rails, AStackChangesTheRailsAlone) {
  const Result result =
      run("preset: [nvswitch-ib, roce]\ntraffic: {flows: [{from: H32, to: H33, size: 50MB}]}");
  EXPECT_NEAR(result["flows.0.goodput_gbps"], 3600.0 * 4096 / 4178, 15);
  EXPECT_EQ(result.text("/scenario/nic/congestion"), "dcqcn");
  EXPECT_EQ(result.text("/scenario/nic/for/in-server/congestion"), "none");
}

TEST(Rails, WithNoSpineAFlowCrossesItsServerFirst) {
  const Result result = run(kTwoServers + "traffic: {flows: [{from: H0, to: H13, size: 20MB}]}",
                            {"topology.rail_only=true"});
  EXPECT_EQ(result["flows.0.delivered_bytes"], 20e6);
  EXPECT_NEAR(result["flows.0.goodput_gbps"], 400.0 * 4096 / 4178, 10);
  EXPECT_EQ(result.sent_on("H0-T0/0"), 0);
  EXPECT_GE(result.sent_on("H5-T5/0"), 20e6 / 4096);
}

TEST(Rails, NoSpinesMeansRailsAlone) {
  const Plan plan = plan_of(kTwoServers + "traffic: {collective: barrier}", {"topology.spines=0"});
  EXPECT_FALSE(plan.topology.find("S0"));
  EXPECT_THAT(plan.warnings, testing::IsEmpty());
}

TEST(Rails, OversubscriptionSlowsOnlyWhatChangesRail) {
  const std::string yaml =
      "topology: {kind: servers, servers: 4, gpus: 2, oversubscription: 4}\nswitch: {balancing: "
      "adaptive}\n"
      "traffic: {collective: all-to-all, algorithm: direct, size: 8MiB}";
  // A GPU sends 6 MiB out of its server. Of those, 3 MiB from each of four GPUs share one uplink.
  constexpr double kMibNs = 256 * 334.24;
  EXPECT_NEAR(run(yaml)["jobs.0.time_ns"], 6 * kMibNs, 0.15 * 6 * kMibNs);
  EXPECT_NEAR(run(yaml, {"traffic.pxn=false"})["jobs.0.time_ns"], 12 * kMibNs, 0.1 * 12 * kMibNs);
}

TEST(DevicesDiffer, ByRoleAndByName) {
  const std::string yaml = kRig + one_flow("4096B");
  const double alike = run(yaml)["flows.0.finish_ns"];
  EXPECT_NEAR(run(yaml, {"switch.for.spine.latency=600ns"})["flows.0.finish_ns"] - alike, 500,
              0.01);
  EXPECT_NEAR(run(yaml, {"switch.for.leaf.latency=600ns"})["flows.0.finish_ns"] - alike, 1000,
              0.01);
  EXPECT_NEAR(
      run(yaml,
          {"switch.for={leaf: {latency: 600ns}, T1: {latency: 200ns}}"})["flows.0.finish_ns"] -
          alike,
      600, 0.01);
  EXPECT_NEAR(run(yaml, {"nic.for.H0.latency=300ns"})["flows.0.finish_ns"] - alike, 300, 0.01);
  EXPECT_NEAR(run(yaml, {"link.for.spine.delay=1500ns"})["flows.0.finish_ns"] - alike, 2000, 0.01);
}

TEST(DevicesDiffer, AnUnknownNameIsRefusedAtItsLine) {
  EXPECT_THAT([] { plan_of(kRig + one_flow("1MB") + "\nswitch: {for: {spines: {latency: 1us}}}"); },
              testing::ThrowsMessage<InputError>(
                  testing::AllOf(testing::HasSubstr("test.yaml:"), testing::HasSubstr("spines"))));
}

TEST(DevicesDiffer, AMisspeltRoleGetsTheRightOne) {
  EXPECT_THAT([] { plan_of(kRig + one_flow("1MB") + "\nswitch: {for: {spin: {latency: 1us}}}"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("did you mean 'spine'?")));
}

TEST(DevicesDiffer, AMachinesResultRunsAgainAsItWas) {
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result first =
        run("preset: [dgx-h100, roce]\ntopology: {servers: 2}\ntraffic: {collective: all-reduce, "
            "size: [64B, 2MiB]}",
            {fidelity});
    EXPECT_EQ(first.status(), "complete");
    EXPECT_TRUE(run(first.text("/scenario")).text("") == first.text(""));
  }
}

const std::string kOneDgx = "preset: dgx-h100\ntraffic: {collective: all-gather, size: 512B}";

TEST(LibraryCosts, ARingTakesItsLaunchAndAStepForEachRank) {
  const Result usual = run(kOneDgx, {"software.ll={launch: 5us, step: 1us}"});
  EXPECT_NEAR(run(kOneDgx, {"software.ll={launch: 8us, step: 1us}"})["jobs.0.time_ns"] -
                  usual["jobs.0.time_ns"],
              3000, 0.01);
  EXPECT_NEAR(run(kOneDgx, {"software.ll={launch: 5us, step: 2us}"})["jobs.0.time_ns"] -
                  usual["jobs.0.time_ns"],
              8000, 0.01);
}

TEST(LibraryCosts, AnAllToAllsLaunchGrowsWithItsRanks) {
  const auto ns = [](const std::string& time) {
    return run(kOneDgx,
               {"traffic.collective=all-to-all", "software.peer_time=" + time})["jobs.0.time_ns"];
  };
  EXPECT_NEAR(ns("1us") - ns("0ns"), 8000, 0.01);
}

TEST(LibraryCosts, AResultSaysWhetherItHadThem) {
  EXPECT_EQ(run(kOneDgx).text("/jobs/0/software"), "nccl");
  const Result ideal = run(kOneDgx, {"software=ideal"});
  EXPECT_EQ(ideal.text("/jobs/0/software"), "ideal");
  EXPECT_LT(ideal["jobs.0.time_ns"], 2000);
}

TEST(LibraryCosts, FlagsTakeTheirShareOfTheLinks) {
  const std::string yaml =
      "topology: {kind: star, hosts: 2}\nsoftware: {peer_to_peer: all}\ntraffic: {collective: "
      "all-gather, size: 120MiB}";
  for (const auto& [protocol, share] :
       {std::pair{"ll", 0.5}, {"ll128", 120.0 / 128}, {"simple", 1.0}}) {
    const Result result = run(yaml, {fmt::format("software.protocol={}", protocol)});
    EXPECT_NEAR(result["jobs.0.results.0.busbw_gbyte_s"], 12.5 * share * 4096 / 4178,
                0.05 * 12.5 * share)
        << protocol;
  }
}

TEST(LibraryCosts, AutoGoesFromLlToSimpleAndThenIntoTheSwitches) {
  const Result gather = run(kOneDgx, {"traffic.size=[1MiB, 8MiB, 64MiB]"});
  for (int row = 0; const char* protocol : {"ll", "ll128", "simple"})
    EXPECT_EQ(gather.text(fmt::format("/jobs/0/results/{}/protocol", row++)), protocol);
  const auto algorithm = [](const Settings& settings) {
    return run("preset: dgx-h100\ntraffic: {collective: all-reduce, size: 16MiB}", settings)
        .text("/jobs/0/results/0/algorithm");
  };
  EXPECT_EQ(algorithm({}), "nvls");
  EXPECT_EQ(algorithm({"software.nvls=none"}), "ring");
  EXPECT_EQ(algorithm({"preset=dgx-a100"}), "ring");
  EXPECT_EQ(algorithm({"link.for.in-server.loss=0.001"}), "ring");
  EXPECT_EQ(algorithm({"topology.servers=4", "traffic.size=1KiB"}), "tree");
}

const std::string kTwoDgx = "preset: dgx-h100\ntopology: {servers: 2}\n";

TEST(LibraryCosts, RingsKeepAServersRanksTogether) {
  const std::string yaml = kTwoDgx + "traffic: {collective: broadcast, size: 4MiB, iterations: 1}";
  EXPECT_EQ(run(yaml, {"traffic.hosts=[H0, H8, H1, H9]", "traffic.root=1"})["jobs.0.time_ns"],
            run(yaml, {"traffic.hosts=[H0, H1, H8, H9]", "traffic.root=2"})["jobs.0.time_ns"]);
}

TEST(LibraryCosts, ASizeTakesAsLongAfterAnotherAsAlone) {
  const std::string yaml = kTwoDgx + "traffic: {collective: all-gather, size: 4KiB}";
  const double alone = run(yaml)["jobs.0.results.0.time_us"];
  EXPECT_NEAR(run(yaml, {"traffic.size=[1KiB, 4KiB]"})["jobs.0.results.1.time_us"], alone,
              0.05 * alone);
}

TEST(LibraryCosts, BroadcastsOverlapAsInNcclTests) {
  const std::string yaml = "preset: dgx-h100\ntraffic: {collective: broadcast, size: 1KiB}";
  const char* const time = "jobs.0.results.0.time_us";
  EXPECT_EQ(run(yaml)[time], run(yaml, {"traffic.iterations=20"})[time]);
  EXPECT_LT(run(yaml)[time], 0.8 * run(yaml, {"traffic.iterations=1"})[time]);
}

TEST(LibraryCosts, HaveTheHostInThem) {
  EXPECT_EQ(run(kOneDgx, {"host.link=pcie4"})["jobs.0.time_ns"], run(kOneDgx)["jobs.0.time_ns"]);
  EXPECT_THAT(plan_of(kOneDgx, {"host.link=pcie4"}).warnings,
              testing::ElementsAre(testing::HasSubstr("host has no effect")));
}

const std::string kTwoHosts = "topology: {kind: star, hosts: 2}\nhost: {link: pcie4}\n";

TEST(HostCosts, PostingBoundsTheRateOfMessages) {
  const Result result =
      run(kTwoHosts + "traffic: {perftest: bandwidth, size: 8B}", {"host.post_time=500ns"});
  EXPECT_NEAR(result["jobs.0.results.0.msg_rate_mpps"], 2, 0.02);
}

TEST(HostCosts, AnInlineSendSavesAReadOfMemory) {
  const std::string yaml = kTwoHosts + "traffic: {perftest: latency, size: 64B, iterations: 3}";
  const auto us = [&](const std::string& setting) {
    return run(yaml, {setting})["jobs.0.results.0.t_typical_us"];
  };
  // The link's latency both ways, and the memory's.
  EXPECT_NEAR(us("host.inline=0B") - us("host.inline=64B"), 0.6, 0.03);
  EXPECT_NEAR(us("host.completion_time=1us") - us("host.completion_time=0ns"), 1, 0.001);
}

TEST(Machine, PerftestFillsTheLinkAtEverySizeThatTheProcessorCanKeepUpWith) {
  for (const auto& [preset, gbps] : {std::pair{"dgx-h100", 400.0}, {"dgx-a100", 200.0}}) {
    const Result result = run(fmt::format("preset: {}\n", preset) + R"(
topology: {servers: 2}
traffic:
  perftest: bandwidth
  hosts: [H0, H8]
  size: [16KiB, 20KiB, 32KiB, 64000B, 64KiB, 128KiB]
)");
    EXPECT_GT(result["min(jobs.0.results.*.bw_average_gbps)"], 0.98 * gbps * 4096 / 4178) << preset;
  }
}

TEST(Machine, ScalingAddsNoMoreToARingThanItsEstimate) {
  for (const char* servers : {"topology.servers=1", "topology.servers=2"}) {
    const std::string yaml = "preset: dgx-h100\ntraffic: {collective: all-gather, size: 1GiB}";
    const Result near = run(yaml, {servers, "traffic.scale=16"});
    const Result far = run(yaml, {servers, "traffic.scale=1000"});
    EXPECT_GT(far["jobs.0.time_ns"], near["jobs.0.time_ns"]) << servers;
    EXPECT_LT(far["jobs.0.time_ns"] - far["jobs.0.scaling_excess_ns"], near["jobs.0.time_ns"])
        << servers;
  }
}

TEST(Machine, TheEstimateOfScalingIsWithinAFactorOfThreeForEveryPattern) {
  for (const char* collective :
       {"broadcast", "all-to-all", "all-reduce, algorithm: nvls", "all-reduce, algorithm: tree"}) {
    const std::string yaml =
        fmt::format("preset: dgx-h100\ntraffic: {{size: 1GiB, collective: {}}}", collective);
    const Result far = run(yaml, {"traffic.scale=1000"});
    const double excess = far["jobs.0.time_ns"] - run(yaml, {"traffic.scale=32"})["jobs.0.time_ns"];
    EXPECT_THAT(far["jobs.0.scaling_excess_ns"] / excess,
                testing::AllOf(testing::Gt(1.0 / 3), testing::Lt(3)))
        << collective;
  }
}

TEST(Machine, ATreeOverUnevenServersCrossesTheNetworkAsSeldomAsOverFullOnes) {
  const std::string yaml =
      "preset: dgx-h100\ntopology: {servers: 3}\n"
      "traffic: {collective: all-reduce, algorithm: tree, size: 8B}";
  for (const auto& [some, all] : {std::pair{12, 16}, {9, 16}, {19, 24}}) {
    EXPECT_LE(run(yaml, {fmt::format("traffic.hosts={}", some)})["jobs.0.time_ns"],
              1.01 * run(yaml, {fmt::format("traffic.hosts={}", all)})["jobs.0.time_ns"])
        << some;
  }
}

TEST(Machine, PerftestCanHaveAnIdealHost) {
  const std::string yaml =
      "preset: dgx-h100\ntopology: {servers: 2}\n"
      "traffic: {perftest: latency, hosts: [H0, H8], size: 8B, iterations: 3}";
  // Two NICs, two links and a switch.
  EXPECT_NEAR(run(yaml, {"host=ideal"})["jobs.0.results.0.t_typical_us"], 0.6 + 0.3 + 0.13, 0.1);
}

TEST(Machine, NoRankIsDoneEarlyByMinusZero) {
  const Result result = run(
      "{preset: dgx-h100, traffic: {model: {layers: 4, hidden: 1024}, plan: {zero: 3}, sequence: "
      "2048}}");
  EXPECT_FALSE(std::signbit(result["jobs.0.idle_ns"]));
}

class OwnPreset : public InAFolder {};

TEST_F(OwnPreset, IsAFileWhoseResultRunsWithoutIt) {
  folder_.write("ours.yaml", "preset: dgx-a100\nsoftware: {ll: {launch: 20us}}\n");
  const Result result = result_of("run", "preset: ours.yaml\ntraffic: {collective: barrier}", {});
  EXPECT_EQ(result.text("/scenario/software/gpu"), "ampere");
  EXPECT_GT(result["jobs.0.time_ns"], 20'000);
  EXPECT_EQ(run(result.text("/scenario"))["jobs.0.time_ns"], result["jobs.0.time_ns"]);

  folder_.write("ours.yaml", "preset: dgx-a100\nsoftware: {ll: {lunch: 20us}}\n");
  EXPECT_THAT(command("run", "preset: ours.yaml\ntraffic: {collective: barrier}", {}).err,
              testing::HasSubstr("ours.yaml:2:"));
}

}  // namespace
}  // namespace weft::test
