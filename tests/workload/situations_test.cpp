// What fast-forward has learned of a stream holds for its later transfers only where it should.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>

#include "fast_forward/error_budget.hpp"
#include "fast_forward/known_situations.hpp"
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

// After 10 ms it allows 150 us, and a step at an error of 1 costs 100.
TEST(ErrorBudget, ChargesStreamsThatRunAtOnceOnlyForTheWorst) {
  ErrorBudget budget(5ms, 100us);
  EXPECT_FALSE(budget.spend(1, 6ms));
  for (const double error : {0.5, 1.0, 0.25, 1.0}) EXPECT_TRUE(budget.spend(error, 15ms));
  EXPECT_FALSE(budget.spend(1.6, 15ms));
  EXPECT_TRUE(budget.spend(1, 15'040us));
  EXPECT_FALSE(budget.spend(1, 15'060us));
  EXPECT_TRUE(budget.spend(1, 25ms));
  EXPECT_FALSE(ErrorBudget(kNever, 100us).spend(0.5, 15ms));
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

}  // namespace
}  // namespace weft::test
