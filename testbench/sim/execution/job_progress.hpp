#pragma once

#include <map>
#include <string>
#include <vector>

#include "execution/track.hpp"
#include "jobs/job.hpp"
#include "weft/base/rate.hpp"

namespace weft {

/// What a job's ranks have done. All sums are integers, so their order does not matter.
struct JobProgress {
  struct Total {
    Wide ps = 0;  ///< of computation; or of anything else, in which nothing was computed
    std::uint64_t bytes = 0;
  };

  JobProgress() = default;
  explicit JobProgress(const Job& job)
      : ranks(job.ranks()), totals(job.activities.size()), laps(job.laps) {}

  bool finished() const { return ranks_done == ranks; }

  /// Adds what the ranks of another process have done.
  void merge(const JobProgress& other) {
    ranks_done += other.ranks_done;
    finish = std::max(finish, other.finish);
    abandoned |= other.abandoned;
    for (auto theirs = other.totals.begin(); Total & total : totals) {
      total.ps += theirs->ps;
      total.bytes += theirs++->bytes;
    }
    for (auto theirs = other.laps.begin(); Lap & lap : laps) {
      lap = {std::min(lap.start, theirs->start), std::max(lap.finish, theirs->finish),
             lap.ends + theirs->ends};
      ++theirs;
    }
    timelines.insert(other.timelines.begin(), other.timelines.end());
    waits.insert(other.waits.begin(), other.waits.end());
  }

  void serialize(auto& archive) {
    archive(ranks, ranks_done, finish, abandoned, totals, laps, timelines, waits);
  }

  int ranks = 0;
  int ranks_done = 0;
  Time finish{};              ///< of the last operation
  bool abandoned = false;     ///< a sender has given up a message
  std::vector<Total> totals;  ///< by activity, over all ranks
  std::vector<Lap> laps;
  std::map<int, std::vector<Track>> timelines;  ///< by shown rank and activity, from the start
  std::map<int, std::string> waits;             ///< by unfinished rank: what it is in
};

}  // namespace weft
