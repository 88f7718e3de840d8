#include <fmt/format.h>

#include <algorithm>

#include "resolve/readers.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"

namespace weft {
namespace {

/// The NIC's engine cuts a packet, takes its acknowledgement, and acknowledges one coming the
/// other way, in a cycle each. Firmware can add a command, the pacer a turn, and a real host
/// another command.
constexpr int kJobsPerPacket = 3;
constexpr int kJobsPerPacketWithFirmware = 5;

void read_spray(Section& section, Scenario& scenario) {
  NicSpec& nic = scenario.nic_spec;
  nic.spray = section.choice("spray", nic.spray, Sprayers::names());
  if (const Sprayer& asked = Sprayers::get(nic.spray);
      scenario.traffic.open_loop && (asked.learn != nullptr || asked.is_resequenced)) {
    const std::string why = "is " + nic.spray + ", which needs flows; open-loop traffic ";
    if (section.raw("spray")->preset.empty()) section.refuse("spray", why + "can use oblivious");
    section.warn("spray", why + "is sprayed obliviously instead");
    section.record("spray", nic.spray = "oblivious");
  }
  const Sprayer& sprayer = Sprayers::get(nic.spray);
  nic.entropies = section.count("entropies", nic.entropies, {1, nic.entropies});
  if (sprayer.keeps_order() || sprayer.is_resequenced)
    section.ignore("entropies", "none is drawn at random");

  const int usual = nic.container_packets * nic.payload;
  nic.container_packets =
      section.bytes("container", usual, {nic.payload, 4096 * nic.payload}) / nic.payload;
  if (!sprayer.is_resequenced) return section.ignore("container", "spray is not containers");
  for (int host = 0; host < scenario.topology.hosts(); ++host) {
    const Topology::Device& device = scenario.topology.device(host);
    if (device.ports.size() == 1) continue;
    section.refuse(
        "spray",
        fmt::format("is containers, which are put in order on a host's one link, and {} has {}",
                    device.name, device.ports.size()));
  }
}

void read_schemes(Section& section, Scenario& scenario) {
  NicSpec& nic = scenario.nic_spec;
  nic.recovery = section.choice("recovery", nic.recovery, Recoveries::names());
  nic.congestion = section.choice("congestion", nic.congestion, CongestionControls::names());
  if (scenario.traffic.open_loop) {
    for (const auto& [key, scheme] :
         {std::pair{"recovery", &nic.recovery}, {"congestion", &nic.congestion}}) {
      if (std::exchange(*scheme, "none") == "none") continue;
      section.warn(key, "has no effect: open-loop traffic waits for nothing");
      section.record(key, "none");
    }
  }
  if (Sprayers::get(nic.spray).is_resequenced && Recoveries::get(nic.recovery).has_reach) {
    section.refuse(
        "recovery",
        fmt::format("is {}, which resends out of order; spray containers would hold each "
                    "later packet back. Use go-back-n or none",
                    nic.recovery));
  }
}

}  // namespace

void read_packet(Section& root, Scenario& scenario) {
  Section& packet = root.section("packet");
  NicSpec& nic = scenario.nic_spec;
  nic.payload = packet.bytes("payload", nic.payload, {1, kMaxPacketBytes});
  nic.overhead = packet.bytes("overhead", nic.overhead, {0, kMaxPacketBytes});
  if (const std::optional<OpenLoop>& loop = scenario.traffic.open_loop) {
    for (const char* key : {"payload", "overhead"}) {
      packet.ignore(key, "traffic.size is the whole packet");
    }
    nic.payload = loop->packet_bytes;
    nic.overhead = 0;
  }

  const int most = scenario.topology.has(Role::router) ? 512 * kUbFlitBytes : kMaxPacketBytes;
  if (nic.payload + nic.overhead > most) {
    const std::string why =
        fmt::format("makes packets of {} B; the most that this fabric carries is {} B",
                    nic.payload + nic.overhead, most);
    if (scenario.traffic.open_loop) root.section("traffic").refuse("size", why);
    packet.refuse("payload", why);
  }
}

void read_nic(Section& root, Scenario& scenario) {
  Section& section = root.section("nic");
  const Topology& topology = scenario.topology;
  NicSpec& nic = scenario.nic_spec;
  read_spray(section, scenario);
  read_schemes(section, scenario);

  Rate busiest = fastest_link(topology, Role::host);
  const Rate fastest = busiest;
  for (int host = 0; host < topology.hosts(); ++host) {
    busiest = std::max(busiest, scenario.host_rate(host));
  }
  const int jobs =
      (nic.congestion == "none" ? kJobsPerPacket : kJobsPerPacketWithFirmware) + (nic.dma ? 1 : 0);
  nic.clock = read_clock(section, std::min(period_for_any_size(fastest, kNicBeatBytes),
                                           busiest.time_of(nic.largest_packet()) / jobs));
  require_line_rate(section, nic.clock, fastest, kNicBeatBytes, "");

  const Time latency = section.time("latency", Time{}, std::chrono::milliseconds(1));
  nic.latency = nic.clock.time_of(nic.clock.cycle_at(latency));
  section.record("latency", kPicoseconds.format(nic.latency.count()));
}

}  // namespace weft
