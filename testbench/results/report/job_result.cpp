#include "report/job_result.hpp"

#include <fmt/ranges.h>

#include <boost/json/value.hpp>
#include <cmath>
#include <map>

#include "jobs/scaling.hpp"
#include "output/json_text.hpp"
#include "output/table.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kMostWaitsShown = 4;

json::array waits_of(const Scenario& scenario, const Job& job, const JobProgress& progress) {
  json::array waits;
  for (const auto& [rank, what] : progress.waits) {
    if (waits.size() == kMostWaitsShown) break;
    waits.emplace_back(
        fmt::format("rank {} ({}) {}", rank, scenario.topology.device(job.hosts[rank]).name, what));
  }
  return waits;
}

/// Means over the ranks, at full scale.
void add_accounts(const Job& job, const JobProgress& progress, json::object& row) {
  const double share = job.scale / job.ranks();
  const auto if_finished = [&](double ns) {
    return progress.finished() ? json::value(ns) : json::value();
  };
  double computed = 0;
  double waited = 0;
  json::object exposed;
  json::object sent;
  for (auto total = progress.totals.begin(); const Activity& activity : job.activities) {
    const double ns = static_cast<double>(total->ps) / 1000 * share;
    (activity.is_computation ? computed : waited) += ns;
    if (!activity.is_computation) {
      exposed[activity.name] = if_finished(ns);
      sent[activity.name] = static_cast<double>(total->bytes) * share;
    }
    ++total;
  }
  const double whole = in_ns(progress.finish - job.start) * job.scale;
  row["time_ns"] = if_finished(whole);
  row["compute_ns"] = if_finished(computed);
  row["exposed_ns"] = std::move(exposed);
  row["idle_ns"] =
      if_finished(std::max(std::round((whole - computed - waited) * 1000) / 1000, 0.0));
  row["sent_bytes"] = std::move(sent);
}

json::array algorithms_of(const Job& job) {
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
  json::array rows;
  for (const auto& [what, range] : sizes) {
    const auto& [activity, kind, ranks, algorithm] = what;
    rows.push_back({{"activity", job.activities[activity].name},
                    {"collective", name_of(kind)},
                    {"ranks", ranks},
                    {"algorithm", algorithm},
                    {"least_bytes", range.first},
                    {"most_bytes", range.second}});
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

json::object timeline_of(const Job& job, const JobProgress& progress) {
  const Time length = std::max(progress.finish - job.start, Time{1});
  Track whole;
  whole.cover(length);
  json::array tracks;
  for (const auto& [rank, activities] : progress.timelines) {
    for (auto activity = job.activities.begin(); Track track : activities) {
      const std::string& name = activity++->name;
      if (track.filled().empty()) continue;
      track.cover(length);
      json::array percents;
      for (int at = 0; at * whole.interval() < length; ++at)
        percents.emplace_back(
            divide_up((100 * track.filled()[at]).count(), whole.interval().count()));
      tracks.push_back({{"rank", rank}, {"activity", name}, {"percent", std::move(percents)}});
    }
  }
  return {{"interval_ns", in_ns(whole.interval()) * job.scale}, {"tracks", std::move(tracks)}};
}

std::string scaling_note(const json::value& job) {
  return fmt::format(" (simulated at 1/{}; scaling back has added roughly {:.2f} us of latency)",
                     cell_text(job.at("scale")),
                     job.at("scaling_excess_ns").to_number<double>() / 1000);
}

std::string accounts_section(const json::value& job) {
  const json::value& time = job.at("time_ns");
  if (time.is_null() || job.at("compute_ns").to_number<double>() == 0) return {};
  Table table("lrrr");
  table.add({"", "time (us)", "share (%)", "sent (B)"});
  const auto add = [&](const std::string& label, const json::value& ns, const std::string& sent) {
    table.add({label, fmt::format("{:.2f}", ns.to_number<double>() / 1000),
               fmt::format("{:.1f}", 100 * ns.to_number<double>() / time.to_number<double>()),
               sent});
  };
  add("computing", job.at("compute_ns"), "");
  for (const auto& field : job.at("exposed_ns").as_object()) {
    const json::value& sent = job.at("sent_bytes").at(field.key());
    if (field.value().to_number<double>() + sent.to_number<double>() > 0)
      add("exposed " + std::string(field.key()), field.value(), cell_text(sent));
  }
  add("done early", job.at("idle_ns"), "");
  return "\nthe mean rank\n" + table.text();
}

}  // namespace

json::array jobs_of(const Scenario& scenario, const Snapshot& snapshot, const Ending& ending) {
  json::array rows;
  for (const Job& job : scenario.traffic.workload.jobs) {
    const JobProgress& progress = snapshot.seen.jobs[rows.size()];
    json::object row{
        {"name", job.name},
        {"kind", job.kind},
        {"ranks", job.ranks()},
        {"scale", job.scale},
        {"start_ns", in_ns(job.start)},
        {"finish_ns", progress.finished() ? json::value(in_ns(progress.finish)) : json::value()}};
    if (!progress.finished()) {
      row["unfinished"] = ending.why_unfinished(progress.abandoned, snapshot.has_losses());
      row["unfinished_ranks"] = progress.ranks - progress.ranks_done;
      row["waits"] = waits_of(scenario, job, progress);
    }
    json::object derived;
    add_accounts(job, progress, derived);
    if (job.scale > 1) derived["scaling_excess_ns"] = scaling_excess_ns(scenario.sketch(), job);
    derived["results"] = results_of(job, progress);
    for (auto& field : derived) row[field.key()] = significant(std::move(field.value()));
    row["algorithms"] = algorithms_of(job);
    if (!job.shown_ranks.empty()) row["timeline"] = timeline_of(job, progress);
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string summarise_jobs(const json::array& jobs) {
  std::string out;
  for (const json::value& job : jobs) {
    const json::value& time = job.at("time_ns");
    const auto scale = job.at("scale").to_number<double>();
    out += '\n' + printable(fmt::format(
                      "job {}: {} on {} hosts, {}{}", cell_text(job.at("name")),
                      cell_text(job.at("kind")), cell_text(job.at("ranks")),
                      time.is_null() ? "unfinished"
                                     : fmt::format("{:.2f} us", time.to_number<double>() / 1000),
                      scale == 1 ? "" : scaling_note(job)));
    const std::string results = section_of("", job.at("results").as_array());
    out += (results.empty() ? "\n" : results) + accounts_section(job);
    if (job.as_object().contains("timeline"))
      out += section_of("its collectives, as simulated", job.at("algorithms").as_array());
  }
  return out;
}

std::vector<std::string> unfinished_jobs(const json::array& jobs) {
  std::vector<std::string> reasons;
  for (const json::value& job : jobs) {
    if (!job.at("finish_ns").is_null()) continue;
    std::vector<std::string> waits;
    for (const json::value& wait : job.at("waits").as_array()) waits.push_back(cell_text(wait));
    reasons.push_back(printable(
        fmt::format("job {} is unfinished on {} of {} ranks ({}): {}", cell_text(job.at("name")),
                    cell_text(job.at("unfinished_ranks")), cell_text(job.at("ranks")),
                    cell_text(job.at("unfinished")), fmt::join(waits, ", "))));
  }
  return reasons;
}

}  // namespace weft
