#include "cli/rtl_probes.hpp"

#include <fmt/format.h>

#include "input/time_span.hpp"
#include "system/output_file.hpp"
#include "system/shell_words.hpp"

namespace weft {
namespace {

std::string share_text(const char* what, CodeCoverage::Share share) {
  // Rounded down, so that it reads 100 only if nothing is missed.
  const std::int64_t tenths = share.all == 0 ? 0 : 1000 * share.hit / share.all;
  return fmt::format("{} of {} {} ({}.{}%)", share.hit, share.all, what, tenths / 10, tenths % 10);
}

}  // namespace

CosimOptions cosim_options(const Arguments& arguments) {
  CosimOptions options = on_rtl(arguments.synthesis.rtl);
  if (arguments.exact_rtl) options.fit = Fit::exact;
  options.waves = arguments.waves;
  options.recordings = arguments.record;
  if (!arguments.window.empty())
    std::tie(options.waves_from, options.waves_to) =
        read_time_span(arguments.window, Location::of("--window", 1));
  for (const std::string& file : {arguments.waves, arguments.coverage}) {
    if (!file.empty()) require_writable(file);
  }
  if (!arguments.coverage.empty())
    options.counting = arguments.no_toggles ? Counting::lines : Counting::lines_and_toggles;
  return options;
}

std::string deliver_coverage(const Arguments& arguments, const CodeCoverage& coverage) {
  if (arguments.coverage.empty()) return {};
  write_whole(arguments.coverage, coverage.lcov());
  return "\ncoverage: " + share_text("lines", coverage.lines()) +
         (arguments.no_toggles ? "" : ", " + share_text("toggles", coverage.toggles())) + '\n';
}

std::string replay_command(const std::string& name, const Arguments& arguments) {
  std::string command = "weft " + name + ' ' + shell_word(arguments.scenario);
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) command += fmt::format(" {} {}", flag, shell_word(value));
  };
  add("--variant", arguments.variant);
  add("--fidelity", arguments.overrides.fidelity);
  add("--seed", arguments.overrides.seed);
  for (const std::string& setting : arguments.overrides.settings) add("--set", setting);
  add("--rtl", arguments.synthesis.rtl);
  if (arguments.exact_rtl) command += " --exact-rtl";
  return command;
}

}  // namespace weft
