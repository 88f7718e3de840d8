#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "resolve/readers.hpp"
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

std::string usual_window(const Scenario& scenario) {
  const NicSpec& nic = scenario.nic_spec;
  const Sprayer& sprayer = Sprayers::get(nic.spray);
  const double own = std::max(CongestionControls::get(nic.congestion).window, sprayer.window);
  if (own != 0) return fmt::format("{}BDP", own);
  if (sprayer.learn != nullptr || Recoveries::get(nic.recovery).has_reach) return "2BDP";
  // The largest, only to have acknowledgements.
  return has_sent_triggers(scenario.traffic) && !nic.reliable() ? "1000BDP" : "none";
}

/// In packets; 0 for none.
std::uint32_t read_packets(Section& section, const Scenario& scenario, const RoundTrip& trip) {
  const NicSpec& nic = scenario.nic_spec;
  std::string window = section.has("window") ? section.peek("window").value_or("") : "auto";
  const std::int64_t bdp = window == "auto" ? trip.loaded_bytes : trip.bytes;
  if (window == "auto") window = usual_window(scenario);

  std::int64_t bytes = 0;
  if (const auto multiple = parse_number(window, "BDP")) {
    if (*multiple <= 0 || *multiple > 1000)
      section.refuse("window", "should be above 0 and up to 1000 BDP");
    const long double packets = std::ceil(*multiple * bdp / nic.largest_packet());
    bytes = std::clamp<std::int64_t>(std::llround(packets), 1, kMaxWindow) * nic.payload;
  } else if (window != "none") {
    if (!kBytes.parse(window)) {
      section.refuse("window",
                     "should be auto, none, a size such as 128KiB, or a multiple of the "
                     "bandwidth-delay product such as 1.5BDP");
    }
    bytes = section.quantity("window", kBytes, kRequired,
                             {nic.payload, std::int64_t{kMaxWindow} * nic.payload});
  }
  section.record("window", window == "none" ? window : kBytes.format(bytes));
  return static_cast<std::uint32_t>(bytes / nic.payload);
}

}  // namespace

void read_window(Section& root, Scenario& scenario, const RoundTrip& trip) {
  Section& section = root.section("nic");
  NicSpec& nic = scenario.nic_spec;
  nic.window = read_packets(section, scenario, trip);
  if (scenario.traffic.open_loop && nic.window != 0) {
    section.warn("window", "has no effect: open-loop traffic waits for nothing");
    section.record("window", "none");
    nic.window = 0;
  }

  const bool learns = Sprayers::get(nic.spray).learn != nullptr;
  if (learns && !nic.acknowledged()) {
    section.refuse("window", "cannot be none: spray " + nic.spray + " needs acknowledgements");
  }
  if (nic.window == 0 && CongestionControls::get(nic.congestion).window != 0) {
    section.refuse("window", "cannot be none: congestion " + nic.congestion + " needs one");
  }
  if (!nic.acknowledged() && has_sent_triggers(scenario.traffic))
    section.warn("window", "is none, so send_done_trigger fires when a flow has left its sender");
  if (const std::int64_t bytes = std::int64_t{nic.window} * nic.largest_packet();
      nic.window != 0 && bytes < trip.bytes) {
    section.warn("window", fmt::format("keeps a flow to {} B a round trip, of the {} B that fill "
                                       "its links",
                                       bytes, trip.bytes));
  }
  nic.ack_every = section.count("ack_every", nic.ack_every, {1, 255});
  if (Sprayers::get(nic.spray).needs_every_ack && nic.ack_every != 1) {
    section.refuse("ack_every", "should be 1: spray " + nic.spray + " learns from every packet");
  }
  if (!nic.acknowledged())
    section.ignore("ack_every", "with no window and no recovery nothing is acknowledged");
}

}  // namespace weft
