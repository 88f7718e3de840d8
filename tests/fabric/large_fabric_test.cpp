#include <gmock/gmock.h>

#include "input/input_error.hpp"
#include "support/runs.hpp"
#include "system/rng.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// In 16 bits, H65600 would be H64.
const std::string kBeyond16Bits = R"(
topology: {kind: leaf-spine, leaves: 258, spines: 1, hosts_per_leaf: 256}
traffic: {flows: [{from: H65600, to: H64, size: 100kB}, {from: H64, to: H65600, size: 200kB}]}
)";

TEST(LargeFabric, TellsApartHostsWhoseAddressesAgreeIn16Bits) {
  const Result result =
      run(kBeyond16Bits, {"preset=ant", "fidelity={default: tlm, H65600: cycle}"});
  EXPECT_EQ(result.status(), "complete");
  EXPECT_EQ(result["flows.0.delivered_bytes"], 100'000);
  EXPECT_EQ(result["flows.1.delivered_bytes"], 200'000);
  EXPECT_EQ(result["sum(flows.*.retransmitted)"], 0);
}

TEST(LargeFabric, IsRefusedWhereAnAddressHas16Bits) {
  EXPECT_THAT([] { plan_of(kBeyond16Bits, {"fidelity={default: tlm, H0: rtl}"}); },
              ThrowsMessage<InputError>(HasSubstr("which the RTL cannot tell apart")));
  EXPECT_THAT([] { plan_of(kBeyond16Bits, {"host={}"}); },
              ThrowsMessage<InputError>(HasSubstr("which a real host's driver cannot name")));
}

TEST(LargeFabric, OnePathOfAFatTreeHasTheLoadOfEach) {
  Rng rng(Seed(1));
  for (const char* tree : {"radix: 4", "radix: 6", "radix: 8, tiers: 2"}) {
    for (const char* stack : {"preset=uec", "preset=roce"}) {
      const Plan plan = plan_of(std::string("topology: {kind: fat-tree, ") + tree + "}\n" +
                                    "traffic: {pattern: permutation, flow_size: 1B}",
                                {stack});
      const FabricSketch whole = plan.sketch();
      FabricSketch symmetric = whole;
      symmetric.is_symmetric = true;
      LinkLoads of_all(whole);
      LinkLoads of_one(symmetric);
      const int hosts = plan.topology.hosts();
      for (int flow = 0; flow < 2 * hosts; ++flow) {
        const int from = rng.below(hosts);
        const int to = (from + 1 + rng.below(hosts - 1)) % hosts;
        const double bytes = 1 + rng.below(1000);
        of_all.add(from, to, bytes);
        of_one.add(from, to, bytes);
        ASSERT_NEAR(of_one.seconds() / of_all.seconds(), 1, 1e-9) << tree << ' ' << stack;
      }
    }
  }
}

TEST(LargeFabric, OneOfManyAlikePathsGivesTheIdealTimeOfAll) {
  for (const std::string stack : {"uec", "roce"}) {
    const std::string tree = "preset: " + stack + R"(
topology: {kind: fat-tree, radix: 4}
traffic: {flows: [{from: H0, to: H2, size: 50kB}, {from: H4, to: H8, size: 1B}, {from: H5, to: H12, size: 1MB}]}
)";
    // No flow takes this link.
    const Settings unlike{"faults=[{link: H15-T7, at: 1s, rate: 1Gbps}]"};
    ASSERT_TRUE(plan_of(tree).has_alike_paths);
    ASSERT_FALSE(plan_of(tree, unlike).has_alike_paths);
    const Result one = run(tree);
    const Result all = run(tree, unlike);
    for (const char* ideal : {"flows.0.ideal_ns", "flows.1.ideal_ns", "flows.2.ideal_ns"})
      EXPECT_EQ(one[ideal], all[ideal]) << stack << ideal;
  }
}

}  // namespace
}  // namespace weft::test
