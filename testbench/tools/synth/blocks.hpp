#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plan/device_setup.hpp"
#include "plan/plan.hpp"
#include "verilated/rtl_build.hpp"

namespace weft {

/// A module of the RTL, with or without its `weft_`, at its own default sizes. Throws `InputError`.
RtlDesign block_named(const std::string& name, const std::filesystem::path& sources);

/// Applies one NAME=VALUE of the command line. Throws `InputError`.
void set_parameter(RtlDesign& design, const std::string& assignment, const Location& where);

/// The least RTL that does the job of all these devices, which have one role. Throws `InputError`.
RtlDesign design_to_cover(const Plan& plan, const std::vector<Part>& parts);
/// `kind` is switch, router or nic.
RtlDesign design_to_cover(const Plan& plan, const std::string& kind);

}  // namespace weft
