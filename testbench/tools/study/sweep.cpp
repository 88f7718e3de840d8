#include "study/sweep.hpp"

#include <fmt/ranges.h>

#include <boost/json/serialize.hpp>
#include <chrono>
#include <cmath>
#include <ranges>
#include <set>

#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "report/status_text.hpp"
#include "study/trial.hpp"
#include "system/forked_jobs.hpp"

namespace weft {
namespace {

namespace json = boost::json;

/// The saturation load is found to 1 / 256 of the link's rate.
constexpr int kHalvings = 8;
/// If so many points in a row are refused alike, the fault is not in their values.
constexpr int kMostPointsTried = 2000;

std::vector<Study::Column> usual_columns(const Plan& plan, bool finds_saturation) {
  using Texts = std::vector<std::pair<const char*, const char*>>;
  const Texts open_loop{{"offered_load", "load.offered"},
                        {"accepted_load", "load.accepted"},
                        {"mean_latency_ns", "total_latency_ns.mean"},
                        {"p99_latency_ns", "total_latency_ns.p99"},
                        {"dropped_packets", "packets.dropped"}};
  const Texts flows{{"least_goodput_gbps", "min(flows.*.goodput_gbps)"},
                    {"mean_goodput_gbps", "mean(flows.*.goodput_gbps)"},
                    {"last_finish_ns", "max(flows.*.finish_ns)"},
                    {"p99_latency_ns", "latency_ns.p99"},
                    {"dropped_packets", "packets.dropped"},
                    {"resent_packets", "packets.retransmitted"}};
  const Texts jobs{{"time_ns", "max(jobs.*.time_ns)"},
                   {"compute_ns", "max(jobs.*.compute_ns)"},
                   {"p99_latency_ns", "latency_ns.p99"},
                   {"dropped_packets", "packets.dropped"},
                   {"resent_packets", "packets.retransmitted"}};
  const Texts collective{{"time_us", "jobs.0.results.0.time_us"},
                         {"algbw_gbyte_s", "jobs.0.results.0.algbw_gbyte_s"},
                         {"busbw_gbyte_s", "jobs.0.results.0.busbw_gbyte_s"}};
  const Texts operations{{"least_goodput_gbps", "min(operations.*.goodput_gbps)"},
                         {"mean_latency_ns", "mean(operations.*.latency_ns.mean)"},
                         {"p99_latency_ns", "max(operations.*.latency_ns.p99)"},
                         {"last_finish_ns", "max(operations.*.finish_ns)"}};
  const Texts paging{{"time_ns", "max(unified_memory.*.time_ns)"},
                     {"faults", "sum(unified_memory.*.faults)"},
                     {"pages_in", "sum(unified_memory.*.pages_in)"},
                     {"evictions", "sum(unified_memory.*.evictions)"}};
  std::vector<Study::Column> columns;
  if (finds_saturation) return columns;
  const std::vector<Job>& given = plan.traffic.workload.jobs;
  const bool is_one_collective = given.size() == 1 && given[0].laps == 1 &&
                                 std::ranges::count(collective_names(), given[0].kind) > 0;
  const MemoryWork& memory = plan.traffic.memory;
  const Texts& with_no_job = memory.empty() ? flows : memory.unified.empty() ? operations : paging;
  const Texts& closed_loop = given.empty() ? with_no_job : is_one_collective ? collective : jobs;
  for (const auto& [name, value] : plan.traffic.open_loop ? open_loop : closed_loop)
    columns.push_back({name, {value, {}}});
  return columns;
}

Plan first_good_scenario(const Study& study) {
  std::optional<InputError> first;
  const int tried = std::min(study.points(), kMostPointsTried);
  for (int index = 0; index < tried; ++index) {
    try {
      return resolve(
          study.document_of(static_cast<int>(std::int64_t{index} * study.points() / tried), 0));
    } catch (const InputError& error) {
      if (!first) first = error;
    }
  }
  throw InputError(first.value_or(InputError("the study has no point")));
}

PointRun measure(const Study& study, const Node& document) try {
  const auto began = std::chrono::steady_clock::now();
  // A search for saturation keeps no figure of a saturated run.
  Trial trial(document, study.synthesis, !study.finds_saturation);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

  PointRun run{.status = outcome_of(trial.status()),
               .reason = explain_status(trial.result()),
               .accepted_load = trial.result().load.accepted,
               .is_broken = trial.is_broken(),
               .is_filling = trial.is_filling(),
               .warnings = trial.plan().warnings,
               .seconds = took.count()};
  for (const Study::Column& column : study.columns) {
    std::optional<double>& value = run.values.emplace_back();
    std::optional<std::string>& error = run.errors.emplace_back();
    try {
      if (const double number = column.value.number(trial.lookup()); std::isfinite(number))
        value = number;
    } catch (const InputError& refusal) {
      error = refusal.what();
    }
  }
  if (std::string warning = backlog_warning(trial.result()); !warning.empty())
    run.warnings.push_back(std::move(warning));
  if (trial.result().energy)
    run.warnings.emplace_back("note: energy is that of the logic alone, without SRAM or SerDes");
  return run;
} catch (const InputError& error) {
  return {Outcome::refused, error.what()};
}

/// The run at the highest load that is not saturated.
PointRun at_saturation(const Study& study, Node document) {
  const auto run_at = [&](double load) {
    document.set("traffic.load",
                 parse_yaml(fmt::format("{}", load), Location::of("--saturation", 1)));
    const JobOutcome outcome =
        run_forked([&] { return json::serialize(json_of(measure(study, document))); });
    if (!outcome.succeeded) throw std::runtime_error(outcome.text);
    return from_json<PointRun>(parse_json(outcome.text));
  };
  PointRun best = run_at(1);
  double low = 0;
  double high = best.status == Outcome::saturated || best.status == Outcome::deadlocked ? 1 : 0;
  for (int step = 0; step < kHalvings && high > 0; ++step) {
    const double load = (low + high) / 2;
    PointRun run = run_at(load);
    if (run.status == Outcome::failed) return run;
    const bool holds = run.status == Outcome::complete;
    (holds ? low : high) = load;
    if (holds) best = std::move(run);
  }
  if (best.status != Outcome::complete) best.values.clear();
  best.seconds = 0;
  return best;
}

}  // namespace

void prepare_sweep(Study& study) {
  const Plan plan = first_good_scenario(study);
  if (study.columns.empty()) study.columns = usual_columns(plan, study.finds_saturation);
  if (study.finds_saturation) {
    if (!plan.traffic.open_loop || std::ranges::count(study.axes, "traffic.load", &Axis::key) != 0)
      throw InputError(study.scenario.where,
                       "finding saturation needs open-loop traffic, whose load is not varied");
    study.columns.insert(study.columns.begin(), {"saturation_load", {"load.accepted", {}}});
  }
  for (const Study::Column& column : study.columns) {
    const bool is_key = std::ranges::count(study.axes, column.name, &Axis::key) != 0;
    if (is_key || std::set<std::string>{"case", "status", "reason", "pareto"}.contains(column.name))
      throw InputError(
          column.value.where,
          fmt::format("the table has a '{}' already; give the column another name", column.name));
  }
  for (const Study::Aim& aim : study.pareto) {
    const bool is_key = std::ranges::any_of(
        study.axes, [&](const Axis& axis) { return axis.key == aim.column && axis.unit(); });
    if (is_key || std::ranges::count(study.columns, aim.column, &Study::Column::name) != 0)
      continue;
    throw InputError(
        aim.where,
        fmt::format("'{}' is neither a varied quantity nor a column; the columns are {}",
                    aim.column,
                    fmt::join(study.columns | std::views::transform(&Study::Column::name), ", ")));
  }
}

PointRun sweep_run(const Study& study, int point, int seed) try {
  const Node document = study.document_of(point, seed);
  return study.finds_saturation ? at_saturation(study, document) : measure(study, document);
} catch (const InputError& error) {
  return {Outcome::refused, error.what()};
}

}  // namespace weft
