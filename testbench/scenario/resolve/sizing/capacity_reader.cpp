// The sizes of an input's buffer. Their defaults follow the links, so that none holds a link back.

#include <fmt/format.h>

#include <algorithm>

#include "keys/switch_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/sizing/stage.hpp"

namespace weft {
namespace {

/// From a credit's arrival to the packet that uses it, and from a departure to its credit.
constexpr Cycle kPipelineCycles = kCreditToOpen + kChoiceToStep + kStepToWire + kFreeToRelease + 4;

/// That an input has room for without credit. Wide beats make them take more than 64 KiB.
constexpr std::int64_t kUsualControlPackets = 256;

std::int64_t round_up(std::int64_t bytes, std::int64_t step) {
  return divide_up(bytes, step) * step;
}

/// Under credit or PFC, a lane with less than this cannot fill its link.
std::int64_t least_to_fill_link(const SwitchSection& switches, const SizedFabric& plan) {
  const SwitchSpec& spec = switches.spec;
  const Time wait = spec.uses_credit() ? spec.latency : read_pause_response(switches, plan);
  return link_round_trip_bytes(plan.topology, switches.devices, wait) + spec.largest_packet;
}

/// Also allows for the pipelines, and for a packet that is stored whole and then crosses.
std::int64_t enough_to_fill_link(const SwitchSection& switches, const SizedFabric& plan) {
  const Time period = std::max(switches.spec.clock.period(),
                               plan.nic_spec_on(switches.devices.network).clock.period());
  const SwitchSpec& spec = switches.spec;
  const std::int64_t bytes =
      least_to_fill_link(switches, plan) + std::int64_t{2} * spec.largest_packet +
      fastest_link(plan.topology, switches.devices).bytes_in(kPipelineCycles * period);
  return bytes * spec.queued_bytes(spec.largest_packet) / spec.largest_packet;
}

std::int64_t buffer_for(int lanes, const SwitchSection& switches, const SizedFabric& plan,
                        const RoundTrip& trip) {
  const SwitchSpec& spec = switches.spec;
  // A share for each lane, and one more for all.
  std::int64_t bytes = (lanes + 1) * (spec.is_lossy() ? usual_lossy_queue(spec, trip)
                                                      : enough_to_fill_link(switches, plan));
  // A queue must be able to grow well into its marks before it pauses, blocks or drops.
  if (const std::optional<Marking> marking = marking_of_control(switches, plan, trip))
    bytes = std::max(bytes, std::int64_t{2} * marking->from * lanes);
  return std::clamp<std::int64_t>(round_up(bytes, 1 << 16), spec.buffer_bytes,
                                  keys::kMostInputBytes);
}

/// Lanes that only a fault will use come on top, so that they take nothing from the others.
std::int64_t usual_buffer(const SwitchSection& switches, const SizedFabric& plan,
                          const RoundTrip& trip) {
  const SwitchSpec& spec = switches.spec;
  if (spec.lanes.per_class != kLanesForDetours || !plan.path_policy ||
      goes_by_waypoints(plan.path_policy->strategy))
    return buffer_for(spec.lanes.data, switches, plan, trip);
  const int in_use = spec.lanes.data / 2;
  const std::int64_t bytes = buffer_for(in_use, switches, plan, trip);
  const std::int64_t cell = spec.buffer().cell_bytes;
  const std::int64_t more =
      spec.uses_credit() ? in_use * (enough_to_fill_link(switches, plan) / cell * cell) : bytes;
  return std::min<std::int64_t>(bytes + more, keys::kMostInputBytes);
}

void read_buffer(const SwitchSection& switches, const SizedFabric& plan, const RoundTrip& trip) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  if (section.has(keys::switch_::kCredits)) {
    const int cell = spec.flit_bytes * spec.cell_flits;
    spec.buffer_bytes = std::int64_t{cell} *
                        section.read_within(keys::switch_::kCredits,
                                            {static_cast<int>(spec.least_buffer_bytes() / cell),
                                             keys::kMostInputBytes / cell});
    return section.ignore(keys::switch_::kBuffer, "credits takes its place");
  }
  const std::int64_t usual = usual_buffer(switches, plan, trip);
  spec.buffer_bytes = section.read(
      keys::switch_::kBuffer, spec.is_router ? usual : plan.topology.switch_buffer.value_or(usual));
  if (spec.buffer_bytes < spec.least_buffer_bytes()) {
    section.refuse(keys::switch_::kBuffer,
                   fmt::format("should be {} or more: a packet, in whole credit cells, for "
                               "each virtual lane",
                               kBytes.format(spec.least_buffer_bytes())));
  }
}

/// A packet must fit in a reserve, or else in the pool that the reserves leave.
void read_shared_reserve(Section& section, std::int64_t accounts, SwitchSpec& spec) {
  const std::string given = section.has(keys::switch_::kLaneReserve)
                                ? section.peek(keys::switch_::kLaneReserve).value_or("")
                                : "auto";
  const std::int64_t largest = spec.stored_bytes(spec.largest_packet);
  const std::int64_t all = spec.shared_bytes / accounts;
  const std::int64_t most = all >= largest ? all : (spec.shared_bytes - largest) / accounts;
  std::int64_t asked = given == "all" ? most : given == "packet" ? largest : 0;
  if (kBytes.parse(given)) {
    asked = section.read(keys::switch_::kLaneReserve);
  } else if (given != "auto" && given != "packet" && given != "all") {
    section.refuse(keys::switch_::kLaneReserve,
                   "should be auto, packet, all, or a size such as 32KiB");
  }
  spec.lane_reserve = std::min(asked, most);
  if (asked > most) {
    section.warn(
        keys::switch_::kLaneReserve,
        fmt::format("is more than shared_buffer has for each of {} lanes, and is lowered to {} B",
                    accounts, most));
  }
  section.record(keys::switch_::kLaneReserve, kBytes.format(spec.lane_reserve));
}

/// By default there is as much for each port as a crossbar would have, or more if a long latency
/// would use up half of a dynamic threshold.
void read_shared_buffer(const SwitchSection& switches, const SizedFabric& plan,
                        const RoundTrip& trip) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  const std::int64_t ports = most_ports(plan.topology, switches.devices);
  const std::int64_t of_port =
      std::max(usual_buffer(switches, plan, trip), 4 * bytes_in_transit(switches, plan));
  const std::int64_t usual = std::min<std::int64_t>(ports * of_port, keys::kMostThreshold);
  const int given = section.read(keys::without_credit::kSharedBuffer, static_cast<int>(usual),
                                 {spec.largest_packet, keys::kMostThreshold});
  const std::uint32_t largest = spec.stored_bytes(spec.largest_packet);
  spec.shared_bytes = std::max<std::int64_t>(given, largest);

  read_shared_reserve(section, ports * spec.lanes.data, spec);
}

/// By default a lane can fill its link however much of the pool the others hold. If the buffer is
/// too small for that, the reserves shrink first, so that a lone lane still can.
void read_lane_reserve(const SwitchSection& switches, std::int64_t enough) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  const std::string given = section.has(keys::switch_::kLaneReserve)
                                ? section.peek(keys::switch_::kLaneReserve).value_or("")
                                : "auto";
  const std::int64_t all = spec.buffer_bytes / spec.lanes.data;
  const bool has_effect = spec.uses_credit() && spec.lanes.data > 1;
  if (kBytes.parse(given)) {
    spec.lane_reserve = section.read_within(keys::switch_::kLaneReserve, {0, all});
  } else if (given == "packet" || given == "all") {
    spec.lane_reserve = given == "all" ? all : 0;
    section.record(keys::switch_::kLaneReserve, given);
  } else if (given != "auto") {
    section.refuse(keys::switch_::kLaneReserve,
                   "should be auto, packet, all, or a size such as 32KiB");
  } else if (has_effect) {
    spec.lane_reserve =
        std::clamp<std::int64_t>((spec.buffer_bytes - enough) / (spec.lanes.data - 1), 0, enough);
    section.record(keys::switch_::kLaneReserve, kBytes.format(spec.lane_reserve));
  }
  if (!has_effect)
    section.ignore(keys::switch_::kLaneReserve, "it needs credit, and two data lanes or more");
}

void warn_of_short_credit(const SwitchSection& switches, std::int64_t least) {
  const BufferSpec offer = switches.spec.buffer();
  const std::int64_t of_lane =
      std::int64_t{offer.reserve + offer.own + offer.shared} * offer.cell_bytes;
  if (of_lane >= least) return;
  const char* key =
      switches.spec.buffer_bytes >= least && switches.section.has(keys::switch_::kLaneReserve)
          ? "lane_reserve"
      : switches.section.has(keys::switch_::kCredits) ? "credits"
                                                      : "buffer";
  switches.section.warn(key,
                        fmt::format("leaves a lane {} B of credit, and a link's round trip takes "
                                    "{} B, so it limits that link's rate",
                                    of_lane, least));
}

/// In an incast, every packet of every sender's window may be trimmed, and wait at one input.
std::int64_t room_for_headers(const SwitchSpec& spec, const SizedFabric& plan,
                              const RoundTrip& trip) {
  const std::int64_t window = plan.nic_spec_on(trip.network).window;
  if (window == 0) return trip.bytes;
  const std::int64_t headers = senders_behind_an_input(plan, trip.network) * window;
  return std::max(trip.bytes, headers * spec.stored_bytes(spec.ack_bytes));
}

/// Under credit, control packets can fill a link. Without it, an input must hold trimmed headers.
void read_control_buffer(const SwitchSection& switches, const SizedFabric& plan,
                         const RoundTrip& trip) {
  Section& section = switches.section;
  SwitchSpec& spec = switches.spec;
  const Range<int> range{spec.ack_bytes, keys::kMostInputBytes};
  const auto read = [&](std::int64_t usual) {
    return section.read(keys::switch_::kControlBuffer,
                        static_cast<int>(std::clamp<std::int64_t>(usual, range.least, range.most)),
                        range);
  };
  if (spec.uses_credit()) {
    const BufferSpec offer = spec.buffer();
    const std::int64_t packets = divide_up<std::int64_t>(
        link_round_trip_bytes(plan.topology, switches.devices, spec.latency), spec.ack_bytes);
    const std::int64_t enough = packets * offer.control_packet * offer.cell_bytes;
    spec.control_credit = read(std::max(enough, std::int64_t{offer.control} * offer.cell_bytes));
    // One acknowledgement for each full packet that comes the other way.
    const std::int64_t least = enough * spec.ack_bytes / spec.largest_packet;
    if (switches.present && spec.lanes.has_control && spec.control_credit < least) {
      section.warn(
          keys::switch_::kControlBuffer,
          fmt::format("is below the {} B of acknowledgements in a link's round trip, so it "
                      "limits that link's rate",
                      least));
    }
  } else {
    const std::int64_t headers =
        spec.flow_control == FlowControl::trim ? room_for_headers(spec, plan, trip) : 0;
    const std::int64_t stored = spec.stored_bytes(spec.ack_bytes);
    const std::int64_t usual =
        std::max({std::int64_t{spec.control_bytes}, kUsualControlPackets * stored,
                  round_up(headers, 1 << 16)});
    spec.control_bytes = std::max<std::int64_t>(read(usual), stored);
  }
  if (!spec.lanes.has_control)
    section.ignore(keys::switch_::kControlBuffer, "there are no control packets");
}

}  // namespace

std::int64_t link_round_trip_bytes(const Topology& topology, const DeviceClass& devices,
                                   Time delay) {
  std::int64_t most = 0;
  devices.for_each_port(topology, [&](int device, int port) {
    const LinkSpec& link = topology.link_at(device, port);
    most = std::max(most, link.fastest().bytes_in(2 * link.delay + delay));
  });
  return most;
}

std::int64_t bytes_in_transit(const SwitchSection& switches, const SizedFabric& plan) {
  const SwitchSpec& spec = switches.spec;
  return fastest_link(plan.topology, switches.devices).bytes_in(spec.latency) *
         spec.stored_bytes(spec.largest_packet) / spec.largest_packet;
}

// Windows move by whole packets, so above the delay that they aim at a queue needs room for each
// flow that shares it. In a small network a quarter of the bandwidth-delay product is not that
// much.
std::int64_t usual_lossy_queue(const SwitchSpec& spec, const RoundTrip& trip) {
  const std::int64_t room = std::int64_t{trip.sharers} * spec.queued_bytes(spec.largest_packet);
  return std::max(trip.loaded_bytes, trip.loaded_bytes * 3 / 4 + room);
}

void read_capacity(const SwitchSection& switches, const SizedFabric& plan, const RoundTrip& trip) {
  const SwitchSpec& spec = switches.spec;
  if (spec.shares_memory()) {
    read_shared_buffer(switches, plan, trip);
    return read_control_buffer(switches, plan, trip);
  }
  read_buffer(switches, plan, trip);
  read_lane_reserve(switches, enough_to_fill_link(switches, plan));
  read_control_buffer(switches, plan, trip);
  if (!switches.present) return;
  if (spec.uses_credit()) warn_of_short_credit(switches, least_to_fill_link(switches, plan));
  if (spec.buffer().cells() >= 1U << (kCreditBits - 1)) {
    switches.section.refuse(keys::switch_::kBuffer,
                            "holds too many credit cells for their counters; keep below 2^23");
  }
}

}  // namespace weft
