#include <gtest/gtest.h>

#include "support/random_scenario.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

TEST(LongLockstep, RandomScenariosShowNoMismatch) {
  optimise_rtl();
  double busy = 0;
  for (int seed = 1001; seed <= 1040; ++seed) {
    const std::string yaml = random_scenario(seed, Sizes::few);
    const Result result = run(yaml, {"fidelity=lockstep"});
    ASSERT_EQ(result.text("/failure"), "") << yaml;
    busy += result["lockstep.busy_cycles"];
  }
  EXPECT_GT(busy, 150'000);
}

TEST(LongLockstep, HoldsAtRadix32WithSeveralLanesAndIterations) {
  const Result result =
      run("fidelity: {default: cycle, S0: lockstep}\n"
          "topology: {kind: star, hosts: 32}\n"
          "link: {rate: 200Gbps, delay: 20ns}\n"
          "switch: {virtual_lanes: 3, iterations: 3, buffer: 4KiB}\n"
          "traffic: {pattern: hotspot, load: 0.9, size: 100B, share: 0.02}\n"
          "measure: {from: 0us, to: 3us}");
  EXPECT_EQ(result.text("/failure"), "");
  EXPECT_GT(result["lockstep.busy_cycles"], 3000);
}

TEST(Lockstep, ComparingNothingIsNoPass) {
  const Result result = run(kRig + one_flow("1kB") + "fidelity: {H7: lockstep}");
  EXPECT_EQ(result.status(), "failed");
  EXPECT_EQ(result["lockstep.cycles"], 0);
}

}  // namespace
}  // namespace weft::test
