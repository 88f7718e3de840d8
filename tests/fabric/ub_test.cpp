// The link layer, all-path routing and faults of UB-IO routers.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

constexpr double kMeshLine = 100.0 * 4096 / 4180;

const std::string kChain =
    "topology: {kind: custom, hosts: [H0, H4], routers: [A, B, C], links: [{between: [H0, A]},\n"
    "  {between: [A, B], bit_error_rate: 1e-5}, {between: [B, C]}, {between: [C, H4]}]}\n";
/// Two racks of four NPUs, each with a CPU and a spare. No router has more than 8 ports.
const std::string kRacks =
    "topology: {kind: ub-mesh, npus_per_board: 2, boards: 2, racks: [2], planes: 2, cpus: 1, "
    "edges: 2, edge_links: 2}\nlink: {delay: 50ns}\n"
    "nic: {spray: oblivious, recovery: selective, timeout: 20us}\n";

class Ub : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, Ub, each_fidelity(), fidelity_name);

TEST_P(Ub, ABadCopyThatIsCutThroughIsDroppedAtTheHostAndOneThatIsStoredOnTheSpot) {
  const Result cut = run(kChain + one_flow("400kB"));
  const Result stored = run(kChain + one_flow("400kB"), {"router.forwarding=store-and-forward"});
  for (const Result& result : {cut, stored}) {
    EXPECT_EQ(result.status(), "complete");
    EXPECT_EQ(result["packets.delivered"], 98);
    EXPECT_EQ(result["packets.injected"], 98);
    // All but those with a damaged header, a fiftieth of each packet.
    EXPECT_GE(result["link_retry.bad_copies"], 0.8 * result["link_retry.damaged"]);
    EXPECT_GT(result["link_retry.damaged"], 15);
  }
  EXPECT_EQ(cut.incidents("discard", "", "H4-C/0"), cut["link_retry.bad_copies"]);
  EXPECT_EQ(stored.incidents("discard", "", "B-A/0"), stored["link_retry.bad_copies"]);
}

TEST_P(Ub, ALinkLayerWithNoErrorsChangesNoTime) {
  const std::string yaml = "topology: {kind: full-mesh, dimensions: [4, 2]}\n" + one_flow("100kB");
  EXPECT_EQ(run(yaml, {"router.retry_buffer=64KiB"})["flows.0.finish_ns"],
            run(yaml)["flows.0.finish_ns"]);
}

TEST_P(Ub, ARetryBufferOfOnePacketSendsOneARoundTrip) {
  const Result result =
      run("topology: {kind: full-mesh, dimensions: [4, 2]}\nrouter: {retry_buffer: 4240B}\n" +
          one_flow("409600B"));
  EXPECT_NEAR(result["flows.0.goodput_gbps"], 4096 * 8 / (334.4 + 1000), 0.15);
}

TEST_P(Ub, BadCopiesCannotOverfillABufferThatDrainsSlowly) {
  const Result result =
      run(kChain + one_flow("200kB") + "router: {buffer: 9kB}\nfaults: [{link: B-C, rate: 10G}]",
          {"topology.links.1.bit_error_rate=4e-5"});
  EXPECT_EQ(result.status(), "complete");
  EXPECT_GT(result.incidents("discard", "", "B-A/0"), 0);
  // Two with credit, one bad copy, and one staged for the link.
  EXPECT_LE(result["max(ports.*.max_queued_bytes)"], 4 * 4178);
}

TEST_P(Ub, BetweenSwitchesABitErrorLosesItsPacket) {
  const Result result = run(kRig + one_flow("4096000B") + "link: {bit_error_rate: 1e-6}");
  // Four links, and four deviations.
  EXPECT_NEAR(result.incidents("drop", "bit_error"), 1000 * (1 - std::pow(1 - 1e-6, 4 * 8 * 4178)),
              42);
}

TEST_P(Ub, PrivatePoolsHoldALaneToItsShareOfTheBuffer) {
  const std::string yaml =
      "topology: {kind: full-mesh, dimensions: [4, 2]}\nlink: {delay: 5us}\npacket: {payload: "
      "1518B}\n"
      "router: {virtual_lanes: 2, buffer: 32000B}\nmeasure: {from: 20us, to: 122.3us}\nstop: "
      "123us\n" +
      one_flow("10MB");
  // A packet is 1,600 B of the buffer, and its credit is back in 10.23 us: a tenth of the window.
  const double a_packet = 1518 * 8 / 10'230.0;
  EXPECT_NEAR(run(yaml)["flows.0.window_goodput_gbps"], 19 * a_packet, 0.5);
  EXPECT_NEAR(run(yaml, {"router.lane_reserve=8000B"})["flows.0.window_goodput_gbps"],
              15 * a_packet, 0.5);
  EXPECT_NEAR(run(yaml, {"router.lane_reserve=all"})["flows.0.window_goodput_gbps"], 10 * a_packet,
              0.5);
}

TEST_P(Ub, DetoursFillEveryLinkOfAMeshOfAnyShape) {
  for (const auto& [dimensions, links] : {std::pair{"5", 4}, {"3, 3", 4}, {"2, 2, 2", 3}}) {
    const Result result =
        run(fmt::format("topology: {{kind: full-mesh, dimensions: [{}]}}\n", dimensions) +
            one_flow("1MB") + "router: {routing: detour}\nmeasure: {from: 5us, to: 15us}");
    EXPECT_NEAR(result["flows.0.window_goodput_gbps"], links * kMeshLine, 1) << dimensions;
  }
}

TEST_P(Ub, AnyGraphOfRoutersHasDetoursAndBorrowsSwitchesOnlyWhenAsked) {
  const std::string yaml =
      "topology: {kind: custom, hosts: [H0, H4, H1], routers: [A, B, C, L], links: [\n"
      "  {between: [H0, A], rate: 400G}, {between: [H4, B], rate: 400G}, {between: [H1, C]},\n"
      "  {between: [A, B]}, {between: [A, C]}, {between: [C, B]}, {between: [A, L]}, {between: [L, "
      "B]}]}\n" +
      one_flow("1MB");
  for (const auto& [routing, paths] : {std::pair{"shortest", 1}, {"detour", 2}, {"borrow", 3}}) {
    const Result result =
        run(yaml, {fmt::format("router.routing={}", routing), "measure={from: 5us, to: 20us}"});
    EXPECT_NEAR(result["flows.0.window_goodput_gbps"], paths * kMeshLine, 0.03 * paths * kMeshLine)
        << routing;
  }
}

TEST_P(Ub, SourcesHearOfAFaultWhenTheNewsCouldHaveComeAndUseTheLinkAgainWhenItIsBack) {
  const std::string yaml =
      "topology: {kind: custom, hosts: [H0, H4], routers: [A, B, C, D, E], links: [{between: [H0, "
      "A]},\n"
      "  {between: [A, B]}, {between: [B, C]}, {between: [C, D]}, {between: [C, E]}, {between: [E, "
      "D]}, {between: [D, H4]}]}\n"
      "nic: {recovery: selective}\nfaults: [{link: C-D, at: 10us, down: true}, {link: C-D, at: "
      "40us, down: false}]\n" +
      one_flow("1MB");
  const Result direct = run(yaml);
  const Result spread = run(yaml, {"router.notice=hop-by-hop"});
  // C sees it, two links and routers lie between, and A writes 16 ways, one a cycle.
  EXPECT_EQ(direct["faults.0.told_ns"], 2000 + 2 * 600 + 2000 + 15);
  EXPECT_EQ(spread["faults.0.told_ns"], 2000 + 2 * (600 + 2000) + 15);
  EXPECT_NEAR(spread["faults.0.last_loss_ns"] - direct["faults.0.last_loss_ns"], 2000, 335);
  EXPECT_EQ(direct.status(), "complete");
  EXPECT_EQ(spread.status(), "complete");
  // Only those sent in the 30 us between the two notices cross a fifth router.
  const double crossed =
      direct["work.packet_hops"] - 4 * direct["packets.delivered"] - 3 * direct["packets.dropped"];
  EXPECT_GT(crossed, 0);
  EXPECT_LE(crossed, 30'000 / 334.4 + 1);
}

TEST_P(Ub, NewsOfAFaultHasTheSenderResendWithNoWaitForItsTimeOut) {
  const std::string yaml =
      "topology: {kind: full-mesh, dimensions: [4, 2]}\nnic: {recovery: selective, timeout: 1ms}\n"
      "faults: [{link: R0-R4, at: 2us, down: true}]\n" +
      one_flow("40kB");
  const Result told = run(yaml);
  EXPECT_GT(told["packets.dropped"], 0);
  EXPECT_LT(told["flows.0.finish_ns"], 20'000);
  const Result untold = run(yaml, {"router.notice=none", "nic.retries=1"});
  EXPECT_NE(untold.status(), "complete");
  EXPECT_TRUE(untold.json.at_pointer("/faults/0/recovery_ns").is_null());
}

TEST(Ub, AFaultThatCutsHostsOffHasNoRecoveryAndOneThatTouchesNoPathTellsNobody) {
  const std::string chain =
      kChain + one_flow("400kB") + "faults: [{link: B-C, at: 2us, down: true}]";
  EXPECT_THAT(plan_of(chain).warnings,
              testing::Contains(HasSubstr("no route from H0 to H4 at 2us")));
  const Result cut = run(chain);
  EXPECT_EQ(cut["faults.0.pairs_cut_off"], 1);
  EXPECT_TRUE(cut.json.at_pointer("/faults/0/recovery_ns").is_null());

  const Result aside =
      run("topology: {kind: full-mesh, dimensions: [4, 2]}\nfaults: [{link: R1-R2, down: true}]\n" +
          one_flow("4kB"));
  EXPECT_TRUE(aside.json.at_pointer("/faults/0/told_ns").is_null());
  EXPECT_EQ(aside["faults.0.recovery_ns"], 0);
}

TEST(Ub, AHostThatSharesItsRouterFailsAlone) {
  const Result result =
      run("topology: {kind: custom, hosts: [H0, H4, H1], routers: [A], links: [{between: [H0, A]}, "
          "{between: [H4, A]}, {between: [H1, A]}]}\n"
          "faults: [{device: H1, down: true}]\n" +
          one_flow("4kB"));
  EXPECT_EQ(result.status(), "complete");
}

TEST(Ub, SettingsThatWouldQuietlyDefeatAllPathRoutingDrawAWarning) {
  const auto warnings = [](const Settings& settings) {
    return plan_of(kChain + one_flow("4kB") + "router: {routing: detour}", settings).warnings;
  };
  EXPECT_THAT(warnings({}), testing::IsEmpty());
  EXPECT_THAT(warnings({"preset=utp"}), testing::Contains(HasSubstr("keeps to one")));
  EXPECT_THAT(warnings({"router.balancing=central"}), testing::Contains(HasSubstr("uses ecmp")));
  EXPECT_THAT(warnings({"topology.links.0.bit_error_rate=1e-6"}),
              testing::Contains(HasSubstr("on the chip")));
}

TEST(Ub, ATopologyOfAnotherKindTakesNoKeysFromAPreset) {
  EXPECT_EQ(plan_of("preset: nvl72\n" + kRig + one_flow("4kB")).topology.hosts(), 8);
}

TEST_P(Ub, ASpareTakesOverBothEndsOfAFailedNpusMessages) {
  const Result result = run(kRacks +
                            "faults: [{device: H1, at: 5us, down: true}]\n"
                            "traffic: {flows: [{name: out, from: H1, to: H6, size: 300kB}, {name: "
                            "in, from: H7, to: H1, size: 300kB},\n"
                            "  {name: done, from: H1, to: H2, size: 1kB}, {name: late, from: C0, "
                            "to: H1, size: 1kB, start: 50us},\n"
                            "  {name: past, from: H0, to: H3, size: 300kB}]}");
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result["sum(flows.*.bytes - flows.*.delivered_bytes)"], 0);
  EXPECT_EQ(result.text("/flows/0/spare"), "B0");
  EXPECT_EQ(result.text("/flows/1/spare"), "B0");
  EXPECT_EQ(result.text("/flows/2/spare"), "");
  EXPECT_LT(result["flows.late.finish_ns"], 52'000);
  EXPECT_GT(result["packets.dropped"], 0);
  EXPECT_EQ(result["faults.0.pairs_cut_off"], 0);
  // No sender goes on trying the failed NPU.
  EXPECT_LT(result["simulated_ns"], 100'000);
}

TEST_P(Ub, ASecondFailedNpuFindsNoSpareAndItsMessagesSaySo) {
  const Result result =
      run(kRacks +
              "faults: [{device: R1, down: true}, {device: H2, at: 1us, down: true}]\n"
              "traffic: {flows: [{from: H4, to: H1, size: 50kB}, {from: H5, to: H2, size: 500kB}]}",
          {"nic.retries=1"});
  EXPECT_EQ(result["flows.0.delivered_bytes"], 50'000);
  EXPECT_THAT(result.text("/flows/1/unfinished"), HasSubstr("retries ran out"));
}

TEST(Ub, SixteenLanesCarryEightClassesWithDetours) {
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result =
        run("topology: {kind: full-mesh, dimensions: [3, 3]}\nrouter: {routing: detour, "
            "virtual_lanes: 16, buffer: 80kB}\n"
            "link: {bit_error_rate: 1e-6}\ntraffic: {pattern: all-to-all, flow_size: 100kB}",
            {fidelity});
    EXPECT_EQ(result.status(), "complete");
  }
}

TEST(Ub, EveryPresetCarriesTrafficBetweenAllKindsOfHost) {
  for (const char* preset :
       {"ub-board", "ub-rack", "clos-rack", "cloudmatrix384", "nvl72", "nvswitch-ib"}) {
    for (const char* transport : {"rtp", "ctp", "utp"}) {
      const Result result =
          run(fmt::format("preset: [{}, {}]\ntraffic: {{pattern: permutation, flow_size: 20kB}}",
                          preset, transport));
      EXPECT_EQ(result.status(), "complete") << preset << ' ' << transport;
    }
  }
  std::string yaml =
      "preset: [ub-rack, rtp]\ntopology: {racks: [2, 2], pods: 2, boards: 2}\nrouter: {routing: "
      "borrow}\ntraffic:\n  flows:\n";
  const std::vector<std::string> hosts{"H0", "H9", "H17", "H50", "H127",
                                       "C0", "C9", "C63", "B0",  "B3"};
  for (const std::string& from : hosts) {
    for (const std::string& to : hosts) {
      if (from != to) yaml += fmt::format("    - {{from: {}, to: {}, size: 400kB}}\n", from, to);
    }
  }
  EXPECT_EQ(run(yaml).status(), "complete");
}

}  // namespace
}  // namespace weft::test
