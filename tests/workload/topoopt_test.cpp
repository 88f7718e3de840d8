#include <fmt/ranges.h>

#include <numeric>

#include "inspect/inspection.hpp"
#include "support/in_a_folder.hpp"
#include "topoopt/finder.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(TopoOpt, StridesAreCoprimeAndNearAGeometricSeries) {
  EXPECT_THAT(choose_strides(128, 2), ElementsAre(1, 11));
  EXPECT_THAT(choose_strides(1000, 3),
              ElementsAre(1, testing::AnyOf(9, 11), testing::AnyOf(89, 91, 109, 111)));
  EXPECT_THAT(choose_strides(12, 3), ElementsAre(1, 5, 1));
  EXPECT_THAT(choose_strides(2, 2), ElementsAre(1, 1));
}

TEST(TopoOpt, CoinChangeTakesTheFewestStrides) {
  const Topology::Rings rings{61, 1, {1, 8}};
  const std::vector<int> coins = coin_change(rings);
  for (int distance = 1; distance < rings.size; ++distance) {
    int fewest = rings.size;
    for (int eights = -8; eights <= 8; ++eights) {
      const int ones = ((distance - 8 * eights) % 61 + 61) % 61;
      fewest = std::min(fewest, std::abs(eights) + std::min(ones, 61 - ones));
    }
    int used = 0;
    for (int left = distance; left != 0; ++used) left = (left - coins[left] + 61) % 61;
    EXPECT_EQ(used, fewest) << distance;
  }
}

TEST(TopoOpt, AMatchingIsAsHeavyAsTheBestOfAll) {
  Rng rng(Seed(1));
  constexpr int kHosts = 10;
  for (int trial = 0; trial < 100; ++trial) {
    std::map<HostPair, std::int64_t> weights;
    for (int edge = 0; edge < 25; ++edge)
      weights[{rng.below(5), 5 + rng.below(5)}] = 1 + rng.below(9);
    for (int host = 0; host + 1 < kHosts; ++host) weights[{host, host + 1}] = 1 + rng.below(9);
    std::vector<std::int64_t> best(1 << kHosts);  // by set of hosts
    for (unsigned hosts = 1; hosts < best.size(); ++hosts) {
      for (const auto& [pair, weight] : weights) {
        const unsigned both = 1U << pair.first | 1U << pair.second;
        if ((hosts & both) == both)
          best[hosts] = std::max(best[hosts], weight + best[hosts ^ both]);
      }
    }
    std::int64_t sum = 0;
    for (const HostPair& pair : heaviest_matching(kHosts, weights)) sum += weights.at(pair);
    EXPECT_EQ(sum, best.back());
  }
}

Result inspection_of(const std::string& yaml) { return {inspect(plan_of(yaml), {})}; }

TEST(DirectConnect, AnyFabricIsRoutedWithoutDeadlock) {
  Rng rng(Seed(1));
  for (int trial = 0; trial < 40; ++trial) {
    const int hosts = 3 + rng.below(40);
    std::vector<std::string> links;
    for (int host = 1; host < hosts; ++host) {
      for (int link = rng.below(2); link < 2; ++link)
        links.push_back(fmt::format("{{between: [{}, {}]}}", host,
                                    std::max(host - 1 - rng.below(6 + link * hosts), 0)));
    }
    const Result result = inspection_of(
        fmt::format("topology: {{kind: direct-connect, hosts: {}, rings: [{}], links: "
                    "[{}]}}\ntraffic: {{pattern: all-to-all, flow_size: 1B}}",
                    hosts, trial % 2 == 0 ? "{strides: [1]}" : "", fmt::join(links, ", ")));
    EXPECT_EQ(result["deadlock_free"], 1) << trial;
    EXPECT_EQ(result["unreachable_pairs"], 0) << trial;
  }
}

TEST(DirectConnect, RoutesOnRingsAreNearlyAsShortAsCoinChange) {
  for (const Topology::Rings& rings :
       {Topology::Rings{9, 1, {1}}, {32, 1, {1, 5}}, {128, 1, {1, 11}}, {125, 1, {1, 6, 29}}}) {
    const std::vector<int> coins = coin_change(rings);
    double hops = 0;
    for (int distance = 1; distance < rings.size; ++distance) {
      for (int left = distance; left != 0; ++hops)
        left = (left - coins[left] + rings.size) % rings.size;
    }
    const Result result =
        inspection_of(fmt::format("topology: {{kind: direct-connect, hosts: {}, rings: [{{strides: "
                                  "[{}]}}]}}\ntraffic: {{collective: barrier}}",
                                  rings.size, fmt::join(rings.strides, ", ")));
    EXPECT_NEAR(result["mean_hops"] / (hops / (rings.size - 1)), 1, 0.01);
    EXPECT_EQ(result["deadlock_free"], 1);
  }
}

TEST(DirectConnect, OfEqualWaysARouteTakesTheCoinThatChangeDoes) {
  const Topology::Rings rings{32, 1, {1, 5}};
  const std::vector<int> coins = coin_change(rings);
  const Plan plan = plan_of(
      "topology: {kind: direct-connect, hosts: 32, rings: [{strides: [1, 5]}]}\n"
      "traffic: {collective: barrier}");
  int two_hops = 0;
  for (int from = 0; from < rings.size; ++from) {
    // Each is two different coins, in either order; two links always have ranks that will do.
    for (const int distance : {4, 6, 26, 28}) {
      const auto path = trace_path(plan.topology, plan.routes, from, rings.after(from, distance));
      ASSERT_EQ(path->size(), 4);
      two_hops += path->at(2).device == rings.size + rings.after(from, coins[distance]) ? 1 : 0;
    }
  }
  EXPECT_EQ(two_hops, 4 * rings.size);
}

TEST(DirectConnect, HostsForwardUnderFullLoadWithSmallBuffers) {
  const std::string yaml =
      "topology: {kind: direct-connect, hosts: 12, rings: [{strides: [1]}]}\nrouter: {buffer: "
      "9KiB}\n"
      "traffic: {pattern: all-to-all, flow_size: 100kB}";
  EXPECT_EQ(run(yaml).status(), "complete");
  EXPECT_EQ(run(yaml, {"router.virtual_lanes=1"}).status(), "deadlocked");
}

TEST(TopoOpt, AnAllReduceGetsRingsThatUseEveryLink) {
  const Result result =
      run("topology: {kind: topoopt, hosts: 15, degree: 4}\ntraffic: {collective: all-reduce, "
          "size: 15MiB}");
  EXPECT_EQ(result.text("/scenario/topology/rings/0/strides"), "[1, 4]\n");
  const double bound = 4 * 12.5 * 4096 / 4180;
  EXPECT_NEAR(result["jobs.0.results.0.busbw_gbyte_s"] / bound, 0.99, 0.01);
  EXPECT_NEAR(result["topoopt.estimate_ns"] / result["jobs.0.time_ns"], 1, 0.02);
}

TEST(TopoOpt, HeavyPairsGetLinksOfTheirOwn) {
  const Plan plan = plan_of(
      "topology: {kind: topoopt, hosts: 12, degree: 3}\n"
      "traffic: {collective: all-reduce, size: 1MB, flows: [{from: H0, to: H6, size: 9MB, copies: "
      "6}]}");
  for (int host = 0; host < 6; ++host)
    EXPECT_EQ(trace_path(plan.topology, plan.routes, host, host + 6)->size(), 3);
  for (int host = 0; host < 12; ++host) EXPECT_EQ(plan.topology.device(host).ports.size(), 3);
}

TEST(TopoOpt, AnAllToAllGetsAFullMeshIfTheDegreeAllows) {
  for (const int hosts : {3, 5, 6, 7}) {
    const Result result =
        inspection_of(fmt::format("topology: {{kind: topoopt, hosts: {}, degree: {}}}\ntraffic: "
                                  "{{collective: all-to-all, size: 1MB}}",
                                  hosts, hosts - 1));
    EXPECT_EQ(result["mean_hops"], 1) << hosts;
  }
}

const std::string kSearch =
    "topology: {kind: topoopt, hosts: 8, degree: 4}\n"
    "traffic: {model: {layers: 4, hidden: 256, heads: 4}, sequence: 64, batch: 16, npu: {flops: "
    "2TFLOPS}}";

TEST(TopoOpt, ThePlanThatItFindsIsNearTheBestWhenSimulated) {
  const Result found = run(kSearch);
  EXPECT_NEAR(found["topoopt.estimate_ns"] / found["jobs.0.time_ns"], 1, 0.1);
  for (const int tp : {1, 2, 4}) {
    for (int pp = 1; pp <= std::min(8 / tp, 4); pp *= 2) {
      const Result other =
          run(kSearch, {fmt::format("traffic.plan={{tp: {}, pp: {}, sp: 1}}", tp, pp)});
      EXPECT_EQ(other["scenario.traffic.plan.tp"], tp);
      EXPECT_LT(found["jobs.0.time_ns"], 1.05 * other["jobs.0.time_ns"]) << tp << " " << pp;
    }
  }
}

TEST(TopoOpt, KeepsToTheMemory) {
  const Result result = run(kSearch, {"traffic.npu.memory=9MB"});
  EXPECT_EQ(result["scenario.traffic.plan.tp * scenario.traffic.plan.pp"], 8);
  EXPECT_THAT([] { plan_of(kSearch, {"traffic.npu.memory=1MB"}); },
              testing::ThrowsMessage<InputError>(HasSubstr("cannot be completed for 8 hosts")));
}

class TopoOptCommand : public InAFolder {};

TEST_F(TopoOptCommand, WhatItFindsIsAnOrdinaryScenario) {
  ASSERT_EQ(command("inspect", kSearch, {"--json", "found.json"}).status, 0);
  const ProgramResult saved = weft({"run", "found.json", "--json", "-"}, folder_.path());
  EXPECT_EQ(saved.err, "");
  const Result again{parse_json(saved.out)};
  EXPECT_EQ(again.text("/scenario/topology/kind"), "direct-connect");
  EXPECT_EQ(again.text("/jobs"), result_of("run", kSearch, {}).text("/jobs"));
}

}  // namespace
}  // namespace weft::test
