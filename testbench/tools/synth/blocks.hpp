#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plan/scenario.hpp"
#include "verilated/rtl_build.hpp"

namespace weft {

/// A module of the RTL, with or without its `weft_`, at its own default sizes. Throws `InputError`.
RtlDesign block_named(const std::string& name, const std::filesystem::path& sources);

/// Applies one NAME=VALUE of the command line. Throws `InputError`.
void set_parameter(RtlDesign& design, const std::string& assignment, const Location& where);

/// The least RTL that does the job of all these devices, which have one role. Throws `InputError`.
RtlDesign design_to_cover(const Scenario& scenario, const std::vector<int>& devices);
/// `kind` is switch, router or nic.
RtlDesign design_to_cover(const Scenario& scenario, const std::string& kind);

}  // namespace weft
