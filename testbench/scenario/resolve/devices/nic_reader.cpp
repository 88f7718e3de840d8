#include <fmt/format.h>

#include <algorithm>

#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/devices/stage.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"

namespace weft {
namespace {

/// A network beside the main one has no stack, and its NICs' links are there to be used together.
bool sprays_unasked(const NicSection& nics, const Topology& topology) {
  return nics.devices.network != kMainNetwork && most_ports(topology, nics.devices) > 1 &&
         nics.section.peek(keys::nic::kRecovery) != "go-back-n";
}

void read_spray(const NicSection& nics, const Devices& plan) {
  Section& section = nics.section;
  NicSpec& nic = nics.spec;
  nic.spray = section.read(keys::nic::kSpray,
                           sprays_unasked(nics, plan.topology) ? "oblivious" : nic.spray);
  if (const Sprayer& asked = Sprayers::get(nic.spray);
      plan.traffic.open_loop && (asked.learn != nullptr || asked.is_resequenced)) {
    const std::string why = "is " + nic.spray + ", which needs flows; open-loop traffic ";
    if (section.raw(keys::nic::kSpray)->preset.empty())
      section.refuse(keys::nic::kSpray, why + "can use oblivious");
    section.warn(keys::nic::kSpray, why + "is sprayed obliviously instead");
    section.record(keys::nic::kSpray, nic.spray = "oblivious");
  }
  const Sprayer& sprayer = Sprayers::get(nic.spray);
  nic.entropies = section.read(keys::nic::kEntropies);
  if (sprayer.keeps_order() || sprayer.is_resequenced)
    section.ignore(keys::nic::kEntropies, "none is drawn at random");

  const int usual = nic.container_packets * nic.payload;
  nic.container_packets =
      section.read(keys::nic::kContainer, usual, {nic.payload, 4096 * nic.payload}) / nic.payload;
  if (!sprayer.is_resequenced)
    return section.ignore(keys::nic::kContainer, "spray is not containers");
  for (const int host : nics.devices.devices) {
    const std::size_t ports = plan.topology.ports_on(host, nics.devices.network).size();
    if (ports == 1) continue;
    section.refuse(
        keys::nic::kSpray,
        fmt::format("is containers, which are put in order on a host's one link, and {} has {}",
                    plan.topology.device(host).name, ports));
  }
}

void read_schemes(const NicSection& nics, const Devices& plan) {
  Section& section = nics.section;
  NicSpec& nic = nics.spec;
  const int network = nics.devices.network;
  const bool needs_own = network != kMainNetwork && !plan.traffic.open_loop &&
                         (plan.has_outages(network) || plan.worst_link_loss(network) > 0) &&
                         !Sprayers::get(nic.spray).is_resequenced;
  nic.recovery = section.read(keys::nic::kRecovery, needs_own ? "selective" : nic.recovery);
  nic.congestion = section.read(keys::nic::kCongestion);
  if (plan.traffic.open_loop) {
    for (const auto& [key, scheme] :
         {std::pair{"recovery", &nic.recovery}, {"congestion", &nic.congestion}}) {
      if (std::exchange(*scheme, "none") == "none") continue;
      section.warn(key, "has no effect: open-loop traffic waits for nothing");
      section.record(key, "none");
    }
  }
  if (Sprayers::get(nic.spray).is_resequenced && Recoveries::get(nic.recovery).has_reach) {
    section.refuse(
        keys::nic::kRecovery,
        fmt::format("is {}, which resends out of order; spray containers would hold each "
                    "later packet back. Use go-back-n or none",
                    nic.recovery));
  }
}

void read_nic_datapath(const NicSection& nics, const Topology& topology) {
  Section& section = nics.section;
  NicSpec& nic = nics.spec;
  const Rate fastest = fastest_link(topology, nics.devices);

  nic.beat_bytes =
      section.read(keys::nic::kBeat,
                   kNicBeatBytes * usual_width(section, keys::nic::kClock, fastest, kNicBeatBytes,
                                               {1, kMaxNicBeatBytes / kNicBeatBytes}));
  if (nic.beat_bytes % kNicBeatBytes != 0)
    section.refuse(keys::nic::kBeat, "should be a multiple of 64 B");
  nic.clock =
      read_clock(section, keys::nic::kClock,
                 std::min(period_for_any_size(fastest, nic.beat_bytes),
                          busiest_nic_rate(topology, nics.devices).time_of(nic.largest_packet()) /
                              nic.most_cycles_per_packet()));
  require_line_rate(section, nic.clock, fastest, nic.beat_bytes, ", or raise beat");
}

void read_context_cache(Section& section, NicSpec& nic) {
  if (section.has(keys::nic::kContextCache) && section.peek(keys::nic::kContextCache) != "all") {
    nic.context_cache = section.read(keys::nic::kContextCache);
    if (!std::has_single_bit(static_cast<unsigned>(nic.context_cache)))
      section.refuse(keys::nic::kContextCache, "should be all, or a power of two");
  } else {
    section.record(keys::nic::kContextCache, "all");
  }
  nic.context_miss = section.read(keys::nic::kContextMiss);
  if (nic.context_cache == 0) section.ignore(keys::nic::kContextMiss, "context_cache is all");
  if (nic.context_miss_cycles() > kMaxMissCycles)
    section.refuse(keys::nic::kContextMiss,
                   fmt::format("should be at most {} cycles", kMaxMissCycles));
}

void read_sizes_of_packets(Section& root, const Devices& plan, int network, NicSpec& nic) {
  Section& packet = packet_section(root, plan, network);
  nic.payload = packet.read(keys::packet::kPayload);
  nic.overhead = packet.read(keys::packet::kOverhead);
  if (const std::optional<OpenLoop>& loop = plan.traffic.open_loop) {
    for (const char* key : {"payload", "overhead"}) {
      packet.ignore(key, "traffic.size is the whole packet");
    }
    nic.payload = loop->packet_bytes;
    nic.overhead = 0;
  }

  const bool has_routers =
      std::ranges::count(plan.switches_on(network), Role::router, &SwitchClass::role) > 0;
  const int most = has_routers ? 512 * kUbFlitBytes : kMaxPacketBytes;
  if (nic.payload + nic.overhead > most) {
    const std::string why =
        fmt::format("makes packets of {} B; the most that this fabric carries is {} B",
                    nic.payload + nic.overhead, most);
    if (plan.traffic.open_loop) root.section(keys::scenario::kTraffic).refuse("size", why);
    packet.refuse(keys::packet::kPayload, why);
  }
}

}  // namespace

void read_packet(Section& root, Devices& plan) {
  for (NicClass& nics : plan.nic_classes)
    read_sizes_of_packets(root, plan, nics.network, nics.spec);
}

void read_nic(Section& root, Devices& plan) {
  for (const NicSection& nics : nic_sections(root, plan)) {
    NicSpec& nic = nics.spec;
    read_spray(nics, plan);
    read_schemes(nics, plan);

    read_nic_datapath(nics, plan.topology);
    read_context_cache(nics.section, nic);
    const Time latency = nics.section.read(keys::nic::kLatency);
    nic.latency = nic.clock.time_of(nic.clock.cycle_at(latency));
    nics.section.record(keys::nic::kLatency, kPicoseconds.format(nic.latency.count()));
  }
}

}  // namespace weft
