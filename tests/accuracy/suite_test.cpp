#include <gtest/gtest.h>

#include "support/runs.hpp"

namespace weft::test {
namespace {

class Suite : public testing::TestWithParam<std::string> {};

TEST_P(Suite, Passes) {
  const ProgramResult result = weft({"check", GetParam()});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

// The long tests have it at `cycle` too.
TEST(Papers, PassAtTlm) {
  const ProgramResult result = weft({"check", "papers", "--fidelity", "tlm"});
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

INSTANTIATE_TEST_SUITE_P(Each, Suite, testing::Values("odcc", "theory", "host", "hardware"));

// `odcc-large` and the rest of `ub` and `training` take too long even for these.
INSTANTIATE_TEST_SUITE_P(Long, Suite,
                         testing::Values("papers", "ub/2-any-link-fault", "ub/3-one-lane",
                                         "ub/4-pair-bandwidth", "ub/7-serdes"));
INSTANTIATE_TEST_SUITE_P(Training, Suite,
                         testing::Values("training/1-collectives", "training/2-lockstep",
                                         "training/6-cfs"));

}  // namespace
}  // namespace weft::test
