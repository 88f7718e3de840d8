#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "calibrate/benchmark_log.hpp"
#include "plan/overrides.hpp"
#include "plan/plan.hpp"
#include "study/study.hpp"

namespace weft {

enum class ExitStatus : std::uint8_t { done = 0, failed = 1, bad_input = 2, unfinished = 3 };

struct CalibrationFlags {
  std::string output = "calibrated.yaml";
  std::vector<std::string> unknowns;
  std::string largest;
  LogHints hints;
};

/// The command line, as parsed.
struct Arguments {
  std::string scenario;
  std::string variant;
  std::vector<std::string> inputs;  ///< vectors, results or logs
  std::string block;
  Overrides overrides;
  int jobs = 0;  ///< 0: not given
  StudyFlags study;
  CalibrationFlags calibration;
  SynthesisOptions synthesis;  ///< with --rtl
  std::string prices;
  bool each_fault = false;
  bool energy = false;
  std::string window;
  bool no_toggles = false;
  bool exact_rtl = false;
  std::string cases;
  std::string compare;
  // Files to write.
  std::string json;
  std::string html;
  std::string csv;
  std::string junit;
  std::string waves;
  std::string coverage;
  std::string record;
  std::string hops;
  std::string packets;
  std::string timeline;
  std::string picture;
};

// All throw `InputError`.

/// The scenario in the file that the arguments name, with their overrides. Only a verification
/// keeps its section `verify`.
Node load_document(const Arguments& arguments, Purpose purpose = Purpose::run);
Study load_study(const Arguments& arguments, bool is_sizing);
Plan read_and_warn(const Node& document, Purpose purpose);
/// An output must not replace another, a file that the command reads, or one `named` in that.
void refuse_shared_files(const Arguments& arguments,
                         const std::vector<std::filesystem::path>& named);
/// Nor a file of a kind that Weft reads: a flag whose own file is forgotten takes the next word.
void refuse_inputs_as_outputs(const Arguments& arguments);

ExitStatus run_command(const Arguments& arguments);
ExitStatus check_command(const Arguments& arguments);
ExitStatus verify_command(const Arguments& arguments);
ExitStatus inspect_command(const Arguments& arguments);
ExitStatus sweep_command(const Arguments& arguments);
ExitStatus size_command(const Arguments& arguments);
ExitStatus calibrate_command(const Arguments& arguments);
ExitStatus synth_command(const Arguments& arguments);
ExitStatus report_command(const Arguments& arguments);
ExitStatus schema_command(const Arguments& arguments);

}  // namespace weft
