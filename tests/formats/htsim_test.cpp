#include <regex>

#include "formats/files.hpp"

namespace weft::test {
namespace {

using testing::IsSupersetOf;

/// With the counts that its lines need.
std::string matrix(const std::string& lines) {
  const auto count = [&](const char* pattern) {
    const std::regex sought(pattern);
    return std::to_string(
        std::distance(std::sregex_iterator(lines.begin(), lines.end(), sought), {}));
  };
  return "Nodes 16\nConnections " + count("->") + "\nTriggers " + count("trigger id") +
         "\nFailures " + count("failure") + "\n" + lines;
}

class Matrix : public WithAFile {};

TEST_F(Matrix, GivesItsFlowsWithFieldsInAnyOrder) {
  const std::string yaml = traffic(
      matrix("0->1 id 7 start 1.5 size 5000000000\n3 -> 2 size 0 START 0.000000 prio 1 # idle\n"));
  const Plan plan = plan_of(yaml);
  EXPECT_EQ(flows_of(plan), "F7 H0 H1 5000000000 1500000\nF2 H3 H2 0 0\n");
  for (const char* words : {"microseconds", "generators", "empty message", "prio has no effect"})
    EXPECT_THAT(plan.warnings, warns(words));
  EXPECT_EQ(plan_of(yaml, {"traffic.start_unit=ns"}).traffic.flows[0].start, Time{1500});
}

TEST_F(Matrix, AnEmptyFlowEndsAndDeliversNothing) {
  for (const char* stack : {"preset=none", "preset=uec"}) {
    const Result result = run(traffic(matrix("0->1 start 0 size 0\n")), {stack});
    EXPECT_EQ(result.status(), "complete");
    EXPECT_EQ(result["flows.0.delivered_bytes"], 0);
  }
}

TEST_F(Matrix, WhatIsWrongIsRefusedAtItsLine) {
  expect_refusal(traffic("Nodes 4\nConnections 9\nTriggers 2\n0->1 start 0 size 1\n"), 2,
                 "declares Connections 9, and has 1; it declares Triggers 2, and has 0");
  for (const auto& [lines, cause] : std::vector<std::pair<std::string, std::string>>{
           {"0->16 start 0 size 1", "from 0 to 15"},
           {"0->9 start 0 size 1", "no host H9"},
           {"1->1 start 0 size 1", "sends to itself"},
           {"0->1 size 1", "either start or trigger"},
           {"0->1 start 0", "should have size"},
           {"0->1 start 0,5 size 1", "no comma"},
           {"0->1 start 0 size 1 size 2", "size twice"},
           {"0->1 start 0 size 1 colour red", "colour"},
           {"0->1 trigger 4 size 1", "no line defines trigger 4"},
           {"trigger id 1 barrier", "needs a count"},
           {"0->1 trigger 1 size 1\ntrigger id 1 oneshot", "gets 0 firings"},
           {"0->1 id 1 trigger 1 size 1 send_done_trigger 2\n1->2 id 2 trigger 2 size 1 "
            "send_done_trigger 1\ntrigger id 1 oneshot\ntrigger id 2 oneshot",
            "cannot start either: F2 (line 6)"}}) {
    expect_refusal(traffic(matrix(lines)), 5, cause);
  }
}

TEST_F(Matrix, NoRouteTakesAFailedLink) {
  std::string lines = "failure switch_type AGG switch_id 0 link_id 1\n";
  for (int from = 0; from < 4; ++from)
    lines += std::to_string(from) + "->15 start 0 size 100000\n15->" + std::to_string(from) +
             " start 0 size 100000\n";
  const Result result =
      run(traffic(matrix(lines), "{kind: fat-tree, radix: 4}"), {"nic.spray=oblivious"});
  EXPECT_EQ(result.status(), "complete");
  std::map<std::string, double> packets;
  for (const boost::json::value& port : result.json.at("ports").as_array())
    packets[std::string(port.at("link").as_string())] = port.at("tx_packets").to_number<double>();
  EXPECT_EQ(packets.at("A0-S1/0") + packets.at("S1-A0/0"), 0);
  EXPECT_GT(packets.at("A0-S0/0") * packets.at("S0-A0/0"), 0);
}

const std::string kEveryTrigger = matrix(
    "0->1 id 1 start 0 size 90000 send_done_trigger 1 recv_done_trigger 2\n"
    "2->3 id 2 start 0 size 10000 send_done_trigger 1 recv_done_trigger 3\n"
    "4->5 id 3 start 0 size 50000 send_done_trigger 4 recv_done_trigger 3\n"
    "6->7 id 4 trigger 1 size 100\n1->0 id 5 trigger 2 size 100\n"
    "7->6 id 6 trigger 3 size 100\n5->4 id 7 trigger 3 size 100\n"
    "4->2 id 8 trigger 4 size 100\n4->3 id 9 trigger 4 size 100\n"
    "trigger id 1 barrier count 2\ntrigger id 2 oneshot\ntrigger id 3 multishot\ntrigger id 4 "
    "oneshot\n");

TEST_F(Matrix, EachKindOfTriggerStartsItsFlows) {
  for (const char* level : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result = run(traffic(kEveryTrigger), {level});
    ASSERT_EQ(result.status(), "complete");
    // Between hosts it takes a link's 500 ns. A NIC tells its host of a message in 7 cycles, and up
    // to 2 more at `cycle`.
    EXPECT_NEAR(result["flows.F4.start_ns - flows.F1.acknowledged_ns"], 500, 1e-6);
    EXPECT_NEAR(result["flows.F5.start_ns - flows.F1.finish_ns"], 8, 1);
    EXPECT_NEAR(result["flows.F6.start_ns - flows.F2.finish_ns"], 508, 1);
    EXPECT_NEAR(result["flows.F7.start_ns - flows.F3.finish_ns"], 508, 1);
    EXPECT_EQ(result["flows.F8.start_ns"], result["flows.F3.acknowledged_ns"]);
    EXPECT_EQ(result["flows.F9.start_ns"], result["flows.F3.acknowledged_ns"]);
    EXPECT_GE(result["min(flows.*.slowdown)"], 1);
    EXPECT_EQ(run(traffic(kEveryTrigger), {level}, {.local_processes = 3}).text(""),
              result.text(""));
  }
}

TEST_F(Matrix, TriggersWorkOnRealHostsAndBesideJobs) {
  for (const char* setting : {"host={}", "traffic.jobs=[{collective: all-reduce, size: 1kB}]"}) {
    const Result result = run(traffic(kEveryTrigger), {setting});
    EXPECT_EQ(result.status(), "complete");
    EXPECT_NEAR(result["flows.F4.start_ns - flows.F1.acknowledged_ns"], 500, 1e-6);
  }
}

TEST_F(Matrix, AFlowWhoseTriggerIsLostSaysSo) {
  const Result result =
      run(traffic(kEveryTrigger), {"faults=[{link: H1-S0, at: 3us, down: true}]"});
  EXPECT_EQ(result.status(), "incomplete");
  EXPECT_EQ(result.text("/flows/3/unfinished"), "it waits for another that is unfinished");
  EXPECT_EQ(result.text("/flows/3/start_ns"), "null\n");
}

TEST_F(Matrix, MessagesOfOneConnectionGoBackToBack) {
  const std::string message = "0->1 id 1 msg start 0 size 40960\n";
  const std::string three = matrix(message + message + message);
  for (const char* level : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result = run(traffic(three), {level});
    const double each = 10 * (4096 + 82) * 0.08;
    EXPECT_NEAR(result["flows.1.finish_ns - flows.0.finish_ns"], each, 1);
    EXPECT_NEAR(result["flows.2.finish_ns - flows.1.finish_ns"], each, 1);
  }
}

TEST_F(Matrix, AMessageIsDoneAsItsLastPacketLeaves) {
  const std::string yaml = traffic(matrix(
      "0->1 id 1 msg 1 start 0 size 12288 send_done_trigger 1\n0->2 id 2 msg 1 trigger 1 size 1\n"
      "0->3 id 3 msg 1 trigger 1 size 1\ntrigger id 1 oneshot\n"));
  for (const char* setting : {"fidelity=tlm", "fidelity=cycle", "nic.window=2BDP"}) {
    // The NIC takes five cycles to send the first.
    EXPECT_NEAR(run(yaml, {setting})["flows.1.start_ns"], 15 + 3 * (4096 + 82) * 0.08, 2)
        << setting;
  }
}

TEST_F(Matrix, MessagesKeepTheLinkBusyBehindASlowNicOrARealHost) {
  std::string lines;
  for (int count = 0; count < 99; ++count) lines += "0->1 id 1 msg start 0 size 4096\n";
  // The first is early: its doorbell carries its descriptor.
  for (const char* setting : {"nic.latency=1us", "host={}"}) {
    EXPECT_NEAR(run(traffic(matrix(lines)), {setting})["flows.98.finish_ns - flows.1.finish_ns"],
                97 * 4178 * 0.08, 334)
        << setting;
  }
}

TEST_F(Matrix, FailuresThatCannotBeFollowedAreRefused) {
  const std::string text = matrix(
      "0->7 start 0 size 1\nfailure switch_type TOR switch_id 0 link_id 0\nfailure switch_type TOR "
      "switch_id 0 link_id 1\n");
  expect_refusal(traffic(text, "{kind: fat-tree, radix: 4}"), 5, "leave no path");
  expect_refusal(traffic(text), 6, "a fat tree");
}

class FatTreeFile : public WithAFile {};

const std::string kTree =
    "Nodes 8\nTiers 3\nPodsize 4\n"
    "Tier 0\nDownlink_speed_Gbps 100\nDownlink_Latency_ns 100\nRadix_Down 2\nRadix_Up "
    "4\nSwitch_Latency_ns 50\n"
    "tier 1\ndownlink_speed_gbps 200\nDownlink_Latency_ns 200\nRadix_Down 4\nRadix_Up 2\nBundle "
    "2\nSwitch_Latency_ns 70\n"
    "Tier 2\nDownlink_speed_Gbps 400\nDownlink_Latency_ns 300\nRadix_Down 2\nSwitch_Latency_ns "
    "50\nQueue_Down 99000\n";

TEST_F(FatTreeFile, IsWiredAsHtsimWiresIt) {
  const Plan plan = plan_of(topology(kTree));
  EXPECT_EQ(plan.topology.links().size(), 8 + 4 * 4 + 4 * 2);
  // Tier 1's 20 ns more are shared by its links up and down.
  EXPECT_THAT(links_of(plan), IsSupersetOf({"H7-T3/0 100 100000", "T3-A2/1 200 210000",
                                            "A3-S1/0 400 310000", "A3-S3/0 400 310000"}));
  EXPECT_NEAR(in_ns(plan.switch_spec().latency), 50, 1);
  EXPECT_EQ(plan.switch_spec().buffer_bytes, 99000);
  EXPECT_EQ(plan_of(topology(kTree), {"switch.buffer=50kB"}).switch_spec().buffer_bytes, 50000);
  EXPECT_THAT(plan_of(topology(kTree), {"link.rate=1G"}).warnings,
              warns("link.rate has no effect"));
  EXPECT_THAT(plan_of(topology(kTree + "Radix_Up 2")).warnings, warns("in the top tier"));
  const std::string two_tiers = kTree.substr(0, kTree.find("Tier 2")).substr(kTree.find("Tier 0"));
  EXPECT_THAT(plan_of(topology("Nodes 4\nTiers 2\nPodsize 2\n" + two_tiers)).warnings,
              warns("two tiers make one pod"));
}

TEST_F(FatTreeFile, WhatDoesNotFitIsRefusedAtItsLine) {
  const auto with = [&](const char* old, const char* text) {
    return topology(std::regex_replace(kTree, std::regex(old), text));
  };
  expect_refusal(with("Podsize 4", "Podsize 3"), 1, "multiple of Podsize");
  expect_refusal(with("Bundle 2", "Bundle 3"), 8, "multiple of the next tier's Bundle");
  expect_refusal(with("Radix_Down 4", "Radix_Down 5"), 13, "has 4 links");
  expect_refusal(with("Bundle 2", "Bungle 2"), 15, "Bungle");
  expect_refusal(with("Downlink_Latency_ns 300", "Downlink_Latency_ns 1.000"), 19,
                 "write 1000 or 1");
  expect_refusal(with("Gbps 400", "Gbps 1.600"), 18, "write 1600 or 1.6");
  EXPECT_THAT(links_of(plan_of(with("Gbps 400", "Gbps 400.000"))),
              testing::Contains("A3-S1/0 400 310000"));
  expect_refusal(with("99000", "99.000"), 22, "may part thousands");
  expect_refusal(with("Downlink_Latency_ns 300", ""), 17, "Downlink_Latency_ns is missing");
}

}  // namespace
}  // namespace weft::test
