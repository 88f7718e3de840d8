#include "training/plan.hpp"

#include <algorithm>

namespace weft {

int ParallelPlan::step(Split split) const {
  int step = 1;
  for (const auto* inner = order.begin(); *inner != split; ++inner) step *= degree(*inner);
  return step;
}

std::vector<int> ParallelPlan::team_of(int rank, Team team) const {
  // A replica is a place in sp and dp together.
  const int replica = place(rank, Split::sp) + sp * place(rank, Split::dp);
  const auto rank_of = [&](int other) {
    return rank + (other % sp - replica % sp) * step(Split::sp) +
           (other / sp - replica / sp) * step(Split::dp);
  };
  std::vector<int> ranks(size(team));
  for (int index = 0; index < size(team); ++index) {
    if (team == Team::tp) {
      ranks[index] = rank + (index - place(rank, Split::tp)) * step(Split::tp);
    } else if (team == Team::expert_dp) {
      ranks[index] = rank_of(replica % ep + index * ep);
    } else {
      ranks[index] = rank_of(replica - replica % size(team) + index);
    }
  }
  std::ranges::sort(ranks);
  return ranks;
}

std::vector<std::vector<int>> ParallelPlan::teams(Team team, int stage) const {
  std::vector<std::vector<int>> all;
  std::vector<bool> is_placed(ranks());
  for (int rank = 0; rank < ranks(); ++rank) {
    if (is_placed[rank] || place(rank, Split::pp) != stage) continue;
    for (const int member : all.emplace_back(team_of(rank, team))) is_placed[member] = true;
  }
  return all;
}

}  // namespace weft
