#pragma once

#include <array>

#include "execution/job_progress.hpp"

namespace weft {

/// Shares out one rank's time among its job's activities. A *gap*, in which nothing is computed,
/// goes to the chain of operations that its end has waited for.
class Exposure {
 public:
  static constexpr int kMostActivities = 8;

  /// What a chain of operations has filled of one gap.
  struct Blame {
    std::int64_t gap = -1;
    std::array<Time, kMostActivities> by_activity{};
  };

  /// Keeps references to the first two.
  Exposure(const Job& job, JobProgress& progress, int rank);

  /// `blame` is that of the operation that it waited for last.
  void begin(int activity, const Blame& blame, Time now);
  /// Adds the operation's own part to `blame`.
  void end(int activity, Time ready, Blame& blame, Time now);
  /// After the rank's last operation.
  void finish(const Blame& blame) { charge(blame); }

 private:
  struct Spell {
    int operations = 0;
    Time since{};
  };

  void charge(const Blame& blame);

  const Job& job_;
  JobProgress& progress_;
  std::vector<Track>* timeline_ = nullptr;
  std::array<Spell, kMostActivities> spells_{};
  int computing_ = 0;
  int computed_ = 0;  // the activity that began the present stretch of computation
  std::int64_t gap_ = 0;
  Time since_;  // of the gap, or of the computation
};

}  // namespace weft
