// What fast-forward has learned of a stream holds for its later transfers only where it should.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <utility>

#include "support/runs.hpp"

namespace weft::test {
namespace {

/// Transfers that run at once, each from one rank to another.
using Phase = std::vector<std::pair<int, int>>;

/// A GOAL trace of phases that are far apart in time. Only the last transfer's end is followed by
/// work, so the job's time shows that transfer's rate.
std::string trace_of_phases(const std::vector<Phase>& phases) {
  constexpr int kRanks = 16;
  constexpr int kPhaseNs = 10'000'000;
  std::vector<std::string> blocks(kRanks);
  int tag = 0;
  for (int start = 0; const Phase& phase : phases) {
    for (const auto& [from, to] : phase) {
      ++tag;
      blocks[from] += fmt::format(
          "c{0}: calc {1} cpu {0}\ns{0}: send 20000000b to {2} tag {0} cpu {0}\ns{0} requires "
          "c{0}\n",
          tag, start, to);
      blocks[to] += fmt::format("r{0}: recv 20000000b from {1} tag {0} cpu {0}\n", tag, from);
    }
    start += kPhaseNs;
  }
  blocks[phases.back().back().second] +=
      fmt::format("end: calc {}\nend requires r{}\n", kPhaseNs, tag);
  std::string goal = fmt::format("num_ranks {}\n", kRanks);
  for (int rank = 0; rank < kRanks; ++rank)
    goal += fmt::format("rank {} {{\n{}}}\n", rank, blocks[rank]);
  return goal;
}

/// The job ends within 50 us of the whole run's, which is 3% of a lone transfer.
void expect_phases_as_whole(const std::string& fabric, const std::vector<Phase>& phases) {
  const ScratchFolder folder;
  const std::string trace = folder.write("phases.goal", trace_of_phases(phases));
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

}  // namespace
}  // namespace weft::test
