#include "storm/storm.hpp"

#include <gtest/gtest.h>

#include "verilated/rtl_build.hpp"
#include "verilated/rtl_model.hpp"

namespace weft::test {
namespace {

class Storm : public testing::TestWithParam<std::string> {
 protected:
  static StormOutcome blow(const std::string& device, int seed) {
    static RtlBuilder builder;
    return run_storm(
        device, seed,
        std::make_shared<RtlModel>(builder.library(storm_design(device)), device, Seed(seed)));
  }
};

TEST_P(Storm, ShowsNoMismatch) {
  std::int64_t busy = 0;
  for (int seed = 1; seed <= 8; ++seed) {
    const StormOutcome outcome = blow(GetParam(), seed);
    ASSERT_EQ(outcome.failure, "") << "seed " << seed;
    busy += outcome.busy_cycles;
  }
  EXPECT_GT(busy, 10'000);
}

INSTANTIATE_TEST_SUITE_P(Each, Storm, testing::Values("switch", "router", "nic"));

}  // namespace
}  // namespace weft::test
