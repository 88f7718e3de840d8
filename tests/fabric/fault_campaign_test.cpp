// Random loss, faults and options: every message arrives once and intact, or the run says
// truthfully why not. The checkers inside a run see "once and intact"; this judges the result from
// outside.

#include <gtest/gtest.h>

#include <map>

#include "inspect/deadlock_verdict.hpp"
#include "support/random_scenario.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

void expect_balance(const Result& result) {
  EXPECT_EQ(result["packets.injected"],
            result["packets.delivered + packets.dropped + packets.trimmed + packets.in_flight"]);
  EXPECT_EQ(result.incidents("drop"), result["packets.dropped + control.dropped"]);
  EXPECT_EQ(result.incidents("trim"), result["packets.trimmed"]);
  EXPECT_EQ(result.incidents("resend"), result["packets.retransmitted"]);
  if (result.status() != "deadlocked") {
    EXPECT_EQ(result["packets.in_flight"], 0);
  }
}

void expect_a_true_reason(const Plan& plan, const Result& result, const std::string& reason) {
  const bool has_losses = result["packets.dropped + packets.trimmed + control.dropped"] > 0;
  if (reason == "retries ran out") {
    EXPECT_TRUE(plan.nic_spec().reliable());
  } else if (reason == "deadlock") {
    EXPECT_EQ(result.status(), "deadlocked");
  } else {
    EXPECT_EQ(reason, "packets were lost, with no recovery");
    EXPECT_TRUE(has_losses && !plan.nic_spec().reliable());
  }
}

/// Counts how its flows end.
void judge(std::uint64_t seed, std::map<std::string, int>& endings) {
  const std::string yaml = random_scenario(seed, Sizes::any);
  SCOPED_TRACE(yaml);
  const Settings settings{seed % 8 == 0 ? "fidelity=cycle" : "fidelity=tlm"};
  const Plan plan = plan_of(yaml, settings);
  const Result result = run(yaml, settings);
  ASSERT_EQ(result.text("/failure"), "");
  expect_balance(result);
  // Only while tables change can packets wait for each other in ways that no one table shows.
  if (result.status() == "deadlocked" && (plan.path_policy || plan.route_changes.empty())) {
    EXPECT_FALSE(dependency_cycle(plan).empty());
  }
  if (plan.nic_spec().lanes_per_class > 1) {
    EXPECT_TRUE(dependency_cycle(plan).empty());
  }

  bool all_arrived = true;
  for (std::size_t index = 0; index < result.json.at("flows").as_array().size(); ++index) {
    const std::string flow = std::to_string(index);
    const std::string reason = result.text("/flows/" + flow + "/unfinished");
    ++endings[reason];
    all_arrived &= reason.empty();
    if (reason.empty()) {
      EXPECT_EQ(result["flows." + flow + ".delivered_bytes"], plan.traffic.flows[index].bytes);
    } else {
      expect_a_true_reason(plan, result, reason);
    }
  }
  if (result.status() != "deadlocked") {
    EXPECT_EQ(result.status() == "incomplete", !all_arrived);
  }

  // With recovery at its defaults and every link back up, only DCP under real loss may give up.
  const bool heals = std::ranges::none_of(plan.topology.links(), [](const Topology::Link& link) {
    return link.spec.is_down(kLongestTime);
  });
  if (heals && plan.nic_spec().recovery == "selective" &&
      yaml.find("timeout") == std::string::npos) {
    EXPECT_NE(result.status(), "incomplete");
  }
}

class FaultCampaign : public testing::TestWithParam<int> {};

TEST_P(FaultCampaign, EveryMessageArrivesOrTheRunSaysWhyNot) {
  constexpr int kRuns = 300;
  std::map<std::string, int> endings;
  for (int run = 0; run < kRuns && !HasFailure(); ++run)
    judge(10'000 + GetParam() * kRuns + run, endings);
  EXPECT_GT(endings[""], 1500);
  EXPECT_GT(endings["retries ran out"], 0);
  EXPECT_GT(endings["packets were lost, with no recovery"], 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, FaultCampaign, testing::Range(0, 4));

}  // namespace
}  // namespace weft::test
