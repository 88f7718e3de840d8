#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "verify/stimulus.hpp"

namespace weft {
namespace {

using enum Stimulus::Kind;

constexpr std::array kKindNames{"packet", "stall", "starve", "wait_for_valid", "reset"};
constexpr Range<std::int64_t> kCycles{0, 10'000'000};

void read_packet(Section& item, const Constraints& can, Stimulus& stimulus) {
  stimulus.port = item.count("packet", kRequired, {0, can.inputs - 1});
  stimulus.to = item.count("to", can.destinations.front(), {0, 0xffff});
  if (std::ranges::count(can.destinations, stimulus.to) == 0)
    item.refuse("to", "is an address that the device has no route to");
  if (can.most_bytes > 0) {
    stimulus.bytes = item.bytes("size", can.least_bytes, {can.least_bytes, can.most_bytes});
    if (stimulus.bytes % can.byte_step != 0)
      item.refuse("size",
                  fmt::format("should be a multiple of {} B, with no TKEEP", can.byte_step));
  }
  stimulus.lane = item.count("lane", 0, {0, can.lanes - 1});
  stimulus.gap = item.count("gap", 0, {0, can.gaps ? 100 : 0});
  stimulus.is_bad = item.flag("bad", false);
  if (stimulus.is_bad && !can.errors)
    item.refuse("bad", "is true, and this device takes no bad packets");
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
  const auto is_given = [&](const char* name) { return item.has(name); };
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
    item.choice("reset", kRequired, {"true"});
  } else {
    stimulus.port = item.count(*name, kRequired, {0, can.outputs - 1});
    stimulus.cycles = item.integer("for_cycles", kRequired, kCycles);
    stimulus.percent = item.count("percent", 100, {1, 100});
  }
  stimulus.at = item.integer("at_cycle", 0, kCycles);
  return stimulus;
}

}  // namespace weft
