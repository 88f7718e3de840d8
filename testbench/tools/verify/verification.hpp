#pragma once

#include <boost/json/object.hpp>
#include <functional>
#include <string>

#include "report/check_row.hpp"
#include "result/status.hpp"
#include "verify/bench.hpp"

namespace weft {

/// A case that fails.
struct FailedCase {
  std::uint64_t seed = 0;
  std::int64_t packets = 0;
  Cycle cycle = 0;
  FailureReport failure;
  // Only of a case that has been shrunk.
  std::optional<bool> passes_from_zeros;
  std::optional<std::vector<std::string>> directed;  ///< its stimuli, as YAML

  void fields(auto& field) {
    field("seed", seed);
    field("packets", packets);
    field("cycle", cycle);
    failure.fields(field);
    field.if_any("passes_from_zeros", passes_from_zeros);
    field.if_any("directed", directed);
  }
};

/// How often one corner was seen, over all cases.
struct CornerRow {
  std::string corner;
  std::int64_t hits = 0;
  int bins_hit = 0;
  int bins = 1;

  void fields(auto& field) {
    field("corner", corner);
    field("hits", hits);
    field("bins_hit", bins_hit);
    field("bins", bins);
  }
};

/// The result of `weft verify`. docs/own-rtl.md explains its fields.
struct Verification {
  Status status = Status::failed;
  std::string design;
  std::string compare;
  int cases = 0;
  std::int64_t failed_cases = 0;
  Cycle cycles = 0;
  std::int64_t checked = 0;
  std::optional<FailedCase> first_failure;
  std::optional<FailedCase> shrunk;
  std::vector<CornerRow> corners;
  std::vector<CheckRow> checks;
  boost::json::object scenario;

  CodeCoverage coverage;
  /// The case that is most worth a look: the first that fails, shrunk; or else the first.
  std::uint64_t seed = 0;
  Stimuli stimuli;

  bool has_passed() const { return status == Status::complete; }

  void fields(auto& field) {
    field("format", 1);
    field("status", status);
    field("design", design);
    field("compare", compare);
    field("cases", cases);
    field("failed_cases", failed_cases);
    field("cycles", cycles);
    field("checked", checked);
    field.if_any("first_failure", first_failure);
    field.if_any("shrunk", shrunk);
    field("corners", corners);
    field("checks", checks);
    field("figures", std::vector<CheckRow>());
    field("scenario", scenario);
  }
};

/// Runs all the cases, `jobs` at a time, and shrinks the first that fails.
Verification verify(const Bench& bench, int jobs,
                    const std::function<void(int done)>& progress = {});

/// `command` is the one that gave the result, to which a replay adds its flags.
std::string summarise_verification(const Verification& result, const std::string& command);

}  // namespace weft
