// The torus and the dragonfly, and routes by a waypoint.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "inspect/deadlock_verdict.hpp"
#include "inspect/metrics.hpp"
#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string torus(const std::string& dimensions, const std::string& more = "") {
  return fmt::format("topology: {{kind: torus, dimensions: [{}]{}}}\nlink: {{delay: 50ns}}\n",
                     dimensions, more);
}

std::string dragonfly(int groups, int switches, int hosts, int global_links) {
  return fmt::format(
      "topology: {{kind: dragonfly, groups: {}, switches_per_group: {}, hosts_per_switch: {}, "
      "global_links: {}}}\nlink: {{delay: 50ns}}\n",
      groups, switches, hosts, global_links);
}

const std::string kAllToAll = "traffic: {pattern: all-to-all, flow_size: 20kB}\n";

std::int64_t links_between_routers(const Topology& topology) {
  return std::ranges::count_if(
      topology.links(), [&](const Topology::Link& link) { return topology.joins_switches(link); });
}

// Round a ring of k, the distances from one place add up to floor(k^2 / 4).
TEST(Torus, HasTheLinksAndHopsOfItsRings) {
  const Plan plan = plan_of(torus("5, 4, 3, 2, 1") + one_flow("1kB"));
  EXPECT_EQ(links_between_routers(plan.topology), 3 * 120 + 60);
  const Hops hops = count_hops(plan);
  EXPECT_EQ(hops.total, 120 * (6 * 24 + 4 * 30 + 2 * 40 + 1 * 60));
  EXPECT_EQ(hops.most, 2 + 2 + 1 + 1);
}

// A path has a local link at each end unless the router there has the global one, as 1 in 4 does.
TEST(Dragonfly, HasTheLinksAndHopsOfItsGroups) {
  const Plan plan = plan_of(dragonfly(9, 4, 2, 2) + one_flow("1kB"));
  EXPECT_EQ(links_between_routers(plan.topology), 9 * 6 + 9 * 8 / 2);
  const Hops hops = count_hops(plan);
  EXPECT_EQ(hops.total, 72 * (6 + 64 * (1 + 2 * 0.75)));
  EXPECT_EQ(hops.most, 3);
}

// Eight global ports give each of three other groups two links, and two are left over.
TEST(Dragonfly, JoinsEachTwoGroupsAlikeAndOverfillsNoRouter) {
  const Topology topology = plan_of(dragonfly(4, 4, 1, 2) + one_flow("1kB")).topology;
  EXPECT_EQ(links_between_routers(topology), 4 * 6 + 6 * 2);
  for (const Topology::Device& device : topology.devices())
    EXPECT_LE(device.ports.size(), 1 + 3 + 2) << device.name;
}

TEST(Dragonfly, ASprayedFlowFillsEveryPlane) {
  for (const char* routing : {"router.routing=shortest", "router.routing=valiant"}) {
    const Result result =
        run(dragonfly(4, 3, 2, 1) + "traffic: {flows: [{from: H0, to: H20, size: 8MB}]}",
            {"topology.planes=3", "nic.spray=oblivious", routing});
    EXPECT_NEAR(result["flows.0.goodput_gbps"] / (3 * 100.0 * 4096 / 4180), 0.99, 0.01) << routing;
  }
}

TEST(Dragonfly, RefusesMoreGroupsThanItsGlobalLinksCanJoin) {
  EXPECT_THAT([] { plan_of(dragonfly(8, 3, 2, 2) + one_flow("1kB")); },
              ThrowsMessage<InputError>(HasSubstr("should be at most 7")));
}

TEST(Deadlock, NoTorusOrDragonflyHasACycleOfBuffersUnlessItHasOneLane) {
  for (const std::string& fabric : {torus("7"), torus("6, 4"), torus("5, 4, 3"), torus("2, 6, 2"),
                                    dragonfly(7, 3, 2, 2), dragonfly(4, 4, 1, 2)}) {
    for (const char* routing : {"shortest", "valiant", "ugal"}) {
      const Plan plan =
          plan_of(fabric + one_flow("1kB"), {std::string("router.routing=") + routing});
      EXPECT_THAT(dependency_cycle(plan), testing::IsEmpty()) << fabric << routing;
    }
    EXPECT_THAT(dependency_cycle(plan_of(fabric + one_flow("1kB"), {"router.virtual_lanes=1"})),
                testing::Not(testing::IsEmpty()))
        << fabric;
  }
}

TEST(Deadlock, AnOverloadedRingStopsOnOneLaneAndDrainsOnItsOwn) {
  const std::string yaml =
      torus("8, 5") + "traffic: {pattern: tornado, flow_size: 1MB}\n" + "router: {buffer: 40kB}";
  EXPECT_EQ(run(yaml, {"router.virtual_lanes=1"}).status(), "deadlocked");
  for (const char* routing : {"shortest", "valiant", "ugal"})
    EXPECT_EQ(run(yaml, {std::string("router.routing=") + routing}).status(), "complete")
        << routing;
}

TEST(Waypoints, NeedFourLanes) {
  EXPECT_THAT(
      [] { plan_of(torus("5") + one_flow("1kB") + "router: {routing: ugal, virtual_lanes: 2}"); },
      ThrowsMessage<InputError>(HasSubstr("should be 4 or more")));
}

double accepted(const std::string& fabric, const char* pattern, double load, const char* routing) {
  return run(fabric + fmt::format("traffic: {{pattern: {}, load: {}, size: 1000B}}\n"
                                  "router: {{routing: {}, buffer: 64kB}}\n"
                                  "measure: {{from: 100us, to: 200us}}\nstop: 200us",
                                  pattern, load, routing))["load.accepted"];
}

// All eight hosts of a group share its one link to the next.
TEST(Dragonfly, MinimalRoutesCarryAnEighthOfTheWorstTrafficAndUgalFarMore) {
  const std::string fabric = dragonfly(9, 4, 2, 2);
  EXPECT_NEAR(accepted(fabric, "next-group", 0.3, "shortest"), 1 / 8.0, 0.002);
  EXPECT_NEAR(accepted(fabric, "next-group", 0.3, "ugal"), 0.3, 0.01);
}

// Valiant's routes take two global links where one would do, so they cannot carry much over a half.
TEST(Dragonfly, UgalCarriesUniformTrafficThatValiantCannot) {
  const std::string fabric = dragonfly(9, 4, 2, 2);
  EXPECT_NEAR(accepted(fabric, "uniform", 0.75, "ugal"), 0.75, 0.01);
  EXPECT_LT(accepted(fabric, "uniform", 0.75, "valiant"), 0.6);
}

// Each link one way round carries three hosts' packets, unless some go the other way. The
// tolerance is four standard errors of a count of 4,000 packets.
TEST(Torus, MinimalRoutesCarryAThirdOfATornadoAndUgalMore) {
  const std::string ring = torus("8", ", local_links: 1");
  EXPECT_NEAR(accepted(ring, "tornado", 0.3, "shortest"), 0.3, 0.025);
  EXPECT_LE(accepted(ring, "tornado", 0.4, "shortest"), 1 / 3.0);
  EXPECT_NEAR(accepted(ring, "tornado", 0.4, "ugal"), 0.4, 0.025);
}

// Each host has four links, and a ring all-reduce sends 2 (n - 1) / n of its size.
TEST(Torus, ACollectiveUsesBothWaysRoundEveryRing) {
  const Result result = run(torus("4, 4") + "traffic: {collective: all-reduce, size: 32MB}");
  const double at_line_rate_ns = 2 * 15 / 16.0 * 32e6 * 4180 / 4096 / (4 * 12.5);
  EXPECT_NEAR(result["jobs.0.time_ns"] / at_line_rate_ns, 1.025, 0.025);
}

TEST(Waypoints, LeadRoundAnyOneLinkThatIsDown) {
  for (const std::string& fabric : {torus("6, 3"), torus("16"), dragonfly(4, 3, 1, 1)}) {
    for (const char* routing : {"router.routing=shortest", "router.routing=ugal"}) {
      const FaultSurvey survey = survey_link_faults(plan_of(
          fabric + one_flow("1kB") + "faults: [{link: R0-R1, at: 1s, down: true}]", {routing}));
      EXPECT_GT(survey.faults, 0);
      EXPECT_EQ(survey.with_hosts_cut_off, 0) << fabric << routing;
      EXPECT_EQ(survey.with_cycle, 0) << fabric << routing;
    }
  }
}

// The way round the ring has 15 links where the first had one.
TEST(Waypoints, WindowsAndTimeOutsAllowForTheWayRoundAFault) {
  const Result result =
      run("preset: uec\ntopology: {kind: torus, dimensions: [16]}\n"
          "faults: [{link: R0-R1, at: 1us, down: true}]\ntraffic: {flows: [{from: H0, to: H1, "
          "size: 8MB}]}");
  EXPECT_GT(result["flows.0.goodput_gbps"], 90);
  EXPECT_LT(result["packets.retransmitted"], 20);
}

TEST(Waypoints, LanesForAFaultThatNeverComesTakeNothingFromTheOthers) {
  const std::string yaml =
      "topology: {kind: torus, dimensions: [8, 8]}\ntraffic: {pattern: all-to-all, flow_size: "
      "50kB}\n";
  const char* time = "max(flows.*.finish_ns)";
  EXPECT_NEAR(run(yaml + "faults: [{link: R0-R1, at: 1s, down: true}]")[time] / run(yaml)[time], 1,
              0.001);
}

// Only the way back round the first ring, and then along the second, keeps to dimension order.
TEST(Torus, OnTwoLanesASourceRouteGoesTheLongWayRoundARing) {
  const Result result = run("preset: rtp\nrouter: {virtual_lanes: 2}\n" + torus("4, 4") +
                            "faults: [{link: R1-R2, at: 0us, down: true}]\ntraffic: {flows: "
                            "[{from: H1, to: H6, size: 100kB}]}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GE(result.sent_on("R3-R2/0"), 25);
}

TEST(NextGroup, IsALeafWhereTheTopologyHasNoLargerUnit) {
  const Result result =
      run(kRig + "traffic: {pattern: next-group, load: 0.2}\nmeasure: {from: 0us, to: 20us}");
  EXPECT_EQ(result["work.packet_hops / packets.delivered"], 3);
}

class Detours : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, Detours, each_fidelity(), fidelity_name);

TEST_P(Detours, EveryRoutingDeliversAnAllToAll) {
  for (const std::string& fabric : {torus("4, 3"), dragonfly(4, 3, 1, 1)}) {
    for (const char* routing : {"shortest", "valiant", "ugal"}) {
      const Result result = run(fabric + kAllToAll, {std::string("router.routing=") + routing});
      EXPECT_EQ(result.status(), "complete") << fabric << routing;
      EXPECT_EQ(result["packets.delivered"], 12 * 11 * 5) << fabric << routing;
    }
  }
}

// In a ring of five, the ways from H0 to H1 by the other three have 3, 4 and 3 links.
TEST_P(Detours, ValiantAlwaysTakesOneAndUgalNoneInAnIdleFabric) {
  const std::string yaml =
      torus("5", ", local_links: 1") + "traffic: {flows: [{from: H0, to: H1, size: 2MB}]}\n";
  const char* links = "work.packet_hops / packets.delivered - 1";
  EXPECT_EQ(run(yaml, {"router.routing=ugal"})[links], 1);
  EXPECT_NEAR(run(yaml, {"router.routing=valiant"})[links], 10 / 3.0, 0.1);
}

// 500 kB take 41 us on one link, and the time-out is several times that.
TEST_P(Detours, NoResendLeavesByAPortThatANewRouteHasTakenAway) {
  const Result result = run("preset: rtp\n" + dragonfly(4, 3, 1, 1) +
                                "faults: [{link: H0-R0, at: 10us, down: true}]\ntraffic: {flows: "
                                "[{from: H10, to: H0, size: 500kB}]}",
                            {"topology.planes=2", "nic.timeout=300us"});
  EXPECT_LT(result["flows.0.finish_ns"], 60'000);
}

TEST_P(Detours, AFlowOutlivesALinkOfItsRing) {
  for (const char* routing : {"router.routing=shortest", "router.routing=ugal"}) {
    const Result result = run(torus("7") +
                                  "nic: {recovery: selective}\n"
                                  "traffic: {flows: [{from: H0, to: H2, size: 400kB}]}\n"
                                  "faults: [{link: R1-R2, at: 5us, down: true}]",
                              {routing});
    EXPECT_EQ(result.status(), "complete") << routing;
    EXPECT_GT(result.sent_on("R4-R3/0"), 50) << routing;
  }
}

}  // namespace
}  // namespace weft::test
