#pragma once

#include <string>

#include "cli/commands.hpp"
#include "verilated/cosim_options.hpp"

namespace weft {

/// What --rtl, --waves, --window, --coverage and --record ask for. Throws `InputError`.
CosimOptions cosim_options(const Arguments& arguments);
/// Writes the file of --coverage, and returns a line that sums it up; nothing if there is no file.
std::string deliver_coverage(const Arguments& arguments, const CodeCoverage& coverage);
/// The command again, with what decides its result and none of its outputs.
std::string replay_command(const std::string& name, const Arguments& arguments);

}  // namespace weft
