#include <fmt/format.h>

#include <algorithm>

#include "keys/switch_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/sizing/stage.hpp"

namespace weft {
namespace {

/// From an arrival to the pause on the pins, and from those at the far end to its last grant.
constexpr Cycle kPauseCycles = 24;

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

Rate fastest_port_of(const Topology& topology, int device) {
  Rate fastest = topology.link_at(device, 0).fastest();
  for (int port = 1; port < std::ssize(topology.device(device).ports); ++port)
    fastest = std::max(fastest, topology.link_at(device, port).fastest());
  return fastest;
}

/// So many bytes on the wire can take this much of the buffer, in packets of `shortest` bytes or
/// more. The worst are the shortest, or the shortest that need another beat.
std::int64_t stored_for(std::int64_t bytes, int shortest, const SwitchSpec& spec) {
  std::int64_t most = 0;
  for (const int length :
       {shortest, std::min<int>(spec.stored_bytes(shortest) + 1, spec.largest_packet)})
    most = std::max(most, divide_up<std::int64_t>(bytes * spec.stored_bytes(length), length));
  return most;
}

}  // namespace

// A round trip and the response, and a packet each way, or what the sender has staged if that is
// more.
std::int64_t headroom_needed(const SizedFabric& plan, const SwitchClass& switches) {
  const Topology& topology = plan.topology;
  const SwitchSpec& spec = switches.spec;
  const std::int64_t packet = spec.largest_packet;
  std::int64_t most = 0;
  switches.for_each_port(topology, [&](int device, int port) {
    const LinkSpec& link = topology.link_at(device, port);
    const int sender = topology.device(device).ports[port].device;
    const NicSpec* nic =
        sender < topology.hosts() ? &plan.nic_spec_at(sender, switches.network) : nullptr;
    const Clock clock = nic != nullptr ? nic->clock : plan.switch_spec_at(sender).clock;
    const std::int64_t staged =
        nic != nullptr
            ? nic->staged_bytes()
            : plan.switch_spec_at(sender).staged_limit(fastest_port_of(topology, sender));
    const Time pipeline = kPauseCycles * std::max(clock.period(), spec.clock.period());
    const std::int64_t in_flight =
        link.fastest().bytes_in(2 * link.delay + spec.pfc.response + pipeline);
    most = std::max(most, in_flight + packet + std::max(packet, staged) + spec.beat_bytes());
  });
  return most;
}

Time read_pause_response(const SwitchSection& switches, const SizedFabric& plan) {
  return switches.section.section(keys::without_credit::kPfc)
      .read(keys::pfc::kResponse, response_of(fastest_link(plan.topology, switches.devices)));
}

Pfc read_pfc(const SwitchSection& switches, const SizedFabric& plan) {
  const SwitchSpec& spec = switches.spec;
  const bool is_used = spec.flow_control == FlowControl::pfc;
  Section& section = switches.section.section(keys::without_credit::kPfc);

  const auto space = static_cast<int>(spec.shares_memory() ? spec.shared_bytes : spec.buffer_bytes);
  const int xoff = section.read(keys::pfc::kXoff,
                                spec.shares_memory() ? space : space / spec.lanes.data, {0, space});
  const int xon =
      section.read(keys::pfc::kXon, std::max(xoff - 2 * spec.largest_packet, xoff / 2), {0, xoff});
  const Time response = switches.spec.pfc.response = read_pause_response(switches, plan);
  const std::int64_t to_resume = link_round_trip_bytes(plan.topology, switches.devices, response);
  if (is_used && switches.present && xon < to_resume) {
    const std::string what = fmt::format(
        "lets a lane resume with {} B left, and a link carries {} B before its packets come "
        "again, so an output can run dry",
        xon, to_resume);
    const char* buffer = spec.shares_memory() ? "shared_buffer" : "buffer";
    section.has(keys::pfc::kXon) || section.has(keys::pfc::kXoff)
        ? section.warn(section.has(keys::pfc::kXon) ? "xon" : "xoff", what)
        : switches.section.warn(buffer, what);
  }
  const std::int64_t arriving = is_used ? headroom_needed(plan, switches.devices) : 0;
  const std::int64_t needed = stored_for(arriving, spec.largest_packet, spec);
  const std::int64_t enough =
      plan.traffic.open_loop
          ? needed
          : stored_for(
                arriving,
                std::min<int>(wire_length(1, plan.nic_spec_on(switches.devices.network).overhead),
                              spec.largest_packet),
                spec);
  if (enough > keys::kMostThreshold && !section.has(keys::pfc::kHeadroom)) {
    switches.section.refuse(
        keys::switch_::kFlowControl,
        fmt::format("is pfc, and these links need {} B of headroom; the limit is 1 GiB", enough));
  }
  const int headroom = section.read(
      keys::pfc::kHeadroom, static_cast<int>(std::min<std::int64_t>(enough, keys::kMostThreshold)));
  if (headroom < needed) {
    section.warn(
        keys::pfc::kHeadroom,
        fmt::format("is below the {} B that can arrive after a pause, so packets may be dropped",
                    needed));
  }
  const bool has_pool = section.has(keys::pfc::kHeadroomPool);
  const std::uint32_t pool = has_pool ? section.read(keys::pfc::kHeadroomPool) : kNoLimit;
  if (!spec.shares_memory()) section.ignore(keys::pfc::kHeadroomPool, "the switch is a crossbar");
  if (!is_used) {
    switches.section.ignore(keys::without_credit::kPfc, "flow_control is not pfc");
    return {};
  }
  return {static_cast<std::uint32_t>(xoff), static_cast<std::uint32_t>(xon),
          static_cast<std::uint32_t>(headroom), response, pool};
}

}  // namespace weft
