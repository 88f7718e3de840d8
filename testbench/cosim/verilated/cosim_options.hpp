#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "pins/pin_device.hpp"
#include "verilated/code_coverage.hpp"
#include "verilated/rtl_build.hpp"

namespace weft {

/// How a run builds, starts and observes its RTL.
struct CosimOptions {
  /// Runs that share one load each design once. By default each has its own, on Weft's RTL.
  std::shared_ptr<RtlBuilder> builder;
  Fit fit = Fit::roomy;
  bool starts_from_zeros = false;  ///< and not from random registers and memories
  Counting counting = Counting::nothing;
  std::filesystem::path waves;
  Time waves_from{};
  Time waves_to = kNever;
  std::filesystem::path recordings;  ///< a folder, which gets one for each device
  /// If given, it answers in place of the builder: with a mutant of the RTL, for example.
  std::function<std::unique_ptr<PinDevice>(const RtlDesign&, const std::string& name, Seed)> supply;
};

/// On an edited copy of rtl/, or on Weft's own if the path is empty.
inline CosimOptions on_rtl(const std::filesystem::path& copy) {
  return {std::make_shared<RtlBuilder>(copy)};
}

}  // namespace weft
