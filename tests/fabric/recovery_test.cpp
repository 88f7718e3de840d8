// Loses chosen packets, by taking a link down for an instant while they are on it.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

constexpr std::array kRecoveries{"go-back-n", "selective", "dcp"};

// Packets take 334 ns each from 5 ns on, and are on the link for 10 ns more.
const std::string kFourPackets =
    "topology: {kind: custom, hosts: [H0, H4], switches: [S], links: [\n"
    "  {between: [H0, S], delay: 10ns}, {between: [S, H4], delay: 2us}]}\n" +
    one_flow("16KiB");

std::string cuts(std::initializer_list<std::pair<int, int>> spans_in_ns) {
  std::string faults = "faults=[";
  for (const auto& [from, to] : spans_in_ns) {
    faults += fmt::format(
        "{{link: H0-S, at: {}ns, down: true}}, {{link: H0-S, at: {}ns, down: false}},", from, to);
  }
  return faults + "]";
}

class Recovery : public AtEachFidelity {
 protected:
  static Result with(const std::string& recovery, const std::string& faults) {
    return run(kFourPackets, {"nic={timeout: 20us, part: 8, recovery: " + recovery + "}", faults});
  }
};

INSTANTIATE_TEST_SUITE_P(At, Recovery, each_fidelity(), fidelity_name);

TEST_P(Recovery, TheLastPacketIsSentAgainAfterATimeOut) {
  for (const std::string recovery : kRecoveries) {
    const Result result = with(recovery, cuts({{1200, 1201}}));
    EXPECT_EQ(result.status(), "complete") << recovery;
    EXPECT_EQ(result.incidents("drop", "link_down", "H0-S/0"), 1);
    // DCP sends the whole part again.
    EXPECT_EQ(result.incidents("resend", "timeout"), recovery == "dcp" ? 4 : 1);
    // From the last acknowledgement, at 5.1 us: one to one and a quarter time-outs, and a crossing.
    EXPECT_GT(result["flows.0.finish_ns"], 5100 + 20'000 + 2400);
    EXPECT_LT(result["flows.0.finish_ns"], 5200 + 25'000 + 3600);
  }
}

TEST_P(Recovery, WithNoneALostLastPacketOrAcknowledgementEndsTheRunToo) {
  const Result last = run(kFourPackets, {cuts({{1200, 1201}})});
  EXPECT_EQ(last["flows.0.delivered_bytes"], 3 * 4096);
  // Both acknowledgements of the first window are lost, so it never opens.
  const Result stalled = run(kFourPackets, {"nic.window=8KiB", cuts({{3000, 9000}})});
  EXPECT_EQ(stalled["flows.0.delivered_bytes"], 2 * 4096);
  for (const Result& result : {last, stalled}) {
    EXPECT_EQ(result.status(), "incomplete");
    EXPECT_EQ(result.text("/flows/0/unfinished"), "packets were lost, with no recovery");
  }
}

TEST_P(Recovery, WithNoneALostPacketEndsTheRunAndNamesTheFlow) {
  for (const char* window : {"nic.window=none", "nic.window=8KiB"}) {
    const Result result = run(kFourPackets, {window, cuts({{500, 501}})});
    EXPECT_EQ(result.status(), "incomplete");
    EXPECT_EQ(result["flows.0.delivered_bytes"], 3 * 4096);
    EXPECT_THAT(result.text("/flows/0/unfinished"), HasSubstr("no recovery"));
  }
}

TEST_P(Recovery, LostAcknowledgementsBringDuplicatesAndOneCompletion) {
  for (const std::string recovery : kRecoveries) {
    const Result result = with(recovery, cuts({{3000, 9000}}));
    EXPECT_EQ(result.status(), "complete") << recovery;
    EXPECT_EQ(result["control.dropped"], 4);
    EXPECT_EQ(result["packets.delivered"], 8);
    EXPECT_EQ(result["flows.0.delivered_bytes"], 16384);
    EXPECT_LT(result["flows.0.finish_ns"], 4000);
    EXPECT_GT(result["flows.0.acknowledged_ns"], 20'000);
  }
}

TEST_P(Recovery, ALostResendTakesAnotherTimeOut) {
  for (const std::string recovery : kRecoveries) {
    const Result result = with(recovery, cuts({{1200, 1201}, {20'000, 35'000}}));
    EXPECT_EQ(result.status(), "complete") << recovery;
    EXPECT_EQ(result["packets.retransmitted"], recovery == "dcp" ? 8 : 2);
    EXPECT_GT(result["flows.0.finish_ns"], 45'000);
  }
}

TEST_P(Recovery, GoBackNSendsOneNakForAGap) {
  const Result once = with("go-back-n", cuts({{500, 501}}));
  EXPECT_EQ(once.incidents("resend", "gap"), 3);
  EXPECT_EQ(once["ports.1.tx_packets"], 4 + 1);
  EXPECT_LT(once["flows.0.finish_ns"], 10'000);

  // The packet that it asked for is lost again, and the two after it bring no second NAK.
  const Result twice = with("go-back-n", cuts({{500, 501}, {5300, 5301}}));
  EXPECT_EQ(twice.incidents("resend", "gap"), 3);
  EXPECT_EQ(twice.incidents("resend", "timeout"), 3);
  EXPECT_EQ(twice["ports.1.tx_packets"], 4 + 1);
}

TEST_P(Recovery, RetriesRunOutAndSaySo) {
  for (const std::string recovery : kRecoveries) {
    const Result result = run(kFourPackets, {"nic={retries: 3, recovery: " + recovery + "}",
                                             "faults=[{link: S-H4, down: true}]"});
    EXPECT_EQ(result.status(), "incomplete");
    EXPECT_EQ(result.text("/flows/0/unfinished"), "retries ran out");
    EXPECT_EQ(result["packets.dropped"], 4 * (1 + 3)) << recovery;
  }
}

TEST_P(Recovery, ASenderThatGetsNoGrantAlsoGivesUp) {
  const Result result =
      run(kFourPackets, {"nic={recovery: go-back-n, congestion: gse, timeout: 10us}",
                         "faults=[{link: S-H4, down: true}]"});
  EXPECT_EQ(result.text("/flows/0/unfinished"), "retries ran out");
}

TEST_P(Recovery, ExactlyTheTrimmedPacketsAreSentAgain) {
  for (const char* recovery : {"nic.recovery=selective", "nic.recovery=dcp"}) {
    const Result result =
        run("topology: {kind: star, hosts: 4}\nswitch: {flow_control: trim}\n"
            "traffic: {pattern: incast, flow_size: 200kB}",
            {recovery});
    EXPECT_EQ(result.status(), "complete");
    EXPECT_GT(result["packets.trimmed"], 20);
    EXPECT_EQ(result.incidents("trim", "queue_limit", "S0-H0/0"), result["packets.trimmed"]);
    EXPECT_EQ(result.incidents("resend", "trim"), result["packets.trimmed"]);
    EXPECT_EQ(result["packets.delivered"], 3 * 49);
  }
}

TEST_P(Recovery, ALinkGivesBackTheCreditOfWhatItLoses) {
  // With credit for two packets, a leak would stop the flow at its second loss.
  const Result result = run(kRig + one_flow("200kB") +
                            "link: {loss: 5%}\nswitch: {buffer: 9KiB}\n"
                            "nic: {recovery: selective}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result["packets.dropped"], 4);
}

TEST(Wrap, SerialNumbersGoRightRoundWithinOneMessage) {
  const Result result =
      run("topology: {kind: custom, hosts: [H0, H4], links: [{between: [H0, H4]}]}\n"
          "link: {delay: 50ns, loss: 1e-5}\npacket: {payload: 1B}\nnic: {recovery: selective, "
          "ack_every: 8}\n" +
          one_flow("16800kB"));
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result["packets.retransmitted"], 100);
}

TEST_P(Recovery, TimersAndStampsWrapInMidFlow) {
  // The 32-bit timer comes round 2,048 cycles after 2^32, and each time-out spans that.
  const Result result =
      run(kFourPackets, {"traffic.flows.0.start=4294967296ns",
                         "nic={timeout: 20us, recovery: selective, congestion: nscc}",
                         "faults=[{link: H0-S, at: 4294968496ns, down: true}, {link: H0-S, "
                         "at: 4294968497ns, down: false}]"});
  EXPECT_EQ(result.incidents("resend", "timeout"), 1);
  EXPECT_NEAR(result["flows.0.finish_ns - flows.0.start_ns"], 30'000, 2600);
}

TEST(NoRecovery, AcknowledgesEveryPacketWhereOneCanOvertakeAndTheWindowCanShrink) {
  const std::string yaml =
      kRig + one_flow("1MB") + "nic: {congestion: nscc, recovery: none, ack_every: 4}";
  EXPECT_EQ(plan_of(yaml).nic_spec().ack_every, 4);
  for (const char* reorders : {"nic.spray=oblivious", "switch.balancing=adaptive"})
    EXPECT_EQ(plan_of(yaml, {reorders}).nic_spec().ack_every, 1) << reorders;
}

TEST(Dcp, KeepsItsPartsShortEnoughToCrossLossyLinks) {
  const Result result =
      run("topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4}\n" +
          one_flow("4MB") + "preset: ant\nlink: {rate: 400Gbps, delay: 2us, loss: 0.5%}");
  EXPECT_EQ(result.status(), "complete");
}

}  // namespace
}  // namespace weft::test
