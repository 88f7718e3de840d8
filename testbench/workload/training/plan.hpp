#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weft {

/// The ways in which ranks are counted.
enum class Split : std::uint8_t { tp, sp, dp, pp };

/// Ranks that run collectives together. `dp` has all that hold the same weights, sequence-parallel
/// ones too. `ep` divides those into sets with all experts, and `expert_dp` into those with the
/// same.
enum class Team : std::uint8_t { tp, sp, ep, dp, expert_dp };
inline constexpr std::array kTeams{Team::tp, Team::sp, Team::ep, Team::dp, Team::expert_dp};

/// How a model and its batch are divided among ranks.
struct ParallelPlan {
  int tp = 1;
  int sp = 1;
  int ep = 1;
  int pp = 1;
  int dp = 1;
  int zero = 0;        ///< the stage of ZeRO
  int interleave = 1;  ///< chunks of layers on each stage
  /// The first varies fastest with the rank.
  std::array<Split, 4> order{Split::tp, Split::sp, Split::dp, Split::pp};

  std::int64_t ranks() const { return std::int64_t{tp} * sp * dp * pp; }
  int degree(Split split) const { return std::array{tp, sp, dp, pp}[static_cast<int>(split)]; }
  /// Between ranks that are neighbours in it.
  int step(Split split) const;
  int place(int rank, Split split) const { return rank / step(split) % degree(split); }
  /// The rank so many stages further on, or back, round the pipeline.
  int stages_on(int rank, int stages) const {
    const int stage = place(rank, Split::pp);
    return rank + ((stage + stages + pp) % pp - stage) * step(Split::pp);
  }

  int size(Team team) const {
    return std::array{tp, sp, ep, sp * dp, sp * dp / ep}[static_cast<int>(team)];
  }
  /// Rising.
  std::vector<int> team_of(int rank, Team team) const;
  /// Those of one stage of the pipeline.
  std::vector<std::vector<int>> teams(Team team, int stage) const;

  bool operator==(const ParallelPlan&) const = default;
};

}  // namespace weft
