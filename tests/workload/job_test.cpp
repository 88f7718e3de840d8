// Jobs on the fabric: collectives, point-to-point tests, and what all share.

#include <fmt/format.h>

#include "support/at_each_fidelity.hpp"
#include "support/in_a_folder.hpp"
#include "support/random_scenario.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kJobStar = "topology: {kind: star, hosts: 4}\n";
constexpr double kBytePacketNs = 334.24;
/// Of a full packet: two links, the switch's header and latency, and the NICs' 15 cycles and 7.
constexpr double kCrossingNs = kBytePacketNs + 1000 + 5.12 + 100 + 22;

auto refusal(const std::string& words) { return ThrowsMessage<InputError>(HasSubstr(words)); }

std::vector<std::string> host_algorithms() {
  std::vector<std::string> names = Algorithms::names();
  std::erase_if(
      names, [](const std::string& name) { return Algorithms::get(name).in_switches != nullptr; });
  return names;
}

class Jobs : public AtEachFidelity {};

TEST_P(Jobs, ARingOfSinglePacketsTakesACrossingForEachStep) {
  const Result result =
      run(kJobStar + "traffic: {collective: all-reduce, algorithm: ring, size: 16KiB}");
  EXPECT_NEAR(result["jobs.0.time_ns"], 6 * kCrossingNs, 6 * 3);
  EXPECT_EQ(result["packets.delivered"], 4 * 6);
  EXPECT_NEAR(result["jobs.0.results.0.busbw_gbyte_s"], 1.5 * 16384 / result["jobs.0.time_ns"],
              1e-6);
}

TEST_P(Jobs, TheLatencyTestGivesHalfARoundTrip) {
  const Result result = run(kJobStar + "traffic: {perftest: latency, size: 4KiB, iterations: 5}");
  EXPECT_NEAR(1000 * result["jobs.0.results.0.t_typical_us"], kCrossingNs, 3);
}

TEST_P(Jobs, ComputationEndsOnTimeWithNoPacketToWakeItsHost) {
  const Result result =
      run("topology: {kind: star, hosts: 2}\n"
          "traffic: {model: {layers: 2, hidden: 16}, plan: {tp: 1, dp: 2}, sequence: 16, npu: "
          "{flops: 2GFLOPS}}");
  EXPECT_NEAR(result["jobs.0.compute_ns"], 2 * 6 * 16 * (12 * 16 * 16 + 2 * 16 * 16), 0.01);
}

TEST_P(Jobs, SlotsAreReusedSafelyUnderSprayingWithNoAcknowledgements) {
  const Result result = run(
      kRig +
      "nic: {spray: oblivious}\nfaults: [{link: T0-S0/0, rate: 10Gbps}]\n"
      "traffic: {perftest: bandwidth, hosts: [H0, H4], size: 20kB, iterations: 40, tx_depth: 4}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result["packets.delivered"], 40 * 5 + 40 / 2) << "and a receipt for each two";
}

INSTANTIATE_TEST_SUITE_P(Each, Jobs, each_fidelity(), fidelity_name);

TEST(Job, TheBandwidthTestFillsItsLinkAndNeverBeatsIt) {
  const Result result = run(kJobStar + "traffic: {perftest: bandwidth, size: [4KiB, 64KiB]}");
  EXPECT_GT(result["min(jobs.0.results.*.bw_average_gbps)"], 0.99 * 98.037);
  EXPECT_LT(result["max(jobs.0.results.*.bw_peak_gbps)"], 98.038);
  EXPECT_NEAR(result["jobs.0.results.0.msg_rate_mpps"], 1000 / kBytePacketNs, 0.03);
}

TEST(Job, ASizeInAListTakesAsLongAsAlone) {
  const std::string yaml = kRig + "traffic: {collective: broadcast, size: 1MiB}";
  const Result all = run(yaml, {"traffic.size={from: 256KiB, to: 4MiB, factor: 4}"});
  EXPECT_EQ(all["count(jobs.0.results.*.size_bytes)"], 3);
  EXPECT_NEAR(all["jobs.0.results.1.time_us"], run(yaml)["jobs.0.results.0.time_us"], 1.3);
}

TEST(Job, AutoIsNearTheQuickestAtEachSize) {
  for (const char* fabric :
       {"topology: {kind: star, hosts: 12}\n", "topology: {kind: full-mesh, dimensions: [4, 3]}\n",
        "topology: {kind: servers, servers: 3, gpus: 4, inner_links: 4}\nnic: {spray: "
        "oblivious}\n"}) {
    for (const char* size : {"64B", "96KiB", "6MiB"}) {
      const std::string yaml =
          fmt::format("{}traffic: {{collective: all-reduce, size: {}}}", fabric, size);
      const double chosen = run(yaml)["jobs.0.time_ns"];
      for (const std::string& algorithm : host_algorithms())
        EXPECT_LT(chosen, 1.15 * run(yaml, {"traffic.algorithm=" + algorithm})["jobs.0.time_ns"])
            << yaml << algorithm;
    }
  }
}

TEST(Job, ChannelsUseParallelLinksWithoutSpraying) {
  const std::string yaml =
      "topology: {kind: planes, planes: 2, hosts_per_leaf: 4}\n"
      "traffic: {collective: all-gather, algorithm: ring, size: 8MiB}";
  EXPECT_NEAR(run(yaml)["jobs.0.time_ns"] / run(yaml, {"traffic.channels=2"})["jobs.0.time_ns"], 2,
              0.02);
}

TEST(Job, UnsprayedQueuePairsSpreadOverPortsAtBothEnds) {
  const Result result =
      run("topology: {kind: planes, planes: 7, hosts_per_leaf: 8}\n"
          "traffic: {collective: all-to-all, algorithm: direct, size: 8MiB}");
  EXPECT_NEAR(result["jobs.0.time_ns"], 256 * kBytePacketNs, 2000);
}

TEST(Job, AQueuePairKeepsToOnePortUntilAFaultMovesIt) {
  const std::string yaml =
      "topology: {kind: planes, planes: 4, hosts_per_leaf: 8}\nnic: {recovery: selective}\n"
      "switch: {reroute: 5us}\ntraffic: {perftest: bandwidth, size: 4KiB}";
  EXPECT_LT(
      run(yaml, {"faults=[{link: H7-T0, at: 1s, down: true}]"})["jobs.0.results.0.bw_average_gbps"],
      98.04);
  const Result moved = run(yaml, {"faults=[{link: H0-T1, at: 20us, down: true}]"});
  EXPECT_EQ(moved.status(), "complete");
  EXPECT_GT(moved["packets.dropped"], 0);
}

TEST(Job, SharesItsLinksWithOtherJobsAndWithFlows) {
  const std::string ring = "{collective: all-gather, algorithm: ring, size: 4MiB}";
  const std::string yaml = "topology: {kind: star, hosts: 2}\ntraffic: {jobs: [" + ring + "]}";
  EXPECT_NEAR(run(yaml, {fmt::format("traffic.jobs=[{0}, {0}]", ring)})["jobs.J2.time_ns"],
              1024 * kBytePacketNs, 2000);
  const Result mixed = run(yaml, {"traffic.flows=[{from: H0, to: H1, size: 2MiB}]"});
  EXPECT_NEAR(mixed["jobs.0.time_ns"], 1024 * kBytePacketNs, 3000);
  EXPECT_EQ(mixed["flows.0.delivered_bytes"], 2 << 20);
  EXPECT_NEAR(run(yaml, {"traffic.jobs.0.start=1s"})["jobs.0.finish_ns"], 1e9 + 512 * kBytePacketNs,
              2000);
}

TEST(Job, CompletesThroughLossUnderEachRecoveryAndSaysWhyNotWithout) {
  const std::string yaml = kRig +
                           "link: {loss: 1%}\ntraffic: {collective: all-reduce, algorithm: tree, "
                           "size: 1MiB, slice: 9kB}";
  for (const char* preset : {"uec", "ant", "roce", "infiniband", "gse"}) {
    const Result result = run(yaml, {fmt::format("preset={}", preset)});
    EXPECT_EQ(result.status(), "complete") << preset << result.text("/failure");
    EXPECT_GT(result["packets.retransmitted"], 0);
  }
  const Result result = run(yaml);
  EXPECT_EQ(result.status(), "incomplete") << result.text("/failure");
  EXPECT_EQ(result.text("/jobs/0/unfinished"), "packets were lost, with no recovery");
  EXPECT_EQ(result.text("/jobs/0/waits/0"), "rank 0 (H0) is in its all-reduce");
  EXPECT_TRUE(std::isnan(result["jobs.0.results.0.time_us"]));
}

TEST(Job, OnRandomFabricsEndsWellAndGivesTheSameBytesOnAnyRanks) {
  int finished = 0;
  for (int seed = 1; seed <= 50; ++seed) {
    const std::string yaml = random_scenario(seed, Sizes::any);
    const Plan plain = plan_of(yaml);
    if (plain.traffic.open_loop || plain.topology.workers() < 2) continue;
    const std::vector<std::string> names = host_algorithms();
    const Settings settings{
        fmt::format(
            "traffic.jobs=[{{collective: all-reduce, algorithm: {}, size: {}B, iterations: 5, "
            "hosts: {}}}, "
            "{{model: {{layers: 2, hidden: 8}}, plan: {{pp: 2, dp: 1}}, sequence: 16, batch: 10}}]",
            names[seed % names.size()], 9 * plain.nic_spec().payload,
            std::min(plain.topology.workers(), 5)),
        "stop=2ms", seed % 3 == 0 ? "fidelity=cycle" : "fidelity=tlm"};
    const Result one = run(yaml, settings);
    ASSERT_EQ(one.text("/failure"), "") << yaml;
    ASSERT_TRUE(run(yaml, settings, {.local_processes = 2}).text("") == one.text("")) << yaml;
    finished += std::isnan(one["max(jobs.*.finish_ns)"]) ? 0 : 1;
  }
  EXPECT_GT(finished, 15);
}

TEST(Job, BadInputIsRefusedWithItsCause) {
  for (const auto& [traffic, words] : std::vector<std::pair<std::string, std::string>>{
           {"{collective: all-gather, algorithm: tree, size: 1MB}",
            "is tree, which has no all-gather; use auto, direct"},
           {"{collective: all-reduce}", "traffic.size is missing"},
           {"{collective: all-reduce, size: [1MB, 7]}", "lists '7'"},
           {"{collective: barrier, hosts: [H0, 'H0..H2']}", "has H0 twice"},
           {"{collective: barrier, hosts: 'H2..H0'}", "a rising range"},
           {"{collective: barrier, hosts: [H0, S0]}", "S0 should be a host"},
           {"{collective: barrier, hosts: H1}", "two hosts or more"},
           {"{collective: barrier, perftest: latency}", "a job has only one of"},
           {"{collective: barrier, pattern: uniform, load: 0.5}",
            "cannot go with flows, jobs or operations"},
           {"{jobs: [{size: 1MB}]}", "needs one of collective"},
           {"{jobs: [{collective: barrier, name: J2}, {collective: barrier}]}",
            "taken by another job"},
           {"{perftest: latency, hosts: 3}", "has 3, and"},
           {"{jobs: [{model: gpt3-175b, scale: 9}, {collective: barrier}]}", "they need one scale"},
           {"{model: gpt3-175b, hideable: true}", "whose overlap says"},
           {"{colective: barrier}", "did you mean 'collective'"}}) {
    EXPECT_THAT([&] { plan_of(kJobStar, {"traffic=" + traffic}); }, refusal(words));
  }
}

class JobCommand : public InAFolder {};

TEST_F(JobCommand, AStoppedJobIsIncompleteAndSaysWhere) {
  const ProgramResult result =
      command("run", kJobStar + "traffic: {collective: all-to-all, size: 4MB}\nstop: 9us", {});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, HasSubstr("job J1 is unfinished on 4 of 4 ranks (the run stopped): rank "
                                    "0 (H0) is in its all-to-all"));
}

TEST_F(JobCommand, AResultRunsAgainToTheSameBytes) {
  folder_.write("t.goal", "num_ranks 2\nrank 0 { send 5b to 1 }\nrank 1 { recv 5b from 0 }");
  const std::string yaml =
      kJobStar +
      "traffic:\n  jobs:\n  - {collective: broadcast, size: [1kB, 9kB], hosts: 'H1..H3'}\n"
      "  - {perftest: latency, iterations: 3}\n  - {file: t.goal}\n"
      "  - {model: {preset: mixtral-8x7b, layers: 1, hidden: 64, ffn: 64, vocabulary: 9}, plan: "
      "{ep: 2},"
      " sequence: 8, algorithm: {dp: tree}}";
  ASSERT_EQ(command("run", yaml, {"--json", "first.json", "--timeline", "t.json"}).status, 0);
  const ProgramResult again = weft({"run", "first.json", "--json", "-"}, folder_.path());
  EXPECT_EQ(again.err, "");
  EXPECT_EQ(again.out, file("first.json"));
  EXPECT_THAT(to_json_text(parse_json(file("t.json"))), HasSubstr("ep: all-to-all"));
}

TEST_F(JobCommand, ASweepOfSizesHasTheBandwidthColumns) {
  const Result result =
      result_of("sweep", kJobStar + "traffic: {collective: all-reduce, size: 1kB}",
                {"--vary", "traffic.size=1kB,4MiB"});
  EXPECT_NEAR(result["rows.1.values.busbw_gbyte_s"], 12.25, 0.1);
}

}  // namespace
}  // namespace weft::test
