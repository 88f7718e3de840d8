#include <fmt/format.h>

#include <cmath>
#include <map>

#include "jobs/scaling.hpp"
#include "output/json_text.hpp"
#include "simulate/make_result.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostWaitsShown = 4;

std::vector<std::string> waits_of(const Plan& plan, const Job& job, const JobProgress& progress) {
  std::vector<std::string> waits;
  for (const auto& [rank, what] : progress.waits) {
    if (waits.size() == kMostWaitsShown) break;
    waits.emplace_back(
        fmt::format("rank {} ({}) {}", rank, plan.topology.device(job.hosts[rank]).name, what));
  }
  return waits;
}

/// Means over the ranks, at full scale.
void add_accounts(const Job& job, const JobProgress& progress, JobRow& row) {
  const double share = job.scale / job.ranks();
  const auto if_finished = [&](double ns) { return only_if(progress.finished(), significant(ns)); };
  double computed = 0;
  double waited = 0;
  for (auto total = progress.totals.begin(); const Activity& activity : job.activities) {
    const double ns = static_cast<double>(total->ps) / 1000 * share;
    (activity.is_computation ? computed : waited) += ns;
    if (!activity.is_computation) {
      row.exposed_ns.emplace_back(activity.name, if_finished(ns));
      row.sent_bytes.emplace_back(activity.name,
                                  significant(static_cast<double>(total->bytes) * share));
    }
    ++total;
  }
  const double whole = in_ns(progress.finish - job.start) * job.scale;
  row.time_ns = if_finished(whole);
  row.compute_ns = if_finished(computed);
  row.idle_ns = if_finished(std::max(0.0, std::round((whole - computed - waited) * 1000) / 1000));
}

std::vector<AlgorithmRow> algorithms_of(const Job& job) {
  std::map<std::tuple<int, Collective, std::size_t, std::string>,
           std::pair<std::int64_t, std::int64_t>>
      sizes;
  for (auto schedule = job.schedules.begin(); const Call& call : job.calls) {
    const Group& group = job.groups[call.group];
    const std::int64_t bytes = call.task.bytes;
    auto& [least, most] = sizes
                              .try_emplace({group.activity, call.task.kind, group.ranks.size(),
                                            schedule++->algorithm()},
                                           bytes, bytes)
                              .first->second;
    least = std::min(least, bytes);
    most = std::max(most, bytes);
  }
  std::vector<AlgorithmRow> rows;
  for (const auto& [what, range] : sizes) {
    const auto& [activity, kind, ranks, algorithm] = what;
    rows.push_back({job.activities[activity].name, name_of(kind), static_cast<std::int64_t>(ranks),
                    algorithm, range.first, range.second});
  }
  return rows;
}

json::array results_of(const Job& job, const JobProgress& progress) {
  json::array rows;
  if (!job.results) return rows;
  const auto whole =
      progress.finished() ? std::optional(progress.finish - job.start) : std::nullopt;
  for (const Job::Row& row : job.results(job, {progress.laps, whole})) {
    json::object& fields = rows.emplace_back(json::object()).get_object();
    for (const auto& [name, cell] : row) {
      std::visit(
          [&, name = name]<class Value>(const Value& value) {
            fields[name] = nullptr;
            if constexpr (!std::is_same_v<Value, std::monostate>) fields[name] = value;
          },
          cell);
    }
  }
  return rows;
}

JobTimeline timeline_of(const Job& job, const JobProgress& progress) {
  const Time length = std::max(progress.finish - job.start, Time{1});
  Track whole;
  whole.cover(length);
  std::vector<ActivityTrack> tracks;
  for (const auto& [rank, activities] : progress.timelines) {
    for (auto activity = job.activities.begin(); Track track : activities) {
      const std::string& name = activity++->name;
      if (track.filled().empty()) continue;
      track.cover(length);
      std::vector<std::int64_t> percents;
      for (int at = 0; at * whole.interval() < length; ++at)
        percents.emplace_back(
            divide_up((100 * track.filled()[at]).count(), whole.interval().count()));
      tracks.push_back({rank, name, std::move(percents)});
    }
  }
  return {in_ns(whole.interval()) * job.scale, std::move(tracks)};
}

}  // namespace

void add_jobs(const Plan& plan, const FinishedRun& run, RunResult& result) {
  for (const Job& job : plan.traffic.workload.jobs) {
    const JobProgress& progress = run.snapshot.seen.jobs[result.jobs.size()];
    JobRow row{.name = job.name,
               .kind = job.kind,
               .ranks = job.ranks(),
               .scale = job.scale,
               .software = job.software ? job.software->name : "ideal",
               .start = job.start,
               .finish = only_if(progress.finished(), progress.finish),
               .results = significant(results_of(job, progress)).as_array(),
               .algorithms = algorithms_of(job)};
    if (!progress.finished()) {
      row.unfinished = run.ending.why_unfinished(progress.abandoned, run.snapshot.has_losses());
      row.unfinished_ranks = progress.ranks - progress.ranks_done;
      row.waits = waits_of(plan, job, progress);
    }
    add_accounts(job, progress, row);
    if (job.scale > 1) row.scaling_excess_ns = significant(scaling_excess_ns(plan.sketch(), job));
    if (!job.shown_ranks.empty()) row.timeline = timeline_of(job, progress);
    result.jobs.push_back(std::move(row));
  }
}

}  // namespace weft
