#include "report/status_text.hpp"

#include <fmt/ranges.h>

#include <map>

#include "output/table.hpp"

namespace weft {
namespace {

constexpr std::size_t kMostNamesShown = 20;

using Reasons = std::vector<std::string>;

/// Results of the first release have no `backlog`.
std::string explain_saturation(const std::optional<BacklogRow>& backlog) {
  std::string out = "the fabric accepts less than is offered";
  if (backlog && backlog->place) {
    out += fmt::format("; the backlog that grew most is that of {} {}, by {} packets",
                       backlog->kind.value(), printable(*backlog->place),
                       backlog->rise_packets.value());
  }
  if (backlog && backlog->filling)
    out += "; buffers were still filling, so it may accept less later";
  return out;
}

void add_unfinished_jobs(const RunResult& result, Reasons& reasons) {
  for (const JobRow& job : result.jobs) {
    if (!job.unfinished) continue;
    reasons.push_back(printable(fmt::format(
        "job {} is unfinished on {} of {} ranks ({}): {}", job.name, job.unfinished_ranks.value(),
        job.ranks, name_of(*job.unfinished), fmt::join(job.waits.value(), ", "))));
  }
}

void add_unfinished_flows(const RunResult& result, Reasons& reasons) {
  std::map<std::string, std::vector<std::string>> names_by_reason;
  std::size_t count = 0;
  for (const FlowRow& flow : result.flows) {
    if (!flow.unfinished) continue;
    names_by_reason[name_of(*flow.unfinished)].push_back(printable(flow.name));
    ++count;
  }
  if (count == 0) return;
  std::vector<std::string> groups;
  for (auto& [reason, names] : names_by_reason) {
    if (names.size() > kMostNamesShown) {
      names.resize(kMostNamesShown);
      names.emplace_back("...");
    }
    const bool ran_an_hour =
        reason == name_of(Unfinished::stopped) && !result.scenario.contains("stop");
    groups.push_back(fmt::format("{} ({})", fmt::join(names, ", "),
                                 ran_an_hour ? "a run ends after one simulated hour" : reason));
  }
  reasons.push_back(fmt::format("{} of {} flows are unfinished: {}", count, result.flows.size(),
                                fmt::join(groups, "; ")));
}

void add_unfinished_memory_work(const RunResult& result, Reasons& reasons) {
  std::size_t count = 0;
  const auto add = [&](const auto& row) {
    if (!row.times.unfinished || ++count > kMostNamesShown) return;
    reasons.push_back(
        printable(fmt::format("{} is unfinished ({})", row.name, name_of(*row.times.unfinished))));
  };
  std::ranges::for_each(result.operations, add);
  std::ranges::for_each(result.unified_memory, add);
  if (count > kMostNamesShown) reasons.emplace_back("...");
}

std::string explain_incomplete(const RunResult& result) {
  Reasons reasons;
  add_unfinished_jobs(result, reasons);
  add_unfinished_flows(result, reasons);
  add_unfinished_memory_work(result, reasons);
  if (!reasons.empty()) return fmt::to_string(fmt::join(reasons, "; "));
  return result.interrupted ? "the run was interrupted" : "the run stopped before `measure` ended";
}

}  // namespace

std::string explain_status(const RunResult& result) {
  switch (result.status) {
    case Status::failed:
      return failure_text(result.failure);
    case Status::deadlocked:
      return "each of these buffers is full, and waits for the next:" +
             list_buffers(result.deadlock);
    case Status::incomplete:
      return explain_incomplete(result);
    case Status::saturated:
      return explain_saturation(result.backlog);
    case Status::complete:
      break;
  }
  return {};
}

std::string backlog_warning(const RunResult& result) {
  if (!result.backlog || result.backlog->trend != Trend::unclear) return {};
  return "warning: measure is too short to tell whether backlogs settle or keep growing; lengthen "
         "it, or leave out measure and stop";
}

std::string failure_text(const FailureReport& failure) {
  std::string text = printable(failure.what.value());
  if (!failure.history.empty()) text += "\nleading up to it:";
  for (const std::string& line : failure.history) text += "\n  " + printable(line);
  return text;
}

std::string list_buffers(const std::vector<BufferRow>& buffers) {
  std::string out;
  for (const auto& [device, port, link, lane] : buffers)
    out += "\n  " +
           printable(fmt::format("{} port {} lane {} (from link {})", device, port, lane, link));
  return out;
}

}  // namespace weft
