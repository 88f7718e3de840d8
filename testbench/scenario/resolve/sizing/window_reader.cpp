#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "keys/nic_keys.hpp"
#include "resolve/sizing/stage.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"

namespace weft {
namespace {

bool has_sent_triggers(const Traffic& traffic) {
  return std::ranges::any_of(traffic.flows, [](const Flow& flow) {
    return flow.fires_when_sent != kNoTrigger && !flow.first_message;
  });
}

std::string usual_window(const NicSpec& nic, const SizedFabric& plan) {
  const Sprayer& sprayer = Sprayers::get(nic.spray);
  const double own = std::max(CongestionControls::get(nic.congestion).window, sprayer.window);
  if (own != 0) return fmt::format("{}BDP", own);
  if (sprayer.learn != nullptr || Recoveries::get(nic.recovery).has_reach) return "2BDP";
  // The largest, only to have acknowledgements.
  return has_sent_triggers(plan.traffic) && !nic.reliable() ? "1000BDP" : "none";
}

/// In packets; 0 for none.
std::uint32_t read_packets(Section& section, const NicSpec& nic, const SizedFabric& plan,
                           const RoundTrip& trip) {
  std::string window =
      section.has(keys::nic::kWindow) ? section.peek(keys::nic::kWindow).value_or("") : "auto";
  const std::int64_t bdp = window == "auto" ? trip.loaded_bytes : trip.bytes;
  if (window == "auto") window = usual_window(nic, plan);

  std::int64_t bytes = 0;
  if (const auto multiple = parse_number(window, "BDP")) {
    if (*multiple <= 0 || *multiple > 1000)
      section.refuse(keys::nic::kWindow, "should be above 0 and up to 1000 BDP");
    const long double packets = std::ceil(*multiple * bdp / nic.largest_packet());
    bytes = std::clamp<std::int64_t>(std::llround(packets), 1, kMaxWindow) * nic.payload;
  } else if (window != "none") {
    if (!kBytes.parse(window)) {
      section.refuse(keys::nic::kWindow,
                     "should be auto, none, a size such as 128KiB, or a multiple of the "
                     "bandwidth-delay product such as 1.5BDP");
    }
    bytes = section.read_within(keys::nic::kWindow,
                                {nic.payload, std::int64_t{kMaxWindow} * nic.payload});
  }
  section.record(keys::nic::kWindow, window == "none" ? window : kBytes.format(bytes));
  return static_cast<std::uint32_t>(bytes / nic.payload);
}

/// A packet that asks for an acknowledgement may overtake one that does not. That one is then never
/// acknowledged, and with no time-out a window that has shrunk stays shut.
void acknowledge_all_if_overtaken(Section& section, NicSpec& nic, const SizedFabric& plan,
                                  int network) {
  if (nic.ack_every == 1 || nic.window == 0 || nic.reliable() || nic.congestion == "none" ||
      (plan.keeps_order(network) && !plan.has_outages(network)))
    return;
  section.warn(keys::nic::kAckEvery,
               "is lowered to 1: packets can overtake each other here, and with no recovery a "
               "window that shrinks could stay shut");
  section.record_literal(keys::nic::kAckEvery, "1");
  nic.ack_every = 1;
}

}  // namespace

void read_window(const NicSection& nics, const SizedFabric& plan, const RoundTrip& trip) {
  Section& section = nics.section;
  NicSpec& nic = nics.spec;
  nic.window = read_packets(section, nic, plan, trip);
  if (plan.traffic.open_loop && nic.window != 0) {
    section.warn(keys::nic::kWindow, "has no effect: open-loop traffic waits for nothing");
    section.record(keys::nic::kWindow, "none");
    nic.window = 0;
  }

  const bool learns = Sprayers::get(nic.spray).learn != nullptr;
  if (learns && !nic.acknowledged()) {
    section.refuse(keys::nic::kWindow,
                   "cannot be none: spray " + nic.spray + " needs acknowledgements");
  }
  if (nic.window == 0 && CongestionControls::get(nic.congestion).window != 0) {
    section.refuse(keys::nic::kWindow,
                   "cannot be none: congestion " + nic.congestion + " needs one");
  }
  if (!nic.acknowledged() && has_sent_triggers(plan.traffic))
    section.warn(keys::nic::kWindow,
                 "is none, so send_done_trigger fires when a flow has left its sender");
  if (const std::int64_t bytes = std::int64_t{nic.window} * nic.largest_packet();
      nic.window != 0 && bytes < trip.bytes) {
    section.warn(keys::nic::kWindow,
                 fmt::format("keeps a flow to {} B a round trip, of the {} B that fill "
                             "its links",
                             bytes, trip.bytes));
  }
  nic.ack_every = section.read(keys::nic::kAckEvery);
  if (Sprayers::get(nic.spray).needs_every_ack && nic.ack_every != 1) {
    section.refuse(keys::nic::kAckEvery,
                   "should be 1: spray " + nic.spray + " learns from every packet");
  }
  acknowledge_all_if_overtaken(section, nic, plan, trip.network);
  if (!nic.acknowledged())
    section.ignore(keys::nic::kAckEvery, "with no window and no recovery nothing is acknowledged");
}

}  // namespace weft
