#pragma once

// A constrained-random test is one device in lockstep, under the densest legal activity on all its
// pins, with a setup and values drawn from their whole ranges. It reaches what no fabric of a
// sensible size does.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "pins/pin_device.hpp"
#include "pins/rtl_design.hpp"

namespace weft::test {

/// The sizes that constrained-random tests are drawn for; `device` is a top, without `weft_`.
RtlDesign random_test_design(const std::string& device);
/// Whether RTL that is built as `built` can do the work of `needed`.
bool covers(const RtlDesign& built, const RtlDesign& needed);

struct DeviceRunOutcome {
  std::string failure;
  std::int64_t busy_cycles = 0;
};

/// `rtl` is an instance of the device's `random_test_design`, fresh from power-on.
DeviceRunOutcome run_random_test(const std::string& device, std::uint64_t seed,
                                 std::shared_ptr<PinDevice> rtl);

// Its parts.
class TestRng;
void drive_switch(const RtlDesign& built, TestRng& rng, std::shared_ptr<PinDevice> rtl,
                  DeviceRunOutcome& outcome);
void drive_nic(const RtlDesign& built, TestRng& rng, std::shared_ptr<PinDevice> rtl,
               DeviceRunOutcome& outcome);

}  // namespace weft::test
