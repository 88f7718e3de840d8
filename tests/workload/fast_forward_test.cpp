// Skipping steady transfers, beside formulas and beside the whole run.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>

#include "accuracy/long_scenario.hpp"
#include "fast_forward/fair_shares.hpp"
#include "fast_forward/pooled_windows.hpp"
#include "support/runs.hpp"
#include "system/rng.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

/// Of payload, on a link of 100 Gb/s.
constexpr double kPayloadPerNs = 12.5 * 4096 / 4178;
const std::string kSkippingStar = "fast_forward: true\ntopology: {kind: star, hosts: 4}\n";
const std::string kLongFlow =
    kSkippingStar + "traffic: {flows: [{from: H0, to: H1, size: 10GB}]}\n";

void expect_within(double actual, double expected, double share) {
  EXPECT_NEAR(actual, expected, share * expected);
}

/// The job's time is within 1% of the whole run's, and at least so much is skipped.
void expect_as_whole(const std::string& yaml, double skipped) {
  const Result result = run(yaml, {"fast_forward=true"});
  SCOPED_TRACE(yaml);
  expect_within(result["jobs.0.time_ns"], run(yaml)["jobs.0.time_ns"], 0.01);
  EXPECT_GE(result["fast_forward.skipped_share"], skipped);
}

/// By link: the share of it that the streams take, for each unit of their rates.
std::vector<double> costs_of(const std::vector<Footprint>& footprints,
                             const std::vector<bool>& is_counted, int links) {
  std::vector<double> costs(links);
  for (std::size_t stream = 0; stream < footprints.size(); ++stream) {
    for (const Footprint::Use& use : footprints[stream].uses)
      costs[use.link] += is_counted[stream] ? use.ps_per_byte : 0;
  }
  return costs;
}

/// Raises all rates together, and freezes those on each link as it fills.
std::vector<double> by_progressive_filling(const std::vector<Footprint>& footprints,
                                           std::vector<bool> is_rising, int links) {
  std::vector<double> rates(footprints.size());
  std::vector<double> room(links, 1);
  while (std::ranges::count(is_rising, true) > 0) {
    const std::vector<double> costs = costs_of(footprints, is_rising, links);
    double rise = INFINITY;
    for (int link = 0; link < links; ++link) {
      if (costs[link] > 0) rise = std::min(rise, room[link] / costs[link]);
    }
    for (int link = 0; link < links; ++link) room[link] -= rise * costs[link];
    for (std::size_t stream = 0; stream < rates.size(); ++stream) {
      rates[stream] += is_rising[stream] ? rise : 0;
      for (const Footprint::Use& use : footprints[stream].uses)
        is_rising[stream] = is_rising[stream] && room[use.link] > 1e-12;
    }
  }
  return rates;
}

TEST(FairShares, AreThoseOfProgressiveFillingAfterEachChange) {
  constexpr int kLinks = 8;
  constexpr int kStreams = 20;
  Rng rng(Seed(1));
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Footprint> footprints(kStreams);
    for (Footprint& footprint : footprints) {
      for (int link = rng.below(4); link < kLinks; link += 1 + rng.below(4))
        footprint.uses.push_back({link, 1.0 + rng.below(4), false});
    }
    FairShares shares(footprints);
    std::vector<bool> is_active(kStreams);
    std::vector<double> rates(kStreams);
    for (int change = 0; change < 60; ++change) {
      const int stream = rng.below(kStreams);
      is_active[stream].flip();
      is_active[stream] ? shares.start(stream) : shares.stop(stream);
      rates[stream] = 0;
      for (const int changed : shares.solve()) rates[changed] = shares.rate(changed);
      ASSERT_THAT(rates, testing::Pointwise(testing::DoubleNear(1e-3),
                                            by_progressive_filling(footprints, is_active, kLinks)))
          << trial << ' ' << change;
    }
  }
}

TEST(PooledWindows, PoolOnlyEqualSharesAndStartAfreshAfterAPause) {
  const Time length{1000};
  PooledWindows pool;
  std::optional<double> efficiency;
  for (int nic = 0; nic < 40; ++nic) {
    EXPECT_EQ(pool.add(10, 20 + nic, length, length), std::nullopt);
    efficiency = pool.add(nic % 2 == 0 ? 93 : 99, 100, length, length);
  }
  EXPECT_THAT(efficiency, testing::Optional(testing::DoubleEq(0.96)));
  EXPECT_EQ(pool.add(96, 100, length, 10 * length), std::nullopt);
}

TEST(FastForward, CarriesALoneFlowAtItsLinksRateAndSaysHowMuchItSkipped) {
  const Result result = run(kLongFlow);
  expect_within(result["flows.0.finish_ns"], 1e10 / kPayloadPerNs, 0.001);
  EXPECT_EQ(result["flows.0.delivered_bytes"], 1e10);
  EXPECT_LT(result["packets.injected"], 1000);
  EXPECT_NEAR(result["fast_forward.skipped_bytes + 4096 * packets.injected"], 1e10, 4096);
  EXPECT_GT(result["fast_forward.skipped_share"], 0.999);
  EXPECT_NEAR(result["load.accepted"], 1, 0.001);
  EXPECT_TRUE(result.json.at_pointer("/ports/0/utilisation").is_null());
}

TEST(FastForward, FindsARateThatAWindowSets) {
  const Settings window{"nic.window=8KiB"};
  const double per_byte = run(kLongFlow, {window[0], "fast_forward=false",
                                          "traffic.flows.0.size=10MB"})["flows.0.finish_ns"] /
                          1e7;
  const Result result = run(kLongFlow, window);
  expect_within(result["flows.0.finish_ns"], per_byte * 1e10, 0.002);
  EXPECT_GT(result["fast_forward.skipped_share"], 0.99);
}

TEST(FastForward, ANewFlowEndsASkip) {
  for (const char* stack : {"infiniband", "roce", "uec", "ant", "gse"}) {
    const Result result =
        run(kSkippingStar +
                "traffic: {flows: [{from: H0, to: H1, size: 4GB}, {from: H2, to: H1, size: 1GB, "
                "start: 100ms}]}",
            {fmt::format("preset={}", stack)});
    SCOPED_TRACE(stack);
    // They share H1's link equally, and it is never idle.
    expect_within(result["flows.1.finish_ns"] - 1e8, 2e9 / kPayloadPerNs, 0.03);
    expect_within(result["flows.0.finish_ns"], 5e9 / kPayloadPerNs, 0.03);
    EXPECT_EQ(result["sum(flows.*.delivered_bytes)"], 5e9);
    EXPECT_GT(result["fast_forward.skipped_share"], 0.9);
  }
}

TEST(FastForward, AShortFlowFindsTheLinkBusy) {
  const std::string yaml = kSkippingStar +
                           "traffic: {flows: [{from: H0, to: H1, size: 100MB}, {from: H2, to: H1, "
                           "size: 400kB, start: 4ms}]}";
  expect_within(run(yaml)["flows.1.finish_ns"] - 4e6, 2 * 400e3 / kPayloadPerNs, 0.1);
}

TEST(FastForward, AOnePacketFlowFindsTheQueueThatOthersKeep) {
  const std::string yaml = kSkippingStar +
                           "traffic: {flows: [{from: H0, to: H1, size: 100MB}, {from: H2, to: H1, "
                           "size: 100MB}, {from: H2, to: H1, size: 1kB, start: 8ms}]}";
  const std::string time = "flows.2.finish_ns - flows.2.start_ns";
  const Result result = run(yaml);
  expect_within(result[time], run(yaml, {"fast_forward=false"})[time], 0.1);
  EXPECT_GT(result["fast_forward.skipped_share"], 0.9);
}

TEST(FastForward, AShortFlowFindsAQueueThatFillsSlowly) {
  const std::string yaml = kSkippingStar +
                           "switch: {flow_control: pfc, shared_buffer: 16MiB}\n"
                           "traffic: {flows: [{from: H0, to: H1, size: 100MB}, {from: H2, to: H1, "
                           "size: 100MB}, {from: H0, to: H1, size: 50kB, start: 8ms}]}";
  const std::string time = "flows.2.finish_ns - flows.2.start_ns";
  expect_within(run(yaml)[time], run(yaml, {"fast_forward=false"})[time], 0.1);
}

TEST(FastForward, AFlowMeetsTheAcknowledgementsOfOneThatGoesTheOtherWay) {
  const std::string yaml = kSkippingStar +
                           "preset: roce\npacket: {payload: 1KiB}\n"
                           "traffic: {flows: [{from: H0, to: H1, size: 40MB}, {from: H1, to: H0, "
                           "size: 20MB, start: 500us}]}";
  const Result result = run(yaml);
  const Result whole = run(yaml, {"fast_forward=false"});
  for (const char* time : {"flows.0.finish_ns", "flows.1.finish_ns - flows.1.start_ns"})
    expect_within(result[time], whole[time], 0.01);
}

TEST(FastForward, AWindowHoldsAStreamBackOnceItsRivalsHaveEnded) {
  const ScratchFolder folder;
  const std::string trace = folder.write("sends.goal", R"(num_ranks 4
rank 0 {
a: send 100000000b to 1
b: send 10000000b to 2
c: send 10000000b to 3
}
rank 1 {
a: recv 100000000b from 0
}
rank 2 {
a: recv 10000000b from 0
}
rank 3 {
a: recv 10000000b from 0
}
)");
  expect_as_whole(
      "topology: {kind: star, hosts: 4}\nnic: {window: 16KiB}\ntraffic: {file: " + trace + "}",
      0.5);
}

TEST(FastForward, EachSizeOfMessageHasItsOwnRate) {
  const std::string yaml =
      kSkippingStar + "traffic: {perftest: bandwidth, size: [1KiB, 64KiB, 64B], iterations: 5000}";
  const Result result = run(yaml);
  const Result whole = run(yaml, {"fast_forward=false"});
  for (int row = 0; row < 3; ++row) {
    const std::string rate = fmt::format("jobs.0.results.{}.bw_average_gbps", row);
    expect_within(result[rate], whole[rate], 0.01);
  }
}

TEST(FastForward, AFaultEndsASkip) {
  const Result slower = run(kLongFlow + "faults: [{link: H1-S0, at: 200ms, rate: 25Gbps}]");
  expect_within(slower["flows.0.finish_ns"], 2e8 + 4 * (1e10 / kPayloadPerNs - 2e8), 0.001);

  const Result cut = run(kLongFlow +
                             "faults: [{link: H1-S0, at: 200ms, down: true}, {link: H1-S0, at: "
                             "200.1ms, down: false}]",
                         {"preset=uec"});
  EXPECT_EQ(cut.status(), "complete");
  EXPECT_GT(cut["packets.dropped"], 0);
  EXPECT_GT(cut["fast_forward.skipped_share"], 0.99);
}

TEST(FastForward, AStopOrASpanCountsWhatCameWithinIt) {
  const Result result = run(kLongFlow + "stop: 300ms\nmeasure: {from: 100ms, to: 200ms}");
  EXPECT_EQ(result.status(), "incomplete");
  expect_within(result["flows.0.delivered_bytes"], 3e8 * kPayloadPerNs, 0.001);
  expect_within(result["flows.0.window_goodput_gbps"], 8 * kPayloadPerNs, 0.001);
}

TEST(FastForward, ARingTakesTheTimeOfItsBytes) {
  const Result result =
      run(kSkippingStar + "traffic: {collective: all-reduce, algorithm: ring, size: 64GB}");
  expect_within(result["jobs.0.time_ns"], 2 * 0.75 * 64e9 / kPayloadPerNs, 0.001);
}

TEST(FastForward, SmallSizesAfterALargeOneStillGoAsPackets) {
  const std::string yaml = kSkippingStar + "traffic: {collective: all-gather, size: [64MB, 1kB]}";
  const std::string time = "jobs.0.results.1.time_us";
  expect_within(run(yaml)[time], run(yaml, {"fast_forward=false"})[time], 0.02);
}

// Two rings cross the slow link, whose queue holds whole slices of each.
TEST(FastForward, SlicesThatFitInAQueueLeaveItInTheirOrder) {
  expect_as_whole(R"(
preset: ctp
topology: {kind: full-mesh, dimensions: [4, 2]}
link: {rate: 400Gbps, delay: 1us}
traffic:
  {model: {layers: 2, hidden: 2048, heads: 16, vocabulary: 8192}, sequence: 2048, batch: 2,
   plan: {tp: 8}}
faults: [{link: R1-R3/0, at: 200us, rate: 50Gbps}]
)",
                  0.5);
}

// The latest slice to be posted is the most urgent, and has yet to be granted.
TEST(FastForward, AMessageThatAwaitsItsGrantHoldsUpNoOther) {
  expect_as_whole(
      "{preset: gse, topology: {kind: star, hosts: 4}, link: {delay: 5us}, "
      "traffic: {collective: all-reduce, algorithm: ring, size: 128MB, slice: 1MiB}}",
      0.8);
}

TEST(FastForward, ASenderThatWaitsForItsOwnMessagesKeepsItsPace) {
  const auto sends = [](const char* preset, const char* size, int depth) {
    return fmt::format(
        "{{preset: {}, topology: {{kind: star, hosts: 2}}, link: {{delay: 2us}}, "
        "traffic: {{perftest: bandwidth, size: {}, tx_depth: {}, iterations: 300}}}}",
        preset, size, depth);
  };
  for (const int depth : {1, 2, 3}) {
    expect_as_whole(sends("[]", "64KiB", depth), 0.8);
    expect_as_whole(sends("gse", "128KiB", depth), 0);
    expect_as_whole(sends("gse", "512KiB", depth), 0.8);
  }
}

// H5's round trip grows if H4 no longer has to acknowledge H3, and so fills H5's link.
TEST(FastForward, AWindowIsMeasuredAmongAllTheAcknowledgementsThatBearOnIt) {
  expect_as_whole(
      "{preset: uec, topology: {kind: star, hosts: 12}, nic: {for: {H5: {window: 28KiB}}}, "
      "traffic: {collective: all-reduce, algorithm: ring, size: 24MB}}",
      0.5);
}

// The broadcast's streams pause between slices, and so keep leaving the all-to-all's alone.
TEST(FastForward, ANeighbourThatPausesBrieflyStartsNoSkip) {
  const std::string yaml = long_scenario(222, 8000).yaml + "stop: 5ms";
  expect_within(run(yaml, {"fast_forward=true"})["jobs.1.time_ns"], run(yaml)["jobs.1.time_ns"],
                0.02);
}

// The NVSwitches' planes reorder packets, and nothing acknowledges them.
TEST(FastForward, TheRestOfAMessageWaitsForASlotThatIsStillInUse) {
  expect_as_whole(
      "{seed: 62, preset: dgx-a100, topology: {servers: 2}, "
      "traffic: {collective: all-to-all, size: 500MB}}",
      0.5);
}

TEST(FastForward, RelayedMessagesAllArrive) {
  const std::string yaml = R"(
preset: nvswitch-ib
topology: {servers: 2, rail_only: true}
traffic: {collective: all-to-all, size: 64MB, hosts: [H0, H1, H8, H9]}
faults: [{link: H0-T0, at: 300us, rate: 200Gbps}]
)";
  const Result result = run(yaml, {"fast_forward=true"});
  expect_within(result["jobs.0.time_ns"], run(yaml)["jobs.0.time_ns"], 0.02);
  EXPECT_GT(result["fast_forward.skipped_share"], 0.5);
}

TEST(FastForward, IsNearTheWholeRunUnderEachStack) {
  double skipped = 0;
  for (int number = 101; number <= 109; ++number) {
    const std::string yaml = long_scenario(number, 1000).yaml;
    const Result result = run(yaml, {"fast_forward=true"});
    SCOPED_TRACE(yaml);
    expect_within(result["jobs.0.time_ns"], run(yaml)["jobs.0.time_ns"], 0.02);
    skipped += result["fast_forward.skipped_share"] / 9;
  }
  EXPECT_GT(skipped, 0.25);
}

TEST(FastForward, EqualRunsGiveEqualBytes) {
  const std::string yaml = long_scenario(3, 1000).yaml + "fast_forward: true";
  EXPECT_EQ(boost::json::serialize(run(yaml).json), boost::json::serialize(run(yaml).json));
}

TEST(FastForward, SaysWhereItCannotBeUsed) {
  for (const char* setting : {"fidelity=cycle", "host={}", "watch.ports=[H0]"}) {
    const Plan plan = plan_of(kLongFlow, {setting});
    EXPECT_FALSE(plan.fast_forward) << setting;
    EXPECT_THAT(plan.warnings, testing::Contains(HasSubstr("fast_forward has no effect")));
  }
  const ScratchFolder folder;
  const std::string file = folder.write("long.yaml", kLongFlow);
  EXPECT_THAT(weft({"run", file, "--jobs", "2"}).err, HasSubstr("needs the run in one process"));
  EXPECT_THAT(weft({"run", file, "--energy"}).err, HasSubstr("needs every packet"));
}

}  // namespace
}  // namespace weft::test
