#include <fmt/format.h>

#include <algorithm>

#include "scenario/readers.hpp"

namespace weft {
namespace {

constexpr int kMostBytes = 1 << 30;
/// From an arrival to the pause on the pins, and from those at the far end to its last grant.
constexpr Cycle kPipelineCycles = 16;

/// The longest that IEEE 802.3 lets a port take to obey a pause, in quanta of 512 bit times.
/// A rate between two of its own takes the higher one's; beyond them all, the last one's time.
Time response_of(Rate rate) {
  struct Row {
    std::uint64_t gbps;
    std::int64_t quanta;
  };
  constexpr auto kRows = std::to_array<Row>(
      {{1, 2}, {10, 67}, {25, 80}, {40, 118}, {50, 147}, {100, 394}, {200, 453}, {400, 905}});
  rate = std::min(rate, Rate::gbps(kRows.back().gbps));
  const Row& row =
      *std::ranges::find_if(kRows, [&](const Row& each) { return Rate::gbps(each.gbps) >= rate; });
  return rate.time_of(row.quanta * 64);
}

/// What can still come after a pause: a round trip and the response, and a packet each way, or
/// what the sender has staged if that is more.
std::int64_t headroom_needed(const Relays& relays, const Scenario& scenario, Time response) {
  const Topology& topology = scenario.topology;
  const std::int64_t packet = relays.spec.largest_packet;
  std::int64_t most = 0;
  for (const Topology::Link& link : topology.links()) {
    for (const auto& [receiver, sender] :
         {std::pair{link.one, link.other}, {link.other, link.one}}) {
      if (topology.device(receiver).role != relays.role) continue;
      const bool is_nic = sender < topology.hosts();
      const Clock clock = is_nic ? scenario.nic_spec.clock : scenario.relay_spec(sender).clock;
      const std::int64_t staged =
          is_nic ? scenario.nic_spec.staged_bytes() : scenario.relay_spec(sender).staged_limit();
      const Time pipeline = kPipelineCycles * std::max(clock.period(), relays.spec.clock.period());
      const std::int64_t in_flight =
          link.spec.fastest().bytes_in(2 * link.spec.delay + response + pipeline);
      most =
          std::max(most, in_flight + packet + std::max(packet, staged) + relays.spec.beat_bytes());
    }
  }
  return most;
}

}  // namespace

Pfc read_pfc(const Relays& relays, const Scenario& scenario) {
  const SwitchSpec& spec = relays.spec;
  const bool is_used = spec.flow_control == FlowControl::pfc;
  Section& section = relays.section.section("pfc");

  const auto space =
      static_cast<int>(spec.shared_bytes != 0 ? spec.shared_bytes : spec.buffer_bytes);
  const int xoff =
      section.bytes("xoff", spec.shared_bytes != 0 ? space : space / spec.lanes.data, {0, space});
  const int xon =
      section.bytes("xon", std::max(xoff - 2 * spec.largest_packet, xoff / 2), {0, xoff});
  const Time response =
      section.time("response", response_of(fastest_link(scenario.topology, relays.role)),
                   std::chrono::seconds(1));
  const std::int64_t needed = is_used ? headroom_needed(relays, scenario, response) : 0;
  if (needed > kMostBytes && !section.has("headroom")) {
    relays.section.refuse(
        "flow_control",
        fmt::format("is pfc, and these links need {} B of headroom; the limit is 1 GiB", needed));
  }
  const int headroom = section.bytes(
      "headroom", static_cast<int>(std::min<std::int64_t>(needed, kMostBytes)), {0, kMostBytes});
  if (headroom < needed) {
    section.warn(
        "headroom",
        fmt::format("is below the {} B that can arrive after a pause, so packets may be dropped",
                    needed));
  }
  if (!is_used) {
    relays.section.ignore("pfc", "flow_control is not pfc");
    return {};
  }
  return {static_cast<std::uint32_t>(xoff), static_cast<std::uint32_t>(xon),
          static_cast<std::uint32_t>(headroom), response};
}

}  // namespace weft
