#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/devices/stage.hpp"

namespace weft {
namespace {

struct Chiplet {
  const char* name;
  int serdes_lanes;
};
/// In the order of `Chip`.
constexpr std::array kChiplets{Chiplet{"an NPU", 72}, Chiplet{"a CPU", 32},
                               Chiplet{"an LRS", kLrsLanes}, Chiplet{"an HRS", 512}};

/// With less, a run would spend itself on one packet.
constexpr double kLeastChanceOfPassing = 1e-3;

void check_serdes(const SwitchSection& routers, const Topology& topology) {
  Section& section = routers.section;
  std::optional<int> given;
  if (section.has(keys::router::kSerdesLanes)) given = section.read(keys::router::kSerdesLanes);
  for (const int number : routers.devices.devices) {
    const Topology::Device& device = topology.device(number);
    Rate of_lane;
    int lanes = 0;
    int links = 0;
    for (const Topology::Neighbour& far : device.ports) {
      const Topology::Link& link = topology.links()[far.link];
      if (link.medium == Medium::chip) continue;
      lanes += link.serdes_lanes(link.spec.fastest());
      of_lane = link.serdes_rate;
      ++links;
    }
    const Chiplet& chiplet = kChiplets[static_cast<int>(device.chip)];
    if (lanes <= given.value_or(chiplet.serdes_lanes)) continue;
    throw InputError(
        device.where,
        fmt::format("{} exceeds its SerDes budget: its {} links need {} "
                    "lanes of {}, and {} has {}; use fewer or slower "
                    "links, or raise router.serdes_lanes",
                    device.name, links, lanes,
                    kBitsPerSecond.format(static_cast<std::int64_t>(of_lane.bits_per_second())),
                    given ? "each router" : chiplet.name, given.value_or(chiplet.serdes_lanes)));
  }
}

/// Enough that no link waits for a receipt: a round trip of the shortest packets, and two of the
/// longest.
std::int64_t usual_retry_beats(const LinkSpec& link, const SwitchSpec& spec) {
  const Time trip = 2 * link.delay + 8 * spec.clock.period();
  const int least_bytes_a_beat = std::min(2 * kUbFlitBytes, spec.beat_bytes() / 2);
  return std::min(spec.clock.cycle_at(trip), link.fastest().bytes_in(trip) / least_bytes_a_beat) +
         std::int64_t{2} * spec.largest_beats() + 2;
}

void require_credit(Section& root, Devices& plan, int network) {
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    if (!switches.present || switches.devices.network != network || switches.spec.uses_credit())
      continue;
    switches.section.refuse(keys::switch_::kFlowControl,
                            "should be credit where routers retry after bit errors: a replay uses "
                            "the credit of its first try");
  }
}

std::vector<LinkSpec*> links_between_routers(Topology& topology, int network) {
  std::vector<LinkSpec*> links;
  for (Topology::Link& link : topology.links()) {
    if (link.network == network && topology.device(link.one).role == Role::router &&
        topology.device(link.other).role == Role::router)
      links.push_back(&link.spec);
  }
  return links;
}

void read_retry(Section& root, const SwitchSection& routers, Devices& plan, bool is_asked) {
  Section& section = routers.section;
  SwitchSpec& spec = routers.spec;
  const std::vector<LinkSpec*> links =
      links_between_routers(plan.topology, routers.devices.network);
  // With no errors and room enough, a link layer changes nothing but the speed of the simulation.
  const bool has_errors =
      std::ranges::any_of(links, [](const LinkSpec* link) { return link->bit_error_rate > 0; });
  if (!is_asked && !has_errors) return;
  if (links.empty()) return section.ignore(keys::router::kRetryBuffer, "no link joins two routers");

  require_credit(root, plan, routers.devices.network);
  std::int64_t usual = 0;
  for (LinkSpec* link : links) {
    if (1 - link->chance_of_harm(spec.largest_packet) < kLeastChanceOfPassing) {
      root.section(keys::scenario::kLink)
          .refuse(link->loss > 0.5 ? "loss" : "bit_error_rate",
                  "is so high that a packet would need over 1,000 tries to cross a link");
    }
    link->retries = true;
    usual = std::max(usual, usual_retry_beats(*link, spec));
  }
  const std::int64_t beat = spec.beat_bytes();
  const Range<std::int64_t> range{spec.largest_beats() * beat, kMaxRetryBeats * beat};
  spec.retry_beats = static_cast<std::uint32_t>(
      section.read(keys::router::kRetryBuffer, std::min(usual * beat, range.most), range) / beat);
}

}  // namespace

void read_link_layer(Section& root, Devices& plan) {
  const std::vector<SwitchSection> all = switch_sections(root, plan);
  bool is_asked = false;
  for (const SwitchSection& routers : all) {
    if (routers.role != Role::router) continue;
    check_serdes(routers, plan.topology);
    is_asked |= routers.section.has(keys::router::kRetryBuffer);
  }
  for (const SwitchSection& routers : all) {
    if (routers.role == Role::router) read_retry(root, routers, plan, is_asked);
  }
}

}  // namespace weft
