#include "calibrate/calibration.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "calibrate/least_squares.hpp"
#include "expression/quantity.hpp"
#include "expression/result_path.hpp"
#include "report/result_json.hpp"
#include "report/status_text.hpp"
#include "simulate/simulate.hpp"
#include "system/forked_jobs.hpp"
#include "system/progress_bar.hpp"

namespace weft {
namespace {

constexpr const char* kUsualPreset = "dgx-h100";
/// That one run sends, unless the user names a largest size.
constexpr std::int64_t kMostBytes = std::int64_t{1} << 30;
constexpr std::size_t kFewestSizes = 2;
/// A point is an outlier if its time is so much above that of a larger size.
constexpr double kOutlier = 1.3;
constexpr double kPoorError = 0.2;
/// The time of a smaller size is mostly latency, and a rate fitted to it is not the link's.
constexpr std::int64_t kLeastBytesForARate = 1 << 20;

const Node* find_setting(const Node& document, const std::string& key) {
  const Node* node = &document;
  for (const auto part : std::views::split(key, '.')) {
    node = node->find(std::string_view(part.begin(), part.end()));
    if (node == nullptr) break;
  }
  return node;
}

void set_all(Node& document, const std::vector<std::string>& settings, const Location& where) {
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.find('=');
    document.set(setting.substr(0, sign), parse_yaml(setting.substr(sign + 1), where));
  }
}

bool is_outlier(const BenchmarkTable& table, std::int64_t size) {
  const double own = table.by_size.at(size);
  return std::any_of(table.by_size.upper_bound(size), table.by_size.end(), [&](const auto& larger) {
    return (table.is_rate ? larger.second / own : own / larger.second) > kOutlier;
  });
}

/// One key that is being fitted.
struct Unknown {
  std::string key;
  Quantity first;

  /// To three digits, which is all that a measurement supports.
  std::string text_at(double log_ratio) const {
    if (log_ratio == 0) return first.text();
    const long double value = first.value * std::exp(log_ratio);
    const long double grain = std::pow(10.0L, std::floor(std::log10(value)) - 2);
    return first.with(std::round(value / grain) * grain).text();
  }
};

class Calibrator {
 public:
  Calibrator(std::vector<BenchmarkTable> tables, const CalibrationOptions& options)
      : tables_(std::move(tables)), options_(options) {}

  Calibration run() {
    choose_preset();
    for (const BenchmarkTable& table : tables_) choose_points(table);
    choose_unknowns();
    const LeastSquaresFit fit = fit_least_squares(
        static_cast<int>(unknowns_.size()),
        [&](const std::vector<LogRatios>& points) { return residuals_at(points); });
    for (std::size_t index = 0; index < unknowns_.size(); ++index) {
      const Unknown& unknown = unknowns_[index];
      const double moved = fit.parameters[index];
      if (unknown.text_at(moved) == unknown.text_at(0)) continue;
      result_.settings.push_back({unknown.key, unknown.text_at(0), unknown.text_at(moved),
                                  std::abs(moved) >= std::log(kFurthestFit)});
      result_.document.set(unknown.key, parse_yaml(unknown.text_at(moved), {}));
    }
    result_.after = result_.before;
    compare(result_.before, fit.first_residuals);
    compare(result_.after, fit.residuals);
    for (const TableComparison& table : result_.after) {
      if (table.mean_error > kPoorError)
        result_.notes.push_back(
            table.name +
            ": the fit is poor, so do not trust this preset for it. Check the topology, the rates "
            "and the algorithm, and give what differs with --set.");
    }
    return std::move(result_);
  }

 private:
  struct Run {
    const BenchmarkTable* table;
    std::int64_t size;
  };

  static bool shows_link_rate(const Run& run) {
    return run.table->is_rate || run.size >= kLeastBytesForARate;
  }

  /// The table with most ranks has the last word on the machine.
  void choose_preset() {
    Node& document = result_.document = {.kind = Node::Kind::map};
    std::set<std::string> named;
    for (const BenchmarkTable& table : tables_) {
      if (!table.preset.empty()) named.insert(table.preset);
    }
    set_all(document, {fmt::format("preset={}", named.empty() ? kUsualPreset : *named.begin())},
            tables_.front().where);
    std::vector<BenchmarkTable> in_order = tables_;
    std::ranges::stable_sort(in_order, {}, &BenchmarkTable::copies);
    for (const BenchmarkTable& table : in_order) set_all(document, table.machine, table.where);

    Node given{.kind = Node::Kind::map};
    options_.overrides.apply_to(given);
    if (given.find("preset") == nullptr && named.size() > 1)
      throw InputError(tables_.front().where,
                       "the logs are of different kinds of GPU; calibrate each kind by itself");
    if (given.find("preset") == nullptr && named.empty())
      result_.notes.push_back(
          fmt::format("No log names a GPU that Weft has a preset for, so the fit starts from {}. "
                      "Name another with --set preset=NAME.",
                      kUsualPreset));
    options_.overrides.apply_to(document);
    std::erase_if(document.children, [](const Node& each) {
      return each.key == "traffic" || each.key == "fidelity" || each.key == "seed";
    });
    const Node& preset = *document.find("preset");
    std::vector<std::string> names{preset.text};
    if (preset.kind == Node::Kind::list) names.clear();
    for (const Node& name : preset.children) names.push_back(name.text);
    result_.preset = fmt::to_string(fmt::join(names, ", "));
  }

  void choose_points(const BenchmarkTable& table) {
    const std::int64_t largest =
        options_.largest != 0 ? options_.largest : kMostBytes / table.copies;
    TableComparison comparison{.name = table.where.says(table.title),
                               .key = "traffic.size",
                               .unit = table.unit,
                               .is_fitted = true};
    for (const auto& [size, measured] : table.by_size) {
      if (size > largest && comparison.points.size() >= kFewestSizes) {
        result_.notes.push_back(table.where.says(fmt::format(
            "sizes from {} on are left out, to keep the fit short. --largest takes them in.",
            kBytes.format(size))));
        break;
      }
      comparison.points.push_back(
          {kBytes.format(size), static_cast<double>(size), measured, {}, is_outlier(table, size)});
      runs_.push_back({&table, size});
    }
    result_.before.push_back(std::move(comparison));
  }

  Node scenario_of(const Run& run, const LogRatios& point) const {
    const BenchmarkTable& table = *run.table;
    Node document = result_.document;
    set_all(document, table.machine, table.where);
    set_all(document, table.settings, table.where);
    set_all(document, {fmt::format("traffic.size={}B", run.size)}, table.where);
    options_.overrides.apply_to(document);
    for (std::size_t index = 0; index < point.size(); ++index) {
      if (uses_.contains({&table, unknowns_[index].key}))
        set_all(document, {unknowns_[index].key + '=' + unknowns_[index].text_at(point[index])},
                table.where);
    }
    return document;
  }

  /// Unless it is asked for, a key that the user has set is known.
  void choose_unknowns() {
    std::set<std::string> keys(options_.unknowns.begin(), options_.unknowns.end());
    Node given{.kind = Node::Kind::map};
    options_.overrides.apply_to(given);
    for (const BenchmarkTable& table : tables_) {
      for (const std::string& key : table.unknowns) {
        if (options_.unknowns.empty() && find_setting(given, key) == nullptr) keys.insert(key);
      }
    }
    if (options_.unknowns.empty() && std::ranges::none_of(runs_, shows_link_rate) &&
        keys.erase("link.rate") != 0) {
      result_.notes.push_back(
          fmt::format("No size is {} or more, so link.rate is not fitted. Give yours with --set "
                      "link.rate=RATE.",
                      kBytes.format(kLeastBytesForARate)));
    }
    for (const BenchmarkTable& table : tables_) {
      const Node settings =
          resolve(scenario_of({&table, table.by_size.begin()->first}, {}), Purpose::run).settings;
      for (const std::string& key : keys) {
        const Node* setting = find_setting(settings, key);
        const std::optional<Quantity> first =
            setting != nullptr ? Quantity::parse(setting->text) : std::nullopt;
        if (!first || first->value <= 0) continue;
        uses_.emplace(&table, key);
        if (std::ranges::count(unknowns_, key, &Unknown::key) == 0)
          unknowns_.push_back({key, *first});
      }
    }
    for (const std::string& key : options_.unknowns) {
      if (std::ranges::count(unknowns_, key, &Unknown::key) == 0)
        throw InputError(Location::of("--fit", 1),
                         in_quotes(key) + " is no setting of these runs with a number above 0");
    }
  }

  std::string simulate_one(const Run& run, const LogRatios& point) const {
    const RunResult result = simulate(resolve(scenario_of(run, point), Purpose::run), {});
    const double figure = numbers_at(to_json(result), run.table->figure).at(0);
    if (std::isnan(figure)) throw std::runtime_error(explain_status(result));
    return fmt::to_string(figure);
  }

  std::vector<LogRatios> residuals_at(const std::vector<LogRatios>& points) {
    std::vector<LogRatios> residuals(points.size(), LogRatios(runs_.size()));
    const auto count = static_cast<int>(points.size() * runs_.size());
    std::string error;
    int finished = 0;
    ++rounds_;
    run_forked(
        count, options_.jobs,
        [&](int index) {
          return simulate_one(runs_[index % runs_.size()], points[index / runs_.size()]);
        },
        [&](int index, const JobOutcome& outcome) {
          const Run& run = runs_[index % runs_.size()];
          if (outcome.succeeded) {
            residuals[index / runs_.size()][index % runs_.size()] =
                std::log(std::stod(outcome.text) / run.table->by_size.at(run.size));
          } else {
            error = run.table->where.says(
                fmt::format("at {}: {}", kBytes.format(run.size), outcome.text));
          }
          bar_.show(++finished / static_cast<double>(count), fmt::format("round {}", rounds_));
        });
    if (!error.empty()) throw std::runtime_error(error);
    return residuals;
  }

  static void compare(std::vector<TableComparison>& comparisons, const LogRatios& residuals) {
    auto residual = residuals.begin();
    for (TableComparison& comparison : comparisons) {
      for (TableComparison::Point& point : comparison.points)
        point.simulated = point.measured * std::exp(*residual++);
      comparison.find_mean_error();
    }
  }

  std::vector<BenchmarkTable> tables_;
  const CalibrationOptions& options_;
  std::vector<Run> runs_;
  std::vector<Unknown> unknowns_;
  std::set<std::pair<const BenchmarkTable*, std::string>>
      uses_;  // the keys that each table's runs have
  Calibration result_;
  ProgressBar bar_;
  int rounds_ = 0;
};

}  // namespace

Calibration calibrate(std::vector<BenchmarkTable> tables, const CalibrationOptions& options) {
  return Calibrator(std::move(tables), options).run();
}

}  // namespace weft
