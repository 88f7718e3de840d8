#include "vectors/verdicts.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "expression/result_path.hpp"
#include "vectors/ratio_of_means.hpp"

namespace weft {
namespace {

/// How far `tlm` may be from the clocked levels in a short run.
constexpr double kAgreement = 0.02;
/// Where chance rules a short run, the means over its seeds may be so much further apart.
constexpr double kStandardErrors = 3;

using Runs = std::vector<const PlannedRun*>;

/// The variant does not run at this fidelity, so nothing can be expected of it.
struct NotRun : std::exception {};

/// Holds a vector's runs to its expectations.
class Judge {
 public:
  explicit Judge(const VectorRuns& planned) : planned_(planned), vector_(*planned.vector) {}

  Judgement judgement() {
    for (const std::string& fidelity : planned_.fidelities) {
      fidelity_ = fidelity;
      for (const Variant& variant : vector_.variants)
        judge_status(variant, runs_of(variant, fidelity, false));
      for (const Expectation& expectation : vector_.expectations) judge_expectation(expectation);
      for (const MeasuredTable& table : vector_.measured) compare(table);
    }
    fidelity_ = "lockstep";
    for (const Variant& variant : vector_.variants) judge_short_run(variant);
    return {verdicts_, comparisons_};
  }

 private:
  Runs runs_of(const Variant& variant, const std::string& fidelity, bool shortened) const {
    Runs runs;
    for (const PlannedRun& run : planned_.runs) {
      if (run.variant == &variant && run.fidelity == fidelity && run.shortened == shortened)
        runs.push_back(&run);
    }
    return runs;
  }

  const Variant* variant_named(const std::string& name) const {
    const auto found = std::ranges::find(vector_.variants, name, &Variant::name);
    return found == vector_.variants.end() ? nullptr : &*found;
  }

  std::string label(const Variant& variant, const std::string& what) const {
    return vector_.variants.size() > 1 ? variant.name + ": " + what : what;
  }

  /// A run that ends as usual gets no row of its own.
  void judge_status(const Variant& variant, const Runs& runs) {
    if (runs.empty()) return;
    const auto wrong = std::ranges::find_if(runs, [&](const PlannedRun* run) {
      const VariantResult& result = *run->result;
      return result.outcome != variant.status ||
             (result.outcome == Outcome::refused &&
              result.reason.find(variant.refusal) == std::string::npos);
    });
    const bool passed = wrong == runs.end();
    if (passed && variant.status == Outcome::complete) return;
    const PlannedRun& run = passed ? *runs.front() : **wrong;
    verdicts_.push_back(
        {run.fidelity,
         label(variant, variant.refusal.empty() ? "how the run ends"
                                                : "an error says '" + variant.refusal + "'"),
         "", "", boost::json::value(name_of(run.result->outcome)), name_of(variant.status), passed,
         passed ? "" : run.result->reason});
  }

  Numbers look_up(const std::string& name, const Variant* own) const {
    if (name == "clocked") return {fidelity_.empty() || fidelity_ == "tlm" ? 0.0 : 1.0};
    const Constants& constants = own != nullptr ? own->constants : vector_.constants;
    if (constants.contains(name)) return {constants.at(name)};

    const std::size_t dot = name.find('.');
    const Variant* named = dot == std::string::npos ? nullptr : variant_named(name.substr(0, dot));
    if (own == nullptr && vector_.variants.size() == 1) own = vector_.variants.data();
    if (named == nullptr && own == nullptr) {
      throw std::invalid_argument(name + " should be a constant, or start with a variant's name");
    }
    const Runs runs = runs_of(named != nullptr ? *named : *own, fidelity_, false);
    if (runs.empty()) throw NotRun();
    Numbers all;
    for (const PlannedRun* run : runs) {
      const Numbers some =
          numbers_at(run->result->figures, named != nullptr ? name.substr(dot + 1) : name);
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }

  void judge_expectation(const Expectation& expectation) {
    if (expectation.variants.empty()) judge_one(expectation, nullptr);
    for (const std::string& name : expectation.variants)
      judge_one(expectation, variant_named(name));
  }

  void judge_one(const Expectation& expectation, const Variant* variant) try {
    const Lookup lookup = [&](const std::string& name) { return look_up(name, variant); };
    const double measured = expectation.measure.number(lookup);
    const double within = expectation.within ? expectation.within->number(lookup) : 0;
    std::vector<std::string> expected;
    std::optional<bool> passed;
    for (const auto& [relation, expression] : expectation.bounds) {
      const double bound = expression.number(lookup);
      const std::map<std::string, std::pair<const char*, bool>> tests{
          {"equals", {"", std::abs(measured - bound) <= within}},
          {"at_least", {">= ", measured >= bound}},
          {"above", {"> ", measured > bound}},
          {"at_most", {"<= ", measured <= bound}},
          {"below", {"< ", measured < bound}}};
      const auto [sign, holds] = tests.at(relation);
      passed = passed.value_or(true) && holds;
      expected.push_back(fmt::format("{}{:.7g}", sign, bound));
      if (relation == "equals" && within != 0) expected.back() += fmt::format(" +- {:.3g}", within);
    }
    verdicts_.push_back({fidelity_,
                         variant != nullptr ? label(*variant, expectation.what) : expectation.what,
                         expectation.basis, expectation.unit,
                         std::isnan(measured) ? boost::json::value() : boost::json::value(measured),
                         fmt::format("{}", fmt::join(expected, ", ")), passed, ""});
  } catch (const NotRun&) {
    return;
  }

  void compare(const MeasuredTable& table) {
    TableComparison comparison = table.comparison;
    for (std::size_t point = 0; point < comparison.points.size(); ++point) {
      const Variant* variant = variant_named(table.variants[point]);
      const double simulated =
          table.measure.number([&](const std::string& name) { return look_up(name, variant); });
      if (!std::isnan(simulated)) comparison.points[point].simulated = simulated;
    }
    comparison.find_mean_error();
    const std::optional<double> error = comparison.mean_error;
    Verdict verdict{fidelity_, "mean error" + comparison.name.substr(vector_.name.size()),
                    "measured", "%"};
    if (error) verdict.measured = std::round(1e4 * *error) / 100;
    if (table.most_error) {
      verdict.expected = fmt::format("<= {:g}", 100 * *table.most_error);
      verdict.passed = error && *error <= *table.most_error;
    }
    verdicts_.push_back(std::move(verdict));
    comparisons_.push_back(std::move(comparison));
  }

  void judge_short_run(const Variant& variant) {
    const Runs tlm = runs_of(variant, "tlm", true);
    const Runs lockstep = runs_of(variant, "lockstep", true);
    if (tlm.empty() || lockstep.empty()) return;
    judge_status(variant, tlm);
    judge_status(variant, lockstep);
    const Runs cycle = runs_of(variant, "cycle", true);
    judge_status(variant, cycle);

    const auto measure = [](const Runs& runs, const char* text) {
      return Expression{text, {}}.number(
          [&](const std::string& path) { return numbers_at(runs.front()->result->figures, path); });
    };
    const double cycles = measure(lockstep, "lockstep.cycles");
    const double mismatches = measure(lockstep, "lockstep.mismatches");
    verdicts_.push_back({fidelity_,
                         label(variant, fmt::format("shortened, mismatches in {} cycles", cycles)),
                         "", "", mismatches, "0", mismatches == 0 && cycles > 0, ""});

    const bool has_flows = !tlm.front()->result->figures.at("flows").as_array().empty();
    const auto [throughput, meaning] =
        tlm.front()->result->figures.contains("jobs")
            ? std::pair("1 / max(jobs.*.time_ns)", "speed of the slowest job")
        : has_flows ? std::pair("mean(flows.*.goodput_gbps)", "mean goodput")
                    : std::pair("load.accepted", "accepted load");
    std::vector<double> at_tlm;
    std::vector<double> clocked;
    for (const PlannedRun* run : tlm) at_tlm.push_back(measure({run}, throughput));
    for (const PlannedRun* run : cycle.empty() ? lockstep : cycle)
      clocked.push_back(measure({run}, throughput));
    const auto [ratio, standard_error] = ratio_of_means(clocked, at_tlm);
    if (std::isnan(ratio) && variant.status != Outcome::complete) return;
    const double within = kAgreement + kStandardErrors * standard_error;
    verdicts_.push_back(
        {fidelity_, label(variant, fmt::format("shortened, {} over tlm's", meaning)), "", "", ratio,
         fmt::format("1 +- {:.2g}", within) +
             (cycle.empty() ? "" : fmt::format(" ({} seeds)", cycle.size())),
         std::abs(ratio - 1) <= within, ""});
  }

  const VectorRuns& planned_;
  const Vector& vector_;
  std::string fidelity_;
  std::vector<Verdict> verdicts_;
  std::vector<TableComparison> comparisons_;
};

}  // namespace

Judgement judge(const VectorRuns& planned) { return Judge(planned).judgement(); }

}  // namespace weft
