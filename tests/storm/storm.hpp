#pragma once

// A storm is one device in lockstep, under the densest legal activity on all its pins, with a setup
// and values drawn from their whole ranges. It reaches what no fabric of a sensible size does.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "pins/pin_device.hpp"
#include "pins/rtl_design.hpp"

namespace weft::test {

/// The sizes that storms are drawn for; `device` is switch, router or nic.
RtlDesign storm_design(const std::string& device);
/// Whether RTL that is built as `built` can do the work of `needed`.
bool covers(const RtlDesign& built, const RtlDesign& needed);

struct StormOutcome {
  std::string failure;
  std::int64_t busy_cycles = 0;
};

/// `rtl` is an instance of the device's `storm_design`, fresh from power-on.
StormOutcome run_storm(const std::string& device, std::uint64_t seed,
                       std::shared_ptr<PinDevice> rtl);

// Its parts.
class Weather;
void storm_relay(const RtlDesign& built, Weather& weather, std::shared_ptr<PinDevice> rtl,
                 StormOutcome& outcome);
void storm_nic(const RtlDesign& built, Weather& weather, std::shared_ptr<PinDevice> rtl,
               StormOutcome& outcome);

}  // namespace weft::test
