#include <fmt/ranges.h>

#include "calibrate/calibration.hpp"
#include "cli/commands.hpp"
#include "cli/destination.hpp"
#include "jobs/graph.hpp"
#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "system/forked_jobs.hpp"
#include "system/output_file.hpp"

namespace weft {
namespace {

std::int64_t largest_size(const std::string& text) {
  if (text.empty()) return 0;
  const std::optional<long double> bytes = kBytes.parse(text);
  if (!bytes || *bytes < 1 || *bytes > kMaxTransferBytes)
    throw InputError(Location::of("--largest", 1),
                     "should be a size of up to 1TiB, such as 256MiB");
  return static_cast<std::int64_t>(*bytes);
}

void require_preset_place(const std::string& file) {
  if (!file.ends_with(".yaml") && !file.ends_with(".yml"))
    throw InputError(Location::of("--output", 1), "a preset's name should end in .yaml");
  if (const std::string start = glimpse(file).text;
      !start.empty() && !start.starts_with(kFittedPresetMark))
    throw InputError(
        Location::of(file),
        "weft calibrate did not write this file, and would destroy it; give --output another name");
  require_writable(file);
}

}  // namespace

ExitStatus calibrate_command(const Arguments& arguments) {
  const CalibrationFlags& flags = arguments.calibration;
  const CalibrationOptions options{arguments.overrides, flags.unknowns, largest_size(flags.largest),
                                   arguments.jobs > 0 ? arguments.jobs : core_count()};
  refuse_shared_files(arguments, {flags.output});
  require_preset_place(flags.output);
  std::vector<std::string> warnings;
  std::vector<BenchmarkTable> tables;
  for (const std::string& file : arguments.inputs) {
    for (BenchmarkTable& table : read_benchmark_log(file, flags.hints, warnings))
      tables.push_back(std::move(table));
  }
  for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
  Destination destination(arguments, fmt::to_string(fmt::join(arguments.inputs, ", ")));

  const Calibration calibration = calibrate(std::move(tables), options);
  write_whole(flags.output, preset_text(calibration));
  boost::json::object result{{"format", 1}};
  const boost::json::value fields = significant(json_of(calibration));
  for (const auto& field : fields.as_object()) result.insert(field);
  destination.deliver(result, summarise_calibration(calibration));
  fmt::print(stderr, "wrote {}\n", flags.output);
  return ExitStatus::done;
}

}  // namespace weft
