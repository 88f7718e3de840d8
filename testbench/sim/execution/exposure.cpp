#include "execution/exposure.hpp"

namespace weft {

Exposure::Exposure(const Job& job, JobProgress& progress, int rank)
    : job_(job), progress_(progress), since_(job.start) {
  if (std::ranges::count(job.shown_ranks, rank) == 0) return;
  timeline_ = &progress.timelines[rank];
  timeline_->resize(job.activities.size());
}

void Exposure::begin(int activity, const Blame& blame, Time now) {
  if (spells_[activity].operations++ == 0) spells_[activity].since = now;
  if (!job_.activities[activity].is_computation || computing_++ > 0) return;
  charge(blame);
  computed_ = activity;
  since_ = now;
}

void Exposure::end(int activity, Time ready, Blame& blame, Time now) {
  Spell& spell = spells_[activity];
  if (--spell.operations == 0 && timeline_ != nullptr)
    (*timeline_)[activity].add(spell.since - job_.start, now - job_.start);
  if (job_.activities[activity].is_computation) {
    if (--computing_ > 0) return;
    progress_.totals[computed_].ps += (now - since_).count();
    since_ = now;
    ++gap_;
  } else if (computing_ == 0) {
    if (blame.gap != gap_) blame = {gap_};
    blame.by_activity[activity] += now - std::max(ready, since_);
  }
}

void Exposure::charge(const Blame& blame) {
  for (std::size_t activity = 0; activity < progress_.totals.size() && blame.gap == gap_;
       ++activity)
    progress_.totals[activity].ps += blame.by_activity[activity].count();
}

}  // namespace weft
