#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "verify/stimulus.hpp"
#include "verify/verify_keys.hpp"

namespace weft {
namespace {

using enum Stimulus::Kind;

namespace key = keys::stimulus;

/// In the order of the kinds.
const std::array kKindNames{key::kPacket.name(), key::kStall.name(), key::kStarve.name(),
                            key::kWaitForValid.name(), key::kReset.name()};

void read_packet(Section& item, const Constraints& can, Stimulus& stimulus) {
  stimulus.port = item.read(key::kPacket, kRequired, {0, can.inputs - 1});
  stimulus.to = item.read(key::kTo, can.destinations.front());
  if (std::ranges::count(can.destinations, stimulus.to) == 0)
    item.refuse(key::kTo, "is an address that the device has no route to");
  if (can.most_bytes > 0) {
    stimulus.bytes = item.read(key::kSize, can.least_bytes, {can.least_bytes, can.most_bytes});
    if (stimulus.bytes % can.byte_step != 0)
      item.refuse(key::kSize,
                  fmt::format("should be a multiple of {} B, with no TKEEP", can.byte_step));
  }
  stimulus.lane = item.read_within(key::kLane, {0, can.lanes - 1});
  stimulus.gap = item.read_within(key::kGap, {0, can.gaps ? 100 : 0});
  stimulus.is_bad = item.read(key::kBad);
  if (stimulus.is_bad && !can.errors)
    item.refuse(key::kBad, "is true, and this device takes no bad packets");
}

}  // namespace

std::string to_yaml(const Stimulus& stimulus, const Constraints& constraints) {
  std::string text =
      fmt::format("{{{}: {}, at_cycle: {}", kKindNames[static_cast<int>(stimulus.kind)],
                  stimulus.kind == reset ? "true" : std::to_string(stimulus.port), stimulus.at);
  if (stimulus.kind == packet) {
    if (constraints.destinations.size() > 1) text += fmt::format(", to: {}", stimulus.to);
    if (constraints.most_bytes > 0) text += fmt::format(", size: {}B", stimulus.bytes);
    if (stimulus.lane != 0) text += fmt::format(", lane: {}", stimulus.lane);
    if (stimulus.gap != 0) text += fmt::format(", gap: {}", stimulus.gap);
    if (stimulus.is_bad) text += ", bad: true";
  } else if (stimulus.kind != reset) {
    text += fmt::format(", for_cycles: {}", stimulus.cycles);
    if (stimulus.percent != 100) text += fmt::format(", percent: {}", stimulus.percent);
  }
  return text + '}';
}

Stimulus read_stimulus(Section& item, const Constraints& can) {
  const auto is_given = [&](const std::string& name) { return item.has(name); };
  if (std::ranges::count_if(kKindNames, is_given) != 1)
    item.refuse("", fmt::format("should have one of the keys {}", fmt::join(kKindNames, ", ")));
  const auto* name = std::ranges::find_if(kKindNames, is_given);
  Stimulus stimulus{static_cast<Stimulus::Kind>(name - kKindNames.begin())};
  const std::array is_possible{true, can.stalls, can.starves, can.waits_for_valid, true};
  if (!is_possible[name - kKindNames.begin()])
    item.refuse(*name, "cannot be done to this interface");
  if (stimulus.kind == packet) {
    read_packet(item, can, stimulus);
  } else if (stimulus.kind == reset) {
    item.choice(key::kReset, kRequired, {"true"});
  } else {
    stimulus.port = item.count(*name, kRequired, {0, can.outputs - 1});
    stimulus.cycles = item.read(key::kForCycles);
    stimulus.percent = item.read(key::kPercent);
  }
  stimulus.at = item.read(key::kAtCycle);
  return stimulus;
}

}  // namespace weft
