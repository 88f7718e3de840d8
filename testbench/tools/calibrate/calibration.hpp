#pragma once

#include <string>
#include <vector>

#include "calibrate/benchmark_log.hpp"
#include "input/node.hpp"
#include "plan/overrides.hpp"
#include "report/comparison.hpp"

namespace weft {

struct CalibrationOptions {
  Overrides overrides;
  std::vector<std::string> unknowns;  ///< the keys to fit; if none, those that the tables suggest
  std::int64_t largest = 0;           ///< size that is used; 0 for one that keeps the runs short
  int jobs = 1;
};

/// A preset that has been fitted to some tables, and the error that remains.
struct Calibration {
  struct Setting {
    std::string key;
    std::string before;
    std::string after;
    bool is_at_limit = false;

    void fields(auto& field) {
      field("key", key);
      field("before", before);
      field("after", after);
      field("at_limit", is_at_limit);
    }
  };

  std::string preset;  ///< that it starts from
  Node document;       ///< the new one
  std::vector<Setting> settings;
  std::vector<TableComparison> before;
  std::vector<TableComparison> after;
  std::vector<std::string> notes;

  void fields(auto& field) {
    field("preset", preset);
    field("fitted_settings", settings);
    field("comparisons_before", before);
    field("comparisons", after);
    field("notes", notes);
  }
};

/// Throws `InputError`, and `Interrupted`.
Calibration calibrate(std::vector<BenchmarkTable> tables, const CalibrationOptions& options);

/// The first line of a preset that `weft calibrate` has written.
inline constexpr std::string_view kFittedPresetMark = "# Fitted by weft calibrate.";
std::string preset_text(const Calibration& calibration);
std::string summarise_calibration(const Calibration& calibration);

}  // namespace weft
