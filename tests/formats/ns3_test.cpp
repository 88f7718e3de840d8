#include "formats/files.hpp"

namespace weft::test {
namespace {

class Ns3 : public WithAFile {};

const std::string kFabric =
    "4 2 3\n2\n0\n0 1 100Gbps 0.001ms 0\n0 2 400 gbps 500ns 0.25\n2 3 25Gbps 1us 0.000000\n";

TEST_F(Ns3, HostsKeepTheirIdsAmongSwitchesAndReadingStopsAtTheCount) {
  const Plan plan = plan_of(topology(kFabric + "1 2 1Gbps 1us 0\nFirst line: counts\n"));
  EXPECT_THAT(links_of(plan), testing::ElementsAre("S0-H1/0 100 1000000", "S0-S2/0 400 500000",
                                                   "S2-H3/0 25 1000000"));
  EXPECT_EQ(plan.topology.links()[1].spec.loss, 0.25);
  EXPECT_THAT(plan.warnings, warns("/f:7: warning: the file declares 3 links"));
}

TEST_F(Ns3, ACapitalBInARateMeansBytes) {
  EXPECT_THAT(links_of(plan_of(topology("3 1 2\n0\n0 1 12.5GBps 1us 0\n0 2 500 MBps 1us 0\n"))),
              testing::ElementsAre("S0-H1/0 100 1000000", "S0-H2/0 4 1000000"));
}

TEST_F(Ns3, ARateMayHaveAnyOfNs3sUnitsOrNone) {
  for (const auto& [rate, bits] : {std::pair{"125000KBps", 1e9},
                                   {"125000KB/s", 1e9},
                                   {"1000000 Kb/s", 1e9},
                                   {"1000000Kbps", 1e9},
                                   {"1Gib/s", 0x1p30},
                                   {"1024KiB/s", 0x1p23},
                                   {"25000000000.0", 25e9},
                                   {"2000000 kbps", 2e9}}) {
    const Plan plan = plan_of(topology(std::string("2 0 1\n0 1 ") + rate + " 1 us 0\n"));
    EXPECT_EQ(plan.topology.links()[0].spec.rate.bits_per_second(), bits) << rate;
  }
}

TEST_F(Ns3, EachForkHasItsOwnCounts) {
  for (const char* head : {"3 1 2 2\n", "3 1 1 2\n2\n", "3 1 1 2 25000000000 25000000000\n2 \n",
                           "Title\n3 2 1 0 2 H100\n2\n", "3 2 0 1 2 A800\n2\n"}) {
    EXPECT_THAT(links_of(plan_of(
                    topology(head + std::string("0 2 25Gbps 1us 0\n1 2 25Gbps 0.000025ms 0\n")))),
                testing::ElementsAre("H0-S2/0 25 1000000", "H1-S2/0 25 25000"))
        << head;
  }
}

TEST_F(Ns3, InSimAiAServersGpusTalkThroughTheirNvswitch) {
  const std::string fabric = folder_
                                 .write("fabric",
                                        "6 2 2 1 6 H100\n3 4 5\n0 3 2880Gbps 25ns 0\n0 5 400Gbps "
                                        "500ns 0\n1 3 2880Gbps 25ns 0\n1 5 400Gbps 500ns 0\n"
                                        "2 4 2880Gbps 25ns 0\n2 5 400Gbps 500ns 0\n")
                                 .string();
  const Result result = run(traffic("2\n0 1 3 40960 0\n0 2 3 4096 0\n", "{file: " + fabric + "}"),
                            {"nic.spray=oblivious"});
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result.sent_on("H0-S3/0"), 10);
  EXPECT_EQ(result.sent_on("H0-S5/0"), 1);
}

TEST_F(Ns3, ARefusalKeepsTheWarningThatLedToIt) {
  expect_refusal(topology("4 2 2\n2 3\n0 2 1G 1us 0\n1 3 1G 1us 0\n2 3 1G 1us 0\n"), 5,
                 "declares 2 links and gives 3");
  const ProgramResult alone = weft({"run", folder_.write("g", "Title\n2\n0 1 3 9 2\n").string()});
  EXPECT_THAT(alone.err, testing::AllOf(testing::HasSubstr("declares 2 flows"),
                                        testing::HasSubstr("taken for a title")));
}

TEST_F(Ns3, AWorkloadOfSimAiIsNoBrokenScenario) {
  const auto error = [&](const char* name, const char* text) {
    return weft({"run", folder_.write(name, text).string()}).err;
  };
  EXPECT_THAT(error("w.txt", "HYBRID group: 2 ep: 1\n1\nlayer -1 10 NONE 0\n"),
              testing::HasSubstr("starts like none of these"));
  EXPECT_THAT(error("s.txt", "seed: 2 link: 1\n"), testing::HasSubstr("not valid YAML"));
}

TEST_F(Ns3, ADistributionThatEndsAtOneIsInShares) {
  const auto flows = [&](const char* text) {
    return flows_of(plan_of(traffic(text), {"traffic.duration=1ms"}));
  };
  EXPECT_EQ(flows("0 0\n10000 0.75\n1000000 1\n"), flows("0 0\n10000 75\n1000000 100\n"));
}

TEST_F(Ns3, FlowsHaveAPortOrNone) {
  const std::string fabric = "{file: " + folder_.write("fabric", kFabric).string() + "}";
  for (const char* flows : {"2\n1 3 3 100 5000 2.000000001\n3 1 3 100 7 2\n9 9 3 100 1 2\n",
                            "2\n1.000 3.000 3 100 5000.000 2.000000001\n3 1 3 100 0.7e1 2\n",
                            "2\n1 3 3 5000 2.000000001\n3 1 3 7 2\n"}) {
    EXPECT_EQ(flows_of(plan_of(traffic(flows, fabric))),
              "F1 H1 H3 5000 2000000001000\nF2 H3 H1 7 2000000000000\n");
  }
  expect_refusal(traffic("1\n1 2 3 100 5000 2\n", fabric), 2, "no host H2");
}

TEST_F(Ns3, AHostsIdMayBeBeyondTheCountOfHosts) {
  const Plan plan =
      plan_of(traffic("1\n70000 1 3 9 0\n",
                      "{kind: custom, hosts: [H1, H70000], links: [{between: [H1, H70000]}]}"));
  EXPECT_EQ(flows_of(plan), "F1 H70000 H1 9 0\n");
}

TEST_F(Ns3, ALateStartOnlyShiftsTheTimes) {
  const Settings watched{"fidelity=cycle", "watch.ports=all"};
  const Result early = run(traffic("1\n0 1 3 9000 0\n"), watched);
  const Result late = run(traffic("1\n0 1 3 9000 2.0\n"), watched);
  EXPECT_NEAR(late["flows.0.finish_ns"], 2e9 + early["flows.0.finish_ns"], 1e-3);
  EXPECT_EQ(late["began_ns"], 2e9);
  EXPECT_EQ(late["series.start_ns"], 2e9);
  for (const char* figures : {"/load", "/ports", "/series/ports"})
    EXPECT_EQ(late.text(figures), early.text(figures)) << figures;
  EXPECT_EQ(run(traffic("1\n0 1 3 9000 2.0\n"), {"stop=1ms", "watch.ports=all"}).status(),
            "incomplete");
  EXPECT_THAT(plan_of(traffic("1\n0 1 3 9000 2.0\n"), {"stop=1ms"}).warnings,
              warns("before anything starts"));
}

TEST_F(Ns3, WhatIsWrongIsRefusedAtItsLine) {
  expect_refusal(traffic("3\n0 1 3 9 2\n"), 1, "declares 3 flows, and they end after 1");
  expect_refusal(traffic("2\n0 1 3 100 9 2\n0 1 3 9 2\n"), 3, "has 5 fields");
  expect_refusal(traffic("1\n0 1 3 10000 2.0 10.0\n"), 2, "stop times");
  expect_refusal(traffic("1\n0 1 3 10000 2 10\n"), 2, "stop times");
  expect_refusal(traffic("1\n0 1 3 3000000 0.5 4.5\n"), 2, "packets, a start and a stop");
  expect_refusal(traffic("0 0\n10.500 100\n"), 2, "may part thousands");
  expect_refusal(traffic("0->1 start 0 size 2.000"), 1, "may part thousands");
  expect_refusal(traffic("1\n0 1 3 2.000 2\n"), 2, "may part thousands");
  expect_refusal(traffic("99999999999\n0 1 3 9 2\n"), 1, "16777216");
  expect_refusal(topology("3 1 2\n0\n0 1 100 1us 0\n0 2 1G 1us 0\n"), 3, "with its unit");
  expect_refusal(topology("3 1 2\n0\n0 1 1G 1us\n0 2 1G 1us 0\n"), 3, "the chance of a loss");
  expect_refusal(topology("4 1 2\n0\n0 1 1G 1us 0\n0 2 1G 1us 0\n"), 1, "H3 has no link");
  expect_refusal(topology("999999999 1 2\n0\n"), 1, "262144");
  expect_refusal(traffic("0 0\n10 60\n20 50\n"), 3, "rising");
  expect_refusal(traffic("0 0\n10 0.5\n20 0.9\n"), 3, "end at 100, or shares at 1");
}

TEST_F(Ns3, ADistributionGivesPoissonArrivalsAtTheLoad) {
  // Half are uniform below 1,000 B and half from there to 9,000: a mean of 2,750.
  const Plan plan =
      plan_of(traffic("0 0\n1000 50\n9000 100\n"), {"traffic.load=0.4", "traffic.duration=1ms"});
  const double expected = 8 * 0.4 * 12.5e6 / 2750;
  double small = 0;
  double bytes = 0;
  double long_gaps = 0;
  std::array<Time, 8> last{};
  for (const Flow& flow : plan.traffic.flows) {
    small += flow.bytes <= 500 ? 1 : 0;
    bytes += static_cast<double>(flow.bytes);
    long_gaps +=
        in_ns(flow.start - std::exchange(last.at(flow.from), flow.start)) > 8e6 / expected ? 1 : 0;
  }
  // Four deviations each.
  const auto count = static_cast<double>(plan.traffic.flows.size());
  EXPECT_NEAR(count, expected, 4 * std::sqrt(expected));
  EXPECT_NEAR(bytes / count, 2750, 4 * 2790 / std::sqrt(expected));
  EXPECT_NEAR(small / count, 0.25, 2 / std::sqrt(expected));
  EXPECT_NEAR(long_gaps / count, std::exp(-1), 2 / std::sqrt(expected));
}

}  // namespace
}  // namespace weft::test
