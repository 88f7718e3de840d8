#include <fmt/format.h>

#include "formats/files.hpp"

namespace weft::test {
namespace {

class Anynet : public WithAFile {};

TEST_F(Anynet, APairIsOneLinkHoweverOftenItIsNamed) {
  const std::string yaml = topology(
      "router 0 node 0 node 1 3 router 1 5\nROUTER 1 router 0 7 router 2\nnode 2 router 2\n");
  EXPECT_THAT(links_of(plan_of(yaml, {"topology.cycle=2ns"})),
              testing::ElementsAre("H0-S0/0 100 2000", "H1-S0/0 100 6000", "H2-S2/0 100 2000",
                                   "S0-S1/0 100 12000", "S1-S2/0 100 2000"));
  EXPECT_THAT(plan_of(yaml).warnings, warns("the mean of two"));
  EXPECT_THAT(plan_of(yaml, {"topology.cycle=0.1ns"}).warnings, warns("raised to 1ns"));
  expect_refusal(topology("router 0 node 0\nrouter 0 node\n"), 2, "an id");
  expect_refusal(topology("router 0 node 0 node 1\nrouter 1\n"), 2, "S1 has no link");
  expect_refusal(topology("router0 node 0 router 1\nrouter 1 node 1 node 2\n"), 1,
                 "router or node");
  expect_refusal(topology("router 0 node 0 5 node 1\nrouter 0 node 0 6\n"), 2, "another latency");
}

TEST_F(Anynet, RoutesTakeTheLeastLatencyAndThenTheFewestLinks) {
  const auto latency = [&](int direct, const Settings& settings) {
    const std::string net = fmt::format(
        "router 0 node 0 router 1 {} router 2 1\nrouter 1 node 1 router 2 1\nrouter 2 router 3\n",
        direct);
    return run("topology: {file: " + folder_.write("f", net).string() +
                   ", cycle: 10ns}\nswitch: {latency: 50ns}\ntraffic: {flows: [{from: H0, to: H1, "
                   "size: 1B, start: 1ms}]}",
               settings)["latency_ns.max"];
  };
  const double one_cycle = latency(1, {});
  EXPECT_NEAR(latency(2, {}), one_cycle + 10, 1);
  // A third switch waits for 64 bytes of header, at 100 Gb/s.
  const double detour = one_cycle + 10 + 50 + 5.12;
  EXPECT_NEAR(latency(100, {}), detour, 1);
  EXPECT_NEAR(latency(100, {"faults=[{link: S2-S3, at: 1us, down: true}]"}), detour, 1);
  EXPECT_NEAR(latency(100, {"faults=[{link: S0-S2, at: 1us, down: true}]"}), one_cycle + 990, 1);
  expect_refusal(topology("router 0 node 0 node 1 1.000\n"), 1, "write 1000 or 1");
}

std::string partners(const std::string& pattern,
                     const std::string& fabric = "{kind: star, hosts: 16}") {
  const Plan plan =
      plan_of("topology: " + fabric + "\ntraffic: {flow_size: 1B, pattern: " + pattern + "}");
  std::string digits(16, '-');
  for (const Flow& flow : plan.traffic.flows) digits[flow.from] = fmt::format("{:x}", flow.to)[0];
  return digits;
}

TEST(BookSimPatterns, FollowTheirDefinitions) {
  EXPECT_EQ(partners("bitcomp"), "fedcba9876543210");
  EXPECT_EQ(partners("transpose"), "-48c1-9d26-e37b-");
  EXPECT_EQ(partners("bitrev"), "-84c2a-e1-5d3b7-");
  EXPECT_EQ(partners("shuffle"), "-2468ace13579bd-");
  EXPECT_EQ(partners("tornado"), "789abcdef0123456");
  EXPECT_EQ(partners("neighbor", "{kind: full-mesh, dimensions: [4, 4]}"), "56749ab8defc1230");
  EXPECT_EQ(partners("tornado, dimensions: [8, 2]"), "34567012bcdef89a");
  EXPECT_THROW(partners("transpose", "{kind: star, hosts: 8}"), InputError);
}

TEST(BookSimPatterns, RunOpenLoop) {
  const Result result =
      run("topology: {kind: star, hosts: 4}\ntraffic: {pattern: transpose, load: 1}");
  EXPECT_NEAR(result["load.accepted"], 1, 0.01);
  EXPECT_EQ(result["ports.0.tx_packets + ports.3.tx_packets"], 0);
}

TEST(Bursts, LongOnesAreMeasuredForLongEnough) {
  const std::string yaml =
      kRig + "traffic: {pattern: uniform, load: 0.25, size: 1250B, burst: 5000}\n";
  // One comes each 2 ms.
  EXPECT_GE(plan_of(yaml).measure->to, std::chrono::milliseconds(400));
  EXPECT_THAT(plan_of(yaml + "measure: {to: 9ms}").warnings,
              testing::Contains(testing::HasSubstr("20 bursts")));
}

TEST(Bursts, KeepTheLoadAndHaveTheirMeanLength) {
  const ScratchFolder folder;
  const Result result =
      run("topology: {kind: star, hosts: 2}\ntraffic: {pattern: incast, load: 0.2, size: 1250B, "
          "burst: 8}\nmeasure: {from: 0us, to: 10ms}",
          {}, {.packets = folder.path() / "p.csv"});
  EXPECT_EQ(result.status(), "complete");
  // 2,500 bursts in 100,000 slots of 100 ns; four deviations.
  EXPECT_NEAR(result["load.offered"], 0.2, 0.02);
  std::istringstream rows(read_file(folder.path() / "p.csv"));
  double bursts = 0;
  double last = -1000;
  for (std::string cell; rows.ignore(1000, '\n').peek() != EOF;) {
    for (int column = 0; column < 6; ++column) std::getline(rows, cell, ',');
    bursts += std::stod(cell) - std::exchange(last, std::stod(cell)) > 150 ? 1 : 0;
  }
  EXPECT_NEAR(result["packets.delivered"] / bursts, 8, 0.6);
  EXPECT_THROW(plan_of(kRig + "traffic: {pattern: uniform, load: 0.9, burst: 2}"), InputError);
}

}  // namespace
}  // namespace weft::test
