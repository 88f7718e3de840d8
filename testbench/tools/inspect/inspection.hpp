#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <string>

#include "plan/plan.hpp"

namespace weft {

/// What `weft inspect` is asked for besides its usual figures.
struct InspectionOptions {
  std::filesystem::path prices;
  std::filesystem::path picture;
  /// To try each fault: the same scenario, read for `Purpose::fault_survey`.
  const Plan* each_fault = nullptr;
};

/// What can be told of a fabric without running it. docs/inspect.md describes the fields.
/// Throws `InputError`.
boost::json::object inspect(const Plan& plan, const InspectionOptions& options = {});
std::string summarise_inspection(const boost::json::object& inspection);

}  // namespace weft
