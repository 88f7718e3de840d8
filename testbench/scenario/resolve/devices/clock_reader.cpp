#include <fmt/format.h>

#include <algorithm>

#include "resolve/devices/stage.hpp"

namespace weft {
namespace {

constexpr std::int64_t kPsPerSecond = 1'000'000'000'000;

}  // namespace

// The worst are the shortest packet, and the shortest that needs two beats.
Time period_for_any_size(Rate rate, int beat_bytes) {
  return std::min(rate.time_of(kHeaderBytes), rate.time_of(beat_bytes + 1) / 2);
}

Clock read_clock(Section& section, const QuantityKey& key, Time longest_period) {
  const Time usual = std::clamp(longest_period, Time{1}, Clock().period());
  const std::int64_t rate = section.read(key, kPsPerSecond / usual.count());
  // Down, so that a clock chosen to match a link is never too slow for it.
  return Clock(Time{kPsPerSecond / rate});
}

void require_line_rate(Section& section, Clock clock, Rate rate, int beat_bytes,
                       const std::string& other_remedy) {
  const Time needed = rate.time_of(beat_bytes);
  if (clock.period() <= needed) return;
  section.refuse(
      "clock", fmt::format("is too slow for a {} link at {} B a cycle; make it {} or more{}",
                           kBitsPerSecond.format(rate.mbps() * std::int64_t{1'000'000}), beat_bytes,
                           kHertz.format(kPsPerSecond / needed.count()), other_remedy));
}

}  // namespace weft
