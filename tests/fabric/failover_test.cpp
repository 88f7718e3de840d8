#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

class Failover : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, Failover, each_fidelity(), fidelity_name);

// Two paths; a fault at T1 is two hops from where the path is chosen.
const std::string kTwoPaths =
    "topology: {kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4}\n";

TEST_P(Failover, ASwitchAvoidsItsOwnPortWhileThatIsDown) {
  const Result result =
      run(kTwoPaths + one_flow("400kB") +
          "nic: {spray: oblivious}\n"
          "faults: [{link: T0-S0, down: true}, {link: T0-S0, at: 17us, down: false}]");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_NEAR(result.sent_on("T0-S0/0"), 49 / 2.0, 11);  // three deviations
}

TEST_P(Failover, AFarFaultLosesPacketsUntilTheRoutesChange) {
  const std::string yaml = kTwoPaths + one_flow("400kB") + "faults: [{link: S0-T1, down: true}]\n";
  // The manager routes H4 over the first spine, and 10 us are 28 packets past T0.
  const Result central = run(yaml + "switch: {balancing: central, reroute: 10us}");
  EXPECT_NEAR(central.incidents("drop", "link_down"), 28, 1);
  EXPECT_EQ(central["packets.delivered + packets.dropped"], 98);
  EXPECT_EQ(run(yaml + "switch: {balancing: central, reroute: never}")["packets.delivered"], 0);
}

TEST_P(Failover, ANicSpraysOverThePortsThatAreUp) {
  const Result result =
      run("topology: {kind: custom, hosts: [H0, H4], links: [{between: [H0, H4]}, {between: [H0, "
          "H4]}]}\n"
          "nic: {spray: oblivious}\nfaults: [{link: H0-H4/1, down: true}]\n" +
          one_flow("100kB"));
  EXPECT_EQ(result.status(), "complete");
}

TEST_P(Failover, ANicLeavesAPortThatNoLongerLeadsToItsPeer) {
  for (const std::string switches : {"switches", "routers"}) {
    for (const std::string spray : {"none", "oblivious"}) {
      const Result result = run(fmt::format(R"(
topology:
  kind: custom
  hosts: [H0, H4]
  {}: [A, B]
  links: [{{between: [H0, A]}}, {{between: [H0, B]}}, {{between: [A, H4]}}, {{between: [B, H4]}}]
faults: [{{link: A-H4, at: 5us, down: true}}]
switch: {{reroute: 5us}}
traffic:
  flows: [{{from: H0, to: H4, size: 400kB}}, {{from: H0, to: H4, size: 400kB, start: 30us}}]
nic: {{recovery: selective, timeout: 30us, spray: {}}})",
                                            switches, spray));
      EXPECT_EQ(result.status(), "complete") << switches << ' ' << spray;
      EXPECT_GT(result["packets.dropped"], 0);
      // The news takes 5 us at the most, and some packets are on the links.
      EXPECT_LT(result["faults.0.last_loss_ns"], 5000 + 2500) << switches << ' ' << spray;
    }
  }
}

TEST(Sprayers, LeaveAFailedPathThatNoRouteAvoids) {
  for (const std::string preset : {"ant", "uec"}) {
    // Selective for both: under DCP each probe of the dead path would cost a time-out.
    const Result result = run(kTwoPaths + one_flow("100MB") +
                                  "switch: {reroute: never}\nnic: {recovery: selective}\n"
                                  "faults: [{link: S0-T1, at: 100us, down: true}]",
                              {"preset=" + preset});
    EXPECT_EQ(result.status(), "complete");
    // Blind spraying would lose half. Ant probes once in 32 packets, and tries again until it hits
    // the live path, which loses one packet on average.
    EXPECT_LT(result["packets.dropped / packets.injected"], 1.25 / 32) << preset;
    EXPECT_GT(result["flows.0.goodput_gbps"], 85) << preset;
  }
}

TEST(Retries, OutlastTheWaitForNewRoutesOnFastLinks) {
  const Result result =
      run(kTwoPaths +
          "preset: infiniband\nlink: {rate: 400Gbps}\n"
          "traffic: {flows: [{from: H0, to: H4, size: 8MB}, {from: H0, to: H5, size: 8MB}]}\n"
          "faults: [{link: S0-T1, at: 20us, down: true}]");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result.incidents("resend", "timeout"), 0);
}

TEST(Ant, FindsAPathAgainWhenItComesBack) {
  const std::string yaml =
      kTwoPaths + one_flow("100MB") + "preset: ant\nswitch: {reroute: never}\n";
  const Result result =
      run(yaml + "faults: [{link: S0-T1, down: true}, {link: S0-T1, at: 1ms, down: false}]");
  EXPECT_GT(result.sent_on("S0-T1/0") / result["packets.delivered"], 0.25);
}

}  // namespace
}  // namespace weft::test
