#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "keys/nic_keys.hpp"
#include "keys/switch_keys.hpp"
#include "plan/device_setup.hpp"
#include "resolve/sizing/stage.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

/// InfiniBand's retry counter has three bits.
constexpr int kGoBackNRetries = 7;

/// Whether packets can vanish as a matter of course. A trimmed one does not: its header tells.
/// A loss that one run in a hundred would see is left to the time-out.
bool loses_routinely(const SizedFabric& plan, const RoundTrip& trip) {
  const auto drops = [&](const SwitchClass& switches) {
    return switches.spec.flow_control == FlowControl::drop ||
           (switches.spec.is_lossy() && plan.has_outages(trip.network));
  };
  return std::ranges::any_of(plan.switches_on(trip.network), drops) ||
         expected_losses(plan, trip) > 0.01;
}

std::uint32_t read_power_of_two(Section& section, const WholeKey& key, std::int64_t enough) {
  const Range<int> range = key.range;
  const auto usual = std::bit_ceil(
      static_cast<unsigned>(std::clamp<std::int64_t>(enough, range.least, range.most)));
  const auto packets = static_cast<std::uint32_t>(section.read(key, static_cast<int>(usual)));
  if (!std::has_single_bit(packets)) section.refuse(key, "should be a power of two");
  return packets;
}

void read_reach(Section& section, NicSpec& nic, const SizedFabric& plan, const RoundTrip& trip) {
  const std::int64_t bdp = divide_up<std::int64_t>(trip.bytes, nic.largest_packet());
  const std::int64_t flight = nic.window != 0 ? nic.window : 2 * bdp;

  // A gap takes a few round trips to find and fill, the resend may be lost too, and one slow path
  // should not hold up the rest.
  std::int64_t enough = std::max<std::int64_t>(8 * flight, nic.reach);
  // Both ends need the same.
  for (const NicClass& others : plan.nics_on(trip.network))
    enough = std::max(enough, 8 * (others.spec.window != 0 ? others.spec.window : 2 * bdp));
  const std::uint32_t bitmap = read_power_of_two(section, keys::nic::kBitmap, enough);
  std::int64_t overtakers =
      plan.keeps_order(trip.network) ? 0 : std::min<std::int64_t>(flight * 3 / 2, kMaxReach);
  // Where nothing vanishes, a gap is never a loss.
  if (overtakers != 0 && !loses_routinely(plan, trip)) overtakers = kMaxReach;
  nic.tolerance = section.read(keys::nic::kReorderTolerance, static_cast<int>(overtakers));
  // Queues can differ by far more than that, so a gap must also outlast the slowest path.
  const bool waits = overtakers != 0 && !section.has(keys::nic::kReorderTolerance);
  nic.reorder_wait = section.read(keys::nic::kReorderWait, waits ? 3 : 0);
  // A part is retried until all of it gets through, so on lossy links it must be short.
  const double lasts = 0.5 / std::max(chance_of_loss(plan, trip), 1.0 / kMaxReach);
  const std::int64_t usual_part =
      std::min(divide_up<std::int64_t>(enough, kDcpCounters), static_cast<std::int64_t>(lasts));
  const std::uint32_t part = read_power_of_two(section, keys::nic::kPart, usual_part);

  const bool is_selective = nic.recovery == "selective";
  const bool is_dcp = nic.recovery == "dcp";
  nic.reach = is_dcp ? part * kDcpCounters : bitmap;
  if (!is_selective) {
    for (const char* key : {"bitmap", "reorder_tolerance", "reorder_wait"})
      section.ignore(key, "recovery is not selective");
  }
  if (!is_dcp) section.ignore(keys::nic::kPart, "recovery is not dcp");
  if ((is_selective || is_dcp) && nic.reach < std::min<std::int64_t>(flight, bdp)) {
    section.warn(
        is_dcp ? "part" : "bitmap",
        fmt::format("keeps a flow to {} packets a round trip, of the {} that fill its link",
                    nic.reach, bdp));
  }
}

void read_recovery(Section& section, NicSpec& nic, const SizedFabric& plan, const RoundTrip& trip) {
  const bool is_resequenced = Sprayers::get(nic.spray).is_resequenced;
  nic.retries = section.read(keys::nic::kRetries,
                             nic.recovery == "go-back-n" ? kGoBackNRetries : kMaxRetries);
  if (!nic.reliable()) section.ignore(keys::nic::kRetries, "there is no recovery");
  if (nic.recovery == "go-back-n" && nic.fabric_trims) {
    section.refuse(keys::nic::kRecovery,
                   "is go-back-n, which cannot use a trimmed header; use selective or dcp, or "
                   "flow_control: drop");
  }
  const Time most = nic.clock.time_of(kLongestTimeout);
  nic.timeout =
      section.read(keys::nic::kTimeout, usual_timeout(plan, nic, trip, most), {Time{}, most});
  if (nic.timeout < nic.clock.period())
    section.refuse(keys::nic::kTimeout, "should be a clock period or more");
  if (!nic.reliable() && !ungranted_packets(nic)) {
    section.ignore(keys::nic::kTimeout, "there is no recovery");
  } else if (nic.timeout < trip.time) {
    section.warn(keys::nic::kTimeout, "is below the round trip, " + to_string(trip.time) +
                                          ", so it will fire with nothing lost");
  }
  read_reach(section, nic, plan, trip);

  // Waiting hides a real loss from go-back-N, and not waiting makes a slow path look like one.
  nic.reorder_timeout =
      section.read(keys::nic::kReorderTimeout,
                   std::min(nic.timeout / 2, loses_routinely(plan, trip) ? 4 * trip.time : kNever));
  if (!is_resequenced) section.ignore(keys::nic::kReorderTimeout, "spray is not containers");
  if (nic.recovery == "go-back-n" && plan.reordering_on(trip.network) == Reordering::freely &&
      !is_resequenced) {
    section.warn(
        keys::nic::kRecovery,
        "is go-back-n, which takes each packet that spraying or adaptive routing reorders for a "
        "loss; selective does not");
  }
}

double read_tunable(Section& section, const Tunable& tunable) {
  const Dimension* dimension = dimension_of(tunable.unit);
  if (dimension == nullptr)
    return section.number(tunable.name, tunable.usual, {tunable.least, tunable.most});
  return static_cast<double>(
      section.quantity(tunable.name, *dimension, std::llround(tunable.usual),
                       {std::llround(tunable.least), std::llround(tunable.most)}));
}

void read_congestion(const NicSection& nics, const SizedFabric& plan, const RoundTrip& trip) {
  Section& section = nics.section;
  NicSpec& nic = nics.spec;
  nic.firmware_latency = section.read(keys::nic::kFirmwareLatency);
  if (nic.congestion == "none")
    section.ignore(keys::nic::kFirmwareLatency, "there is no congestion control");

  std::optional<int> first_sender;
  const std::vector<int>& hosts = nics.devices.devices;
  plan.for_each_demand_on(trip.network, [&](const Demand& demand) {
    if (!first_sender && std::ranges::binary_search(hosts, demand.from)) first_sender = demand.from;
  });
  const Rate rate =
      nic_setup_of(plan, {first_sender.value_or(hosts.front()), trip.network}).connection_rate;
  // A delay to aim at must leave room for as many packets as the window and the marks do.
  NicSpec loaded = nic;
  if (trip.bytes != 0)
    loaded.round_trip =
        Time{std::llround(1.0L * trip.time.count() * trip.loaded_bytes / trip.bytes)};
  for (const std::string& name : CongestionControls::names()) {
    const CongestionKind& kind = CongestionControls::get(name);
    if (kind.tunables == nullptr) continue;
    for (const Tunable& tunable : kind.tunables(loaded, rate)) {
      const double value = read_tunable(section.section(name), tunable);
      if (name == nic.congestion) nic.tuning[tunable.name] = value;
    }
    if (name != nic.congestion) section.ignore(name, "congestion is " + nic.congestion);
  }
}

/// A control that aims at a delay hears only of losses, from a queue that cannot hold so much.
void check_target_delay(Section& root, const NicSpec& nic, SizedFabric& plan,
                        const RoundTrip& trip) {
  const auto target = nic.tuning.find("target_delay");
  if (target == nic.tuning.end() || trip.time == Time{}) return;
  const double needed =
      target->second / static_cast<double>(trip.time.count()) * static_cast<double>(trip.bytes);
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    const auto lanes = std::span(switches.spec.queues).first(nic.data_lanes);
    const std::uint32_t limit = std::ranges::min(lanes, {}, &QueueRules::limit).limit;
    if (!switches.present || switches.devices.network != trip.network) continue;
    if (!switches.spec.is_lossy() || limit >= needed) continue;
    switches.section.warn(
        keys::without_credit::kQueueLimit,
        fmt::format("is {} B, and {}'s target_delay is a queue of {:.0f} B, so "
                    "flows may share unevenly; raise it, or the buffer that caps it",
                    limit, nic.congestion, needed));
  }
}

}  // namespace

void read_transport(Section& root, const NicSection& nics, SizedFabric& plan,
                    const RoundTrip& trip) {
  read_recovery(nics.section, nics.spec, plan, trip);
  read_congestion(nics, plan, trip);
  check_target_delay(root, nics.spec, plan, trip);
}

}  // namespace weft
