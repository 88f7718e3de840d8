#include <gtest/gtest.h>

#include "constrained_random/device_run.hpp"
#include "verilated/rtl_build.hpp"
#include "verilated/rtl_model.hpp"

namespace weft::test {
namespace {

class ConstrainedRandom : public testing::TestWithParam<std::string> {
 protected:
  static DeviceRunOutcome run_test(const std::string& device, int seed) {
    static RtlBuilder builder;
    return run_random_test(device, seed,
                           std::make_shared<RtlModel>(builder.library(random_test_design(device)),
                                                      device, Seed(seed)));
  }
};

TEST_P(ConstrainedRandom, ShowsNoMismatch) {
  std::int64_t busy = 0;
  for (int seed = 1; seed <= 8; ++seed) {
    const DeviceRunOutcome outcome = run_test(GetParam(), seed);
    ASSERT_EQ(outcome.failure, "") << "seed " << seed;
    busy += outcome.busy_cycles;
  }
  EXPECT_GT(busy, 10'000);
}

INSTANTIATE_TEST_SUITE_P(Each, ConstrainedRandom,
                         testing::Values("switch", "router", "nic", "shared_switch",
                                         "multicast_switch"));

}  // namespace
}  // namespace weft::test
