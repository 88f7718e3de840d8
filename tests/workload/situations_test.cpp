// What fast-forward has learned of a stream holds for its later transfers only where it should.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "fast_forward/error_budget.hpp"
#include "fast_forward/known_situations.hpp"
#include "fast_forward/slack.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

void learn(KnownSituations& known, const Situation& situation, double efficiency) {
  for (int window = 0; window < 2; ++window) {
    known.meet(situation);
    known.close_window(efficiency, 1000);
  }
}

TEST(KnownSituations, AShortfallExpiresAndAFullShareDoesNot) {
  const Situation situation{.rivals = 7};
  for (const double efficiency : {0.97, 1.0}) {
    KnownSituations known;
    learn(known, situation, efficiency);
    EXPECT_FALSE(known.expire(situation, 2000));
    EXPECT_EQ(known.efficiency_in(situation), efficiency);
    EXPECT_EQ(known.expire(situation, 100'000), efficiency < 1);
    EXPECT_EQ(known.efficiency_in(situation), efficiency < 1 ? 0 : 1);
  }
}

TEST(KnownSituations, PassingOnesDoNotDriveOutWhatWasLearned) {
  KnownSituations known;
  learn(known, {.limits = 3}, 1);
  for (int crowd = 1; crowd < 1000; ++crowd) known.meet({.crowd = crowd});
  EXPECT_EQ(known.efficiency_in({.limits = 3}), 1);
  EXPECT_TRUE(known.has_any_with(3));
  EXPECT_FALSE(known.has_any_with(0));
}

// After 15 ms of sending it allows 150 us, and a step at an error of 1 costs 100.
TEST(ErrorBudget, ChargesStreamsThatRunAtOnceOnlyForTheWorst) {
  ErrorBudget budget(100us);
  budget.note_stream(true, 0ms);
  EXPECT_FALSE(budget.spend(1, 6ms));
  for (const double error : {0.5, 1.0, 0.25, 1.0}) EXPECT_TRUE(budget.spend(error, 15ms));
  EXPECT_FALSE(budget.spend(1.6, 15ms));
  EXPECT_TRUE(budget.spend(1, 15'040us));
  EXPECT_FALSE(budget.spend(1, 15'060us));
  EXPECT_TRUE(budget.spend(1, 25ms));
}

TEST(ErrorBudget, GrowsOnlyWhileAStreamIsActive) {
  ErrorBudget budget(100us);
  for (const Time start : {1ms, 2ms}) budget.note_stream(true, start);
  for (const Time stop : {3ms, 7ms}) budget.note_stream(false, stop);
  EXPECT_FALSE(budget.spend(0.61, 1s));
  EXPECT_TRUE(budget.spend(0.59, 1s));
}

TEST(Slack, AllowsNoMoreThanAPauseThatItHasSeenAndIsRefundedByTheNext) {
  constexpr double kAmple = 1e9;
  Slack slack(100us);
  const auto pause = [&](Time from, Time to) {
    slack.note_stream(false, from);
    slack.note_stream(true, to);
  };
  slack.note_stream(true, 5ms);
  EXPECT_FALSE(slack.spend(1, 6ms, kAmple));
  pause(7ms, 7'250us);
  EXPECT_FALSE(slack.spend(1, 8ms, 99'000));
  EXPECT_TRUE(slack.spend(2, 8ms, kAmple));
  EXPECT_FALSE(slack.spend(1, 9ms, kAmple));
  pause(10ms, 10'060us);
  EXPECT_TRUE(slack.spend(1, 11ms, kAmple));
  EXPECT_FALSE(slack.spend(1, 12ms, kAmple));
}

/// Transfers that run at once, each from one rank to another.
using Phase = std::vector<std::pair<int, int>>;

/// A GOAL trace of phases that are far apart in time. Only the last transfer's end is followed by
/// work, so the job's time shows that transfer's rate.
std::string trace_of_phases(const std::vector<Phase>& phases, int ranks, int bytes) {
  // Long enough for all to send to one.
  const int phase_ns = ranks * (bytes / 10);
  std::vector<std::string> blocks(ranks);
  int tag = 0;
  for (int start = 0; const Phase& phase : phases) {
    for (const auto& [from, to] : phase) {
      ++tag;
      blocks[from] += fmt::format(
          "c{0}: calc {1} cpu {0}\ns{0}: send {3}b to {2} tag {0} cpu {0}\ns{0} requires "
          "c{0}\n",
          tag, start, to, bytes);
      blocks[to] += fmt::format("r{0}: recv {2}b from {1} tag {0} cpu {0}\n", tag, from, bytes);
    }
    start += phase_ns;
  }
  blocks[phases.back().back().second] +=
      fmt::format("end: calc {}\nend requires r{}\n", phase_ns, tag);
  std::string goal = fmt::format("num_ranks {}\n", ranks);
  for (int rank = 0; rank < ranks; ++rank)
    goal += fmt::format("rank {} {{\n{}}}\n", rank, blocks[rank]);
  return goal;
}

/// The job ends within 50 us of the whole run's, which is 3% of a lone transfer of 20 MB.
void expect_phases_as_whole(const std::string& fabric, const std::vector<Phase>& phases) {
  const ScratchFolder folder;
  const std::string trace = folder.write("phases.goal", trace_of_phases(phases, 16, 20'000'000));
  const std::string yaml = fabric + "\ntraffic: {file: " + trace + "}";
  const Result result = run(yaml, {"fast_forward=true"});
  EXPECT_NEAR(result["jobs.0.time_ns"], run(yaml)["jobs.0.time_ns"], 50'000);
  EXPECT_GT(result["fast_forward.skipped_share"], 0.4);
}

const std::string kStarOfSixteen = "topology: {kind: star, hosts: 16}";
const std::string kFourLeaves =
    "topology: {kind: leaf-spine, leaves: 4, spines: 1, hosts_per_leaf: 4}";

// The spine serves its leaves in turn, so H9 gets half of the link however many the others are.
TEST(Situations, AFairIncastSaysNothingOfAnUnevenOne) {
  const Phase uneven{{5, 1}, {6, 1}, {7, 1}, {9, 1}};
  expect_phases_as_whole(kFourLeaves, {{{4, 0}, {8, 0}}, uneven});
  expect_phases_as_whole(kFourLeaves, {{{5, 1}, {9, 1}}, {{6, 1}, {7, 1}}, uneven});
  expect_phases_as_whole(
      kFourLeaves,
      {{{5, 1}, {9, 1}, {13, 1}}, {{6, 1}, {9, 1}, {13, 1}}, {{5, 1}, {6, 1}, {9, 1}}});
}

// H5's packets for H1 fill its buffer in the switch, and hold up those for H6.
TEST(Situations, AnIncastSaysNothingOfASenderThatItBlocks) {
  expect_phases_as_whole(kStarOfSixteen, {{{2, 1}, {3, 1}},
                                          {{4, 1}, {5, 1}},
                                          {{5, 6}, {5, 7}},
                                          {{2, 1}, {3, 1}, {4, 1}, {5, 1}, {5, 6}}});
}

// One more stream changes a crowd of 30 by less than the 5% that tells two apart.
TEST(Situations, NorDoesALargeIncast) {
  Phase incast;
  for (int from = 2; from < 32; ++from) incast.emplace_back(from, 1);
  Phase with_victim = incast;
  with_victim.emplace_back(5, 6);
  const ScratchFolder folder;
  const std::string trace = folder.write(
      "phases.goal", trace_of_phases({incast, {{5, 6}, {5, 7}}, with_victim}, 32, 10'000'000));
  const std::string yaml = "topology: {kind: star, hosts: 32}\ntraffic: {file: " + trace + "}";
  // The victim starts after two phases of 32 ms, and a third follows it.
  const std::string time = "jobs.0.time_ns - 96e6";
  const double whole = run(yaml)[time];
  EXPECT_NEAR(run(yaml, {"fast_forward=true"})[time], whole, 0.02 * whole);
}

/// Rank 0 computes, sends to rank 1 and waits for its reply, twenty times.
std::string trace_of_rounds(int compute_ns, int bytes) {
  std::string asker;
  std::string replier;
  for (int round = 0; round < 20; ++round) {
    asker += fmt::format(
        "c{0}: calc {1}\ns{0}: send {2}b to 1\ns{0} requires c{0}\nr{0}: recv 64b from 1\n", round,
        compute_ns, bytes);
    if (round > 0) asker += fmt::format("c{} requires r{}\n", round, round - 1);
    replier += fmt::format("r{0}: recv {1}b from 0\ns{0}: send 64b to 0\ns{0} requires r{0}\n",
                           round, bytes);
  }
  return fmt::format("num_ranks 2\nrank 0 {{\n{}}}\nrank 1 {{\n{}}}\n", asker, replier);
}

// H5's packets for the incast fill its buffer in the switch, but only while they are not skipped.
TEST(Situations, AJobThatPausesStillFindsTheQueuesOfAnIncast) {
  for (const auto& [compute_ns, bytes] : {std::pair{300'000, 500'000}, {1'000'000, 2'000'000}}) {
    const ScratchFolder folder;
    const std::string yaml =
        fmt::format(R"(
topology: {{kind: star, hosts: 8}}
stop: 40ms
traffic:
  flows: [{{from: H2, to: H1, size: 1GB}}, {{from: H3, to: H1, size: 1GB}},
          {{from: H4, to: H1, size: 1GB}}, {{from: H5, to: H1, size: 1GB}}]
  jobs: [{{file: {}, hosts: [H5, H6]}}]
)",
                    folder.write("r.goal", trace_of_rounds(compute_ns, bytes)).string());
    const double whole = run(yaml)["jobs.0.time_ns"];
    EXPECT_NEAR(run(yaml, {"fast_forward=true"})["jobs.0.time_ns"], whole, 0.02 * whole);
  }
}

TEST(Situations, ALargeSizeSaysNothingOfASmallerOne) {
  const std::string yaml = R"(
preset: gse
topology: {kind: leaf-spine, leaves: 4, spines: 2, hosts_per_leaf: 4}
traffic: {collective: all-reduce, algorithm: halving-doubling, size: [64MB, 16MB, 4MB]}
)";
  const Result result = run(yaml, {"fast_forward=true"});
  const Result whole = run(yaml);
  for (int row = 0; row < 3; ++row) {
    const std::string time = fmt::format("jobs.0.results.{}.time_us", row);
    EXPECT_NEAR(result[time], whole[time], 0.02 * whole[time]) << row;
  }
  EXPECT_GT(result["fast_forward.skipped_share"], 0.3);
}

const std::string kStepOfEightReplicas = R"(
preset: ctp
link: {delay: 100ns}
traffic: {model: {layers: 6, hidden: 1536, vocabulary: 0}, sequence: 2048, batch: 8}
)";

/// That figure of the step is within 2% of the whole run's. Returns the share that was skipped.
double expect_step_as_whole(const std::string& topology, Settings settings, const char* figure) {
  const std::string yaml = kStepOfEightReplicas + "topology: " + topology;
  const double whole = run(yaml, settings)[figure];
  settings.emplace_back("fast_forward=true");
  const Result result = run(yaml, settings);
  EXPECT_NEAR(result[figure], whole, 0.02 * whole);
  return result["fast_forward.skipped_share"];
}

// Slices from other leaves keep overloading each host's link, for about as long as its queue lasts.
TEST(Situations, BriefOverloadsThatRecurKeepTheirQueues) {
  expect_step_as_whole("{kind: leaf-spine, leaves: 4, spines: 1, hosts_per_leaf: 2}",
                       {"traffic.algorithm=hierarchical", "traffic.npu.flops=150TFLOPS"},
                       "jobs.0.time_ns");
}

TEST(Situations, HiddenGradientsLeaveTheExposedOnesTheirTime) {
  const double skipped = expect_step_as_whole(
      "{kind: leaf-spine, leaves: 2, spines: 1, hosts_per_leaf: 4}",
      {"traffic.algorithm=multi-path", "traffic.npu.flops=25TFLOPS"}, "jobs.0.exposed_ns.dp");
  EXPECT_GT(skipped, 0.9);
}

TEST(Slack, IsOnlyForOverlappedGradientsThatAreNotSharded) {
  const auto has_slack = [](const char* setting) {
    const Plan plan = plan_of(kStepOfEightReplicas + "topology: {kind: star, hosts: 8}", {setting});
    return std::ranges::any_of(plan.traffic.workload.jobs[0].groups, &Group::is_awaited_last);
  };
  EXPECT_TRUE(has_slack("traffic.plan.tp=2"));
  for (const char* setting : {"traffic.plan.zero=1", "traffic.overlap=[]"})
    EXPECT_FALSE(has_slack(setting)) << setting;
}

// A crowd of 30 us comes after 20 ms of sending, of which the job can afford to lose 200 us.
TEST(Situations, ABriefCrowdNeedsNoPacketsIfItsJobCanAffordTheError) {
  const auto trace = [](int bytes_before) {
    return fmt::format(R"(num_ranks 3
rank 0 {{
a: recv {0}b from 1
b: recv 2000000b from 2
c: recv 200000b from 1
d: recv 200000b from 2
}}
rank 1 {{
a: send {0}b to 0
w: calc 30000000
c: send 200000b to 0
c requires w
}}
rank 2 {{
v: calc 25000000
b: send 2000000b to 0
b requires v
w: calc 5000000
w requires v
d: send 200000b to 0
d requires w
}}
)",
                       bytes_before);
  };
  const ScratchFolder folder;
  const auto packets_of_the_crowd = [&](int bytes_before) {
    const std::string yaml =
        "{fast_forward: true, topology: {kind: star, hosts: 3}, traffic: {file: " +
        folder.write("crowd.goal", trace(bytes_before)).string() + "}}";
    return run(yaml)["packets.injected"] - run(yaml, {"stop=29ms"})["packets.injected"];
  };
  EXPECT_EQ(packets_of_the_crowd(250'000'000), 0);
  EXPECT_GT(packets_of_the_crowd(2'500'000), 90);
}

}  // namespace
}  // namespace weft::test
