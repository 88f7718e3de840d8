#include "study/study_table.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cmath>

#include "output/json_text.hpp"
#include "study/statistics.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr int kFormat = 1;

double number_or_nan(const json::value* value) {
  return value != nullptr && value->is_number() ? value->to_number<double>() : std::nan("");
}

/// Of the seeds that have a figure which no checker has disowned.
std::vector<double> samples_of(const std::map<int, PointRun>& runs, std::size_t column) {
  std::vector<double> samples;
  for (const auto& [index, run] : runs) {
    if (run.status != Outcome::failed && !run.values.empty() && run.values[column])
      samples.push_back(*run.values[column]);
  }
  return samples;
}

std::string first_column_error(const std::map<int, PointRun>& runs) {
  for (const auto& [index, run] : runs) {
    for (const std::optional<std::string>& error : run.errors) {
      if (error) return *error;
    }
  }
  return {};
}

}  // namespace

bool StudyTable::add(int number, PointRun run) {
  for (std::size_t column = 0; const std::optional<std::string>& error : run.errors) {
    if (!error) errors_[column].reset();
    errors_.try_emplace(column++, error);
  }
  const int point = number / runs_a_point_;
  std::map<int, PointRun>& runs = unfinished_[point];
  runs[number % runs_a_point_] = std::move(run);
  if (std::ssize(runs) < runs_a_point_) return false;
  rows_[point] = row_of(point, runs);
  unfinished_.erase(point);
  return true;
}

std::vector<TestCase> StudyTable::test_cases(const std::string& group) const {
  std::vector<TestCase> tests;
  tests.reserve(rows_.size());
  for (const auto& [point, row] : rows_) {
    tests.push_back({group, serialize(row.fields.at("settings")),
                     is_success(row.status) ? "" : name_of(row.status) + ": " + row.reason});
  }
  return tests;
}

std::vector<Outcome> StudyTable::outcomes() const {
  std::vector<Outcome> all;
  all.reserve(rows_.size());
  for (const auto& [point, row] : rows_) all.push_back(row.status);
  return all;
}

std::optional<std::string> StudyTable::shared_mistake() const {
  const auto is_refused = [](const auto& row) { return row.second.status == Outcome::refused; };
  if (!rows_.empty() && std::ranges::all_of(rows_, is_refused)) return rows_.begin()->second.reason;
  for (const auto& [column, error] : errors_) {
    if (error) return error;
  }
  return std::nullopt;
}

StudyTable::Row StudyTable::row_of(int point, const std::map<int, PointRun>& runs) const {
  json::object settings;
  json::object figures;
  if (!study_.case_of(point).name.empty()) settings["case"] = study_.case_of(point).name;
  for (std::size_t axis = 0; axis < study_.axes.size(); ++axis) {
    const std::string& text = study_.value_of(point, axis).text;
    settings[study_.axes[axis].key] = text;
    if (const auto quantity = Quantity::parse(text))
      figures[study_.axes[axis].key] = quantity->figure();
  }
  const auto& [seed, worst] =
      *std::ranges::min_element(runs, {}, [](const auto& run) { return run.second.status; });
  std::string reason = worst.reason;
  if (!reason.empty() && runs_a_point_ > 1 && worst.status != Outcome::refused)
    reason = fmt::format("seed {} of {}: {}", seed + 1, runs_a_point_, reason);
  if (reason.empty()) reason = first_column_error(runs);

  json::object means;
  json::object margins;
  for (std::size_t column = 0; column < study_.columns.size(); ++column) {
    const std::vector<double> samples = samples_of(runs, column);
    const std::string& name = study_.columns[column].name;
    means[name] = nullptr;
    if (runs_a_point_ > 1) margins[name] = nullptr;
    // A mean that left out a seed would flatter the point.
    if (samples.size() != runs.size()) continue;
    const Estimate all = estimate(samples);
    means[name] = significant(all.mean);
    if (all.margin) margins[name] = significant(*all.margin);
  }

  Row row{worst.status,
          reason,
          {{"point", point},
           {"settings", std::move(settings)},
           {"figures", std::move(figures)},
           {"status", name_of(worst.status)},
           {"reason", reason},
           {"values", std::move(means)}}};
  if (runs_a_point_ > 1) row.fields["ci95"] = std::move(margins);
  if (worst.details) row.fields["details"] = significant(*worst.details);
  for (const auto& [index, run] : runs) {
    row.accepted += run.accepted_load.value_or(std::nan("")) / runs_a_point_;
    row.is_filling |= run.is_filling;
    row.is_broken |= run.is_broken;
  }
  return row;
}

void StudyTable::mark_pareto_front(json::array& rows) const {
  std::vector<std::vector<double>> points;
  for (const json::value& row : rows) {
    std::vector<double>& point = points.emplace_back();
    for (const Study::Aim& aim : study_.pareto) {
      const json::value* column = row.at("values").as_object().if_contains(aim.column);
      const double value = number_or_nan(
          column != nullptr ? column : row.at("figures").as_object().if_contains(aim.column));
      point.push_back(aim.maximises ? -value : value);
    }
    if (rows_.at(row.at("point").to_number<int>()).is_broken) point.push_back(std::nan(""));
  }
  const std::vector<bool> front = pareto_front(points);
  for (std::size_t index = 0; index < rows.size(); ++index)
    rows[index].as_object()["pareto"] = static_cast<bool>(front[index]);
}

/// For each curve over `traffic.load`.
json::array StudyTable::saturation() const {
  std::vector<json::object> curves;
  std::map<std::string, std::map<double, const Row*>> rows_by_curve;
  for (const auto& [point, row] : rows_) {
    json::object others = row.fields.at("settings").as_object();
    others.erase("traffic.load");
    const double load =
        number_or_nan(row.fields.at("figures").as_object().if_contains("traffic.load"));
    if (std::isnan(load) || std::isnan(row.accepted)) continue;
    auto& curve = rows_by_curve[to_json_text(others)];
    if (curve.empty()) curves.push_back(others);
    curve[load] = &row;
  }
  json::array found;
  for (const json::object& others : curves) {
    json::value holds;
    json::value saturates;
    double most = std::nan("");
    for (const auto& [load, row] : rows_by_curve.at(to_json_text(others))) {
      const Outcome status = row->status;
      if (saturates.is_null() && status == Outcome::complete) holds = load;
      if (saturates.is_null() && (status == Outcome::saturated || status == Outcome::deadlocked))
        saturates = load;
      if (!row->is_filling) most = std::fmax(most, row->accepted);
    }
    found.push_back({{"settings", others},
                     {"holds_at", holds},
                     {"saturates_at", saturates},
                     {"most_accepted", std::isnan(most) ? json::value() : significant(most)}});
  }
  return found;
}

json::object StudyTable::json() const {
  json::array keys;
  if (!study_.cases.front().name.empty()) keys.push_back({{"key", "case"}, {"unit", nullptr}});
  for (const Axis& axis : study_.axes) {
    const std::optional<std::string> unit = axis.unit();
    keys.push_back({{"key", axis.key}, {"unit", unit ? json::value(*unit) : json::value()}});
  }
  json::array columns;
  for (const Study::Column& column : study_.columns)
    columns.push_back({{"name", column.name}, {"value", column.value.text}});
  json::array rows;
  for (const auto& [point, row] : rows_) rows.push_back(row.fields);

  json::object table{{"format", kFormat},
                     {"title", study_.title},
                     {"complete", std::ssize(rows_) == study_.points()},
                     {"points", study_.points()},
                     {"seeds", study_.seeds},
                     {"keys", std::move(keys)},
                     {"columns", std::move(columns)}};
  if (!study_.pareto.empty()) {
    mark_pareto_front(rows);
    json::array& aims = table["pareto"].emplace_array();
    for (const Study::Aim& aim : study_.pareto)
      aims.push_back({{"column", aim.column}, {"maximises", aim.maximises}});
  }
  table["rows"] = std::move(rows);
  if (std::ranges::count(study_.axes, "traffic.load", &Axis::key) != 0)
    table["saturation"] = saturation();
  Node scenario = study_.scenario;
  study_.overrides.apply_to(scenario);
  table["scenario"] = to_json(scenario);
  return table;
}

}  // namespace weft
