#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

class FlowControlling : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, FlowControlling, each_fidelity(), fidelity_name);

const std::string kIncast =
    "topology: {kind: star, hosts: 4}\ntraffic: {pattern: incast, flow_size: 200kB}\n";

TEST(Pfc, DefaultHeadroomNeverDropsFromOneMetreToTenKilometres) {
  int round = 0;
  for (const int metres : {1, 30, 1000, 10'000}) {
    for (const int rate : {25, 100, 400}) {
      for (const int payload : {47, 1024, 9000}) {
        // Every link fills, from hosts and from switches, behind an output that barely drains.
        const std::int64_t bytes =
            (std::int64_t{10} * metres * rate / 8 + 150'000) * 3 * payload / (payload + 82);
        const std::string yaml = fmt::format(
            "topology: {{kind: custom, hosts: [H0, H1, H2], switches: [A, B], links: [{{between: "
            "[H1, A]}},\n"
            "  {{between: [H2, A]}}, {{between: [A, B]}}, {{between: [B, H0], rate: 100Mbps, "
            "delay: 5ns}}]}}\n"
            "link: {{rate: {}Gbps, delay: {}ns}}\npacket: {{payload: {}B}}\n"
            "switch: {{flow_control: pfc, buffer: 32KiB, speedup: {}, forwarding: {}}}\n"
            "traffic: {{pattern: incast, flow_size: {}B}}\nfidelity: {}\n",
            rate, 5 * metres, payload, 1 + round % 2,
            round % 4 < 2 ? "cut-through" : "store-and-forward", bytes,
            metres <= 30 || (rate == 25 && payload > 47) ? "cycle" : "tlm");
        ++round;
        const Result result = run(yaml);
        ASSERT_EQ(result.status(), "complete") << yaml;
        ASSERT_GT(result.incidents("pause", "xoff", "B-A/0"), 0) << yaml;
        ASSERT_GT(result.incidents("pause", "xoff", "A-H1/0"), 0) << yaml;
      }
    }
  }
}

TEST_P(FlowControlling, TooLittleHeadroomDropsAndCountsIt) {
  const Result result =
      run(kIncast + "switch: {flow_control: pfc, buffer: 32KiB, pfc: {headroom: 5kB}}");
  EXPECT_EQ(result.status(), "incomplete");
  EXPECT_GT(result["packets.dropped"], 0);
  EXPECT_EQ(result.incidents("drop", "headroom"), result["packets.dropped"]);
}

TEST_P(FlowControlling, APauseAndItsResumeInOneInstantLeaveTheLaneOpen) {
  // With a threshold of nothing, each arrival pauses and each departure resumes, often in one
  // cycle.
  const Result result = run(
      "topology: {kind: star, hosts: 5}\nlink: {delay: 1ns}\npacket: {payload: 32B, overhead: 0B}\n"
      "switch: {flow_control: pfc, latency: 5ns, pfc: {xoff: 0B, xon: 0B, response: 0ns}}\n" +
      one_flow("32kB"));
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result["control.pauses"], 100);
}

TEST_P(FlowControlling, APauseStopsOneLaneAndNotTheOther) {
  const Result result = run(
      "topology: {kind: custom, hosts: [H0, H1, H2], switches: [S], links: [{between: [H0, S]},\n"
      "  {between: [S, H1], rate: 10Gbps}, {between: [S, H2]}]}\n"
      "switch: {flow_control: pfc, virtual_lanes: 2, buffer: 64KiB}\nmeasure: {from: 20us, to: "
      "80us}\nstop: 90us\n"
      "traffic: {flows: [{from: H0, to: H1, size: 1GB, lane: 0}, {from: H0, to: H2, size: 1GB, "
      "lane: 1}]}");
  EXPECT_GT(result["control.pauses"], 0);
  EXPECT_NEAR(result["flows.0.window_goodput_gbps"], 9.8, 0.1);
  EXPECT_NEAR(result["flows.1.window_goodput_gbps"], 88.2, 4);
}

TEST_P(FlowControlling, PausesRoundARingAreNamedAsDeadlockWhateverTimersRun) {
  const Result result =
      run(RingOfSwitches(7, 3, "400Gbps").yaml() +
          "nic: {recovery: go-back-n}\nswitch: {flow_control: pfc, buffer: 9KiB}");
  EXPECT_EQ(result.status(), "deadlocked");
  EXPECT_EQ(result["count(deadlock.*.port)"], 7);
}

TEST_P(FlowControlling, EveryOtherDropHasItsPlaceAndReason) {
  // Three senders of 49 packets share a link, so all but a short queue of two thirds is lost.
  const Result share = run(kIncast + "switch: {flow_control: drop, buffer: 100kB, alpha: 0.125}");
  EXPECT_NEAR(share.incidents("drop", "queue_share", "S0-H0/0"), 2 * 49, 10);

  // A tenth of 1,000 packets, and four deviations.
  const std::string thousand = "packet: {payload: 64B}\n" + one_flow("64000B");
  const Result injected =
      run(thousand +
          "topology: {kind: star, hosts: 5}\nswitch: {flow_control: drop, injected_loss: 10%}");
  EXPECT_NEAR(injected.incidents("drop", "injected", "S0-H0/0"), 100, 38);
  const Result lossy =
      run(thousand +
          "topology: {kind: custom, hosts: [H0, H4], links: [{between: [H0, H4], loss: 10%}]}");
  EXPECT_NEAR(lossy.incidents("drop", "link_loss", "H0-H4/0"), 100, 38);

  const Result headers = run(
      "topology: {kind: star, hosts: 8}\ntraffic: {pattern: incast, load: 1, size: 1024B}\n"
      "switch: {flow_control: trim, queue_limit: 8KiB, control_buffer: 4KiB, control_weight: 0.1}\n"
      "measure: {from: 10us, to: 40us}");
  EXPECT_GT(headers["control.dropped"], 0);
  EXPECT_EQ(headers.incidents("drop", "control_full"),
            headers["control.dropped + packets.dropped"]);
}

TEST_P(FlowControlling, TailDropCountsEachPacketByPlaceAndReason) {
  const Result by_queue = run(kIncast + "switch: {flow_control: drop, queue_limit: 20kB}");
  EXPECT_GT(by_queue["packets.dropped"], 80);
  EXPECT_EQ(by_queue.incidents("drop", "queue_limit", "S0-H0/0"), by_queue["packets.dropped"]);

  const Result by_input = run(kIncast + "switch: {flow_control: drop, buffer: 20kB}");
  EXPECT_GT(by_input.incidents("drop", "buffer_full", "S0-H1/0"), 20);
  EXPECT_EQ(by_input.incidents("drop", "buffer_full"), by_input["packets.dropped"]);
}

TEST_P(FlowControlling, EachLaneHasItsOwnThresholds) {
  const Result result = run(
      "topology: {kind: star, hosts: 3}\nnic: {recovery: selective}\n"
      "switch: {flow_control: trim, virtual_lanes: 2, queue_limit: none, lanes: [\n"
      "  {queue_limit: 10kB}, {ecn: {min: 0B, max: 0B}}]}\n"
      "traffic: {flows: [{from: H1, to: H0, size: 200kB, lane: 0}, {from: H2, to: H0, size: 200kB, "
      "lane: 1}]}");
  EXPECT_GT(result["flows.0.retransmitted"], 0);
  EXPECT_EQ(result["flows.1.retransmitted"], 0);
  EXPECT_NEAR(result["packets.marked"], 45, 4);  // of the second flow's 49
}

TEST_P(FlowControlling, PacketsInThePipelineAreNoQueueToMark) {
  const Result result = run(kRig + one_flow("1MB") + "preset: roce\nswitch: {latency: 800ns}");
  EXPECT_EQ(result["packets.marked"], 0);
}

TEST(Trimming, HeadersLeaveRoomForDataInAWideIncast) {
  for (const std::string preset : {"uec", "ant"}) {
    const Result result =
        run("topology: {kind: star, hosts: 256}\ntraffic: {pattern: incast, flow_size: 200kB}\n"
            "stop: 20ms\npreset: " +
            preset);
    EXPECT_EQ(result.status(), "complete") << preset;
    EXPECT_LT(result["max(flows.*.finish_ns)"], 2 * 255 * 200e3 * 8 / 100) << preset;
  }
}

TEST(Trimming, AHotQueueLeavesRoomInItsInputHoweverLongTheLinks) {
  const Result result = run(
      "topology: {kind: leaf-spine, leaves: 2, spines: 1, hosts_per_leaf: 2, parallel_links: 2}\n"
      "link: {delay: 20us}\nswitch: {flow_control: trim}\nnic: {recovery: dcp, spray: oblivious}\n"
      "faults: [{link: T1-H2, rate: 10Gbps}]\n"
      "traffic: {flows: [{from: H0, to: H2, size: 10MB}, {from: H1, to: H3, size: 10MB}]}");
  EXPECT_GT(result["packets.trimmed"], 1000);
  EXPECT_EQ(result.incidents("trim", "buffer_full"), 0);
}

TEST_P(FlowControlling, AnInputThatStreamsElsewhereStillGetsItsTurn) {
  // H1's link is full of the first flow, so its input is busy nearly all the time.
  const Result result =
      run("topology: {kind: star, hosts: 5}\nmeasure: {from: 20us, to: 120us}\nstop: 120us\nnic: "
          "{window: 64KiB}\n"
          "traffic: {flows: [{from: H1, to: H4, size: 1GB}, {from: H2, to: H0, size: 1GB},\n"
          "  {from: H3, to: H0, size: 1GB}, {from: H1, to: H0, size: 4096B, start: 30us}]}");
  // Its crossing, a packet ahead of it at the NIC, what is staged, and two rounds of three inputs.
  EXPECT_LT(result["flows.3.finish_ns - flows.3.start_ns"], 1450 + 9 * 334.24);
}

TEST_P(FlowControlling, CfsServesUrgentTrafficFirstAtANicAndStarvesNothing) {
  const Result result = run(
      "topology: {kind: star, hosts: 3}\nnic: {cfs: true, cfs_weight: 9}\nmeasure: {from: 10us, "
      "to: 110us}\nstop: 110us\n"
      "traffic: {flows: [{from: H0, to: H1, size: 1GB, hideable: true}, {from: H0, to: H2, size: "
      "1GB}]}");
  EXPECT_NEAR(result["flows.0.window_goodput_gbps"], 9.8, 0.4);
  EXPECT_NEAR(result["flows.1.window_goodput_gbps"], 88.2, 0.4);
}

}  // namespace
}  // namespace weft::test
