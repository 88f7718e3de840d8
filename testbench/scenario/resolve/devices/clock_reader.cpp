#include <fmt/format.h>

#include <algorithm>

#include "plan/datapath.hpp"
#include "resolve/devices/stage.hpp"

namespace weft {
namespace {

constexpr std::int64_t kPsPerSecond = 1'000'000'000'000;
/// Of 1.6 GHz, which is about the fastest that a switch or a NIC is clocked at.
constexpr Time kLeastUsualPeriod{625};

}  // namespace

// The worst are the shortest packet, and the shortest that needs two beats.
Time period_for_any_size(Rate rate, int beat_bytes) {
  return std::min(rate.time_of(kHeaderBytes), rate.time_of(beat_bytes + 1) / 2);
}

Clock read_clock(Section& section, const QuantityKey& key, Time longest_period) {
  const Time usual = std::clamp(longest_period, kLeastUsualPeriod, Clock().period());
  const std::int64_t rate = section.read(key, kPsPerSecond / usual.count());
  // Down, so that a clock chosen to match a link is never too slow for it.
  return Clock(Time{kPsPerSecond / rate});
}

int usual_width(Section& section, const QuantityKey& clock, Rate rate, int unit_bytes,
                Range<int> units) {
  if (section.has(clock)) {
    const std::int64_t bytes = bytes_to_last(rate, read_clock(section, clock, kNever).period());
    return static_cast<int>(std::clamp<std::int64_t>(divide_up<std::int64_t>(bytes, unit_bytes),
                                                     units.least, units.most));
  }
  // Twice the link's rate leaves room for a crossbar's speedup, and for a last beat that is nearly
  // empty.
  int count = units.least;
  while (count < units.most &&
         rate.time_of(std::int64_t{count} * unit_bytes) < 2 * kLeastUsualPeriod)
    count *= 2;
  return std::min(count, units.most);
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
