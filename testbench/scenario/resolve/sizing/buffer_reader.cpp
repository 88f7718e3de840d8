#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "keys/switch_keys.hpp"
#include "plan/datapath.hpp"
#include "resolve/sizing/stage.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

std::uint32_t capped(long double bytes) {
  return static_cast<std::uint32_t>(std::min<long double>(bytes, keys::kMostThreshold));
}

Marking starting_at(const Marking& marking, std::int64_t from) {
  return {capped(from), capped(1.0L * from * marking.to / marking.from), marking.probability,
          marking.rate};
}

/// Of the NICs that those switches serve, the first whose congestion control reads marks; or else
/// the first.
const NicSpec& marked_nic(const SwitchSection& switches, const SizedFabric& plan) {
  for (const NicClass& nics : plan.nics_on(switches.devices.network)) {
    if (CongestionControls::get(nics.spec.congestion).reads_marks) return nics.spec;
  }
  return plan.nic_spec_on(switches.devices.network);
}

/// `automatic`: whether `auto` marks.
Marking read_marking(Section& parent, const Marking& usual, bool automatic) {
  if (!parent.is_map(keys::switch_::kEcn) &&
      (parent.read(keys::switch_::kEcn) == "off" || !automatic)) {
    parent.record(keys::switch_::kEcn, "off");
    return {};
  }
  Section& ecn = parent.expand(keys::switch_::kEcn);
  Marking marking;
  marking.from = ecn.read(keys::ecn::kMin, static_cast<int>(usual.from));
  marking.to = ecn.read(keys::ecn::kMax, static_cast<int>(std::max(usual.to, marking.from)));
  marking.probability = ecn.read(keys::ecn::kProbability, usual.probability);
  if (marking.to < marking.from)
    ecn.refuse(keys::ecn::kMax, fmt::format("should be at least min, {}B", marking.from));
  // Depths that the user gives hold for every port, unless they come with a rate.
  if (ecn.has(keys::ecn::kRate) ||
      (usual.rate && !ecn.has(keys::ecn::kMin) && !ecn.has(keys::ecn::kMax)))
    marking.rate = ecn.read(keys::ecn::kRate, usual.rate);
  return marking;
}

std::uint32_t read_queue_limit(Section& parent, const SwitchSpec& spec, std::uint32_t limit,
                               std::int64_t bdp) {
  const std::string given = parent.has(keys::without_credit::kQueueLimit)
                                ? parent.peek(keys::without_credit::kQueueLimit).value_or("")
                                : "auto";
  const std::uint32_t largest = spec.queued_bytes(spec.largest_packet);
  if (given == "none") {
    limit = kNoLimit;
  } else if (const auto multiple = parse_number(given, "BDP"); multiple > 0) {
    limit = std::max<std::uint32_t>(capped(multiple.value_or(0) * bdp), largest);
  } else if (kBytes.parse(given)) {
    limit = parent.read_within(keys::without_credit::kQueueLimit,
                               {spec.largest_packet, keys::kMostThreshold});
    limit = std::max(limit, largest);
  } else if (given != "auto") {
    parent.refuse(keys::without_credit::kQueueLimit,
                  "should be auto, none, a size such as 64KiB, or a multiple of the "
                  "bandwidth-delay product such as 1BDP");
  }
  parent.record(keys::without_credit::kQueueLimit,
                limit == kNoLimit ? "none" : kBytes.format(limit));
  if (!spec.is_lossy())
    parent.ignore(keys::without_credit::kQueueLimit, "flow_control is neither drop nor trim");
  return limit;
}

/// The thresholds of Ultra Ethernet's reference simulator, unless the congestion control has its
/// own. Those shrink to fit a queue that the user has made short.
Marking usual_marking(const SwitchSection& switches, const SizedFabric& plan, const RoundTrip& trip,
                      std::int64_t depth, std::uint32_t limit) {
  const SwitchSpec& spec = switches.spec;
  const std::optional<Marking> own = marking_of_control(switches, plan, trip);
  if (!own) {
    const std::optional<Marking>& fixed =
        CongestionControls::get(marked_nic(switches, plan).congestion).marking;
    return fixed && !fixed->rate ? *fixed : Marking{capped(0.2L * depth), capped(0.8L * depth)};
  }
  const std::int64_t of_input = spec.shares_memory() ? spec.shared_bytes / (spec.lanes.data + 1)
                                                     : spec.buffer_bytes / spec.lanes.data;
  return starting_at(
      *own, std::min<std::int64_t>({own->from, of_input / 2, spec.pfc.xoff / 2, limit / 2}));
}

void warn_of_idle_marks(const SwitchSection& switches, const QueueRules& rules) {
  const Marking& marking = rules.marking;
  if (!switches.present || marking.from == kNoLimit || !switches.spec.is_lossy()) return;
  if (marking.rate || marking.from < rules.limit) return;
  switches.section.warn(keys::without_credit::kQueueLimit,
                        fmt::format("is {} B, and ecn.min is {} B, so no packet is ever marked",
                                    rules.limit, marking.from));
}

/// Marking is on by default only where something reads the marks.
void read_queues(const SwitchSection& switches, const std::vector<Section*>& lanes,
                 const SizedFabric& plan, const RoundTrip& trip) {
  SwitchSpec& spec = switches.spec;
  const NicSpec& nic = marked_nic(switches, plan);
  const CongestionKind& congestion = CongestionControls::get(nic.congestion);
  const std::int64_t bdp = trip.bytes;
  // In a small buffer, a queue of that size would fill its input and harm every other.
  const std::int64_t space =
      (spec.shares_memory() ? spec.shared_bytes : spec.buffer_bytes) / (spec.lanes.data + 1);
  const std::int64_t depth =
      spec.is_lossy() ? std::min(trip.loaded_bytes, space) : trip.loaded_bytes;
  const std::uint32_t trim_at =
      capped(std::max(std::min(usual_lossy_queue(spec, trip), space),
                      std::int64_t{4} * spec.queued_bytes(spec.largest_packet)));
  const std::uint32_t limit = read_queue_limit(
      switches.section, spec, spec.flow_control == FlowControl::trim ? trim_at : kNoLimit, bdp);
  const Marking usual = usual_marking(
      switches, plan, trip, std::min<std::int64_t>(depth, spec.is_lossy() ? limit : depth),
      spec.is_lossy() ? limit : kNoLimit);
  const auto learns = [](const NicClass& nics) {
    return Sprayers::get(nics.spec.spray).learn != nullptr;
  };
  const bool is_read =
      congestion.reads_marks || std::ranges::any_of(plan.nics_on(trip.network), learns);

  const Marking marking = read_marking(switches.section, usual, is_read);
  const bool marks = marking.from != kNoLimit;
  warn_of_idle_marks(switches, {marking, limit});
  spec.queues.fill({marking, limit});
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const QueueRules rules{read_marking(*lanes[lane], marks ? marking : usual, marks),
                           read_queue_limit(*lanes[lane], spec, limit, bdp)};
    std::fill_n(&spec.queues[lane * nic.lanes().per_class], nic.lanes().per_class, rules);
  }
  const auto is_off = [](const QueueRules& rules) { return rules.marking.from == kNoLimit; };
  if (switches.present && congestion.reads_marks &&
      std::all_of(spec.queues.begin(), spec.queues.begin() + nic.data_lanes, is_off)) {
    switches.section.refuse(keys::switch_::kEcn, "cannot be off: congestion " + nic.congestion +
                                                     " works from its marks");
  }
}

void read_control_weight(Section& section, SwitchSpec& spec) {
  const std::string given = section.has(keys::switch_::kControlWeight)
                                ? section.peek(keys::switch_::kControlWeight).value_or("")
                                : "auto";
  if (given == "strict") spec.control_weight = std::numeric_limits<double>::infinity();
  if (given == "strict" || given == "auto") {
    section.record(keys::switch_::kControlWeight, given);
  } else if (parse_number(given)) {
    spec.control_weight = section.read(keys::switch_::kControlWeight);
  } else {
    section.refuse(keys::switch_::kControlWeight,
                   "should be auto, strict, or a number such as 0.25");
  }
  if (!spec.lanes.has_control)
    section.ignore(keys::switch_::kControlWeight, "there are no control packets");
}

void read_sharing(Section& section, SwitchSpec& spec) {
  if (section.peek(keys::without_credit::kAlpha) == "none" ||
      (!section.has(keys::without_credit::kAlpha) && !spec.shares_memory())) {
    section.record(keys::without_credit::kAlpha, "none");
  } else {
    spec.alpha = section.read(keys::without_credit::kAlpha, 1);
  }
  spec.injected_loss = section.read(keys::without_credit::kInjectedLoss);

  if (spec.uses_credit()) section.ignore(keys::without_credit::kAlpha, "flow_control is credit");
  if (!spec.is_lossy())
    section.ignore(keys::without_credit::kInjectedLoss, "flow_control is neither drop nor trim");
}

void warn_of_small_pool(const SwitchSection& switches, const SizedFabric& plan) {
  const SwitchSpec& spec = switches.spec;
  const int ports = most_ports(plan.topology, switches.devices);
  const auto pool = static_cast<double>(spec.shared_bytes -
                                        std::int64_t{ports} * spec.lanes.data * spec.lane_reserve);
  const double share = spec.alpha == 0 ? 1.0 / ports : spec.alpha / (1 + ports * spec.alpha);
  const std::int64_t allowed = spec.lane_reserve + static_cast<std::int64_t>(share * pool);
  const std::int64_t needed = bytes_in_transit(switches, plan);
  if (allowed >= needed) return;
  switches.section.warn(keys::without_credit::kSharedBuffer,
                        fmt::format("leaves each port {} B when all are busy, and the switch's "
                                    "latency holds {} B, so it limits their rate",
                                    allowed, needed));
}

/// A shared memory counts its queues in whole cells, so the same packets make a longer one.
RoundTrip as_queued(RoundTrip trip, const SwitchSpec& spec) {
  for (std::int64_t* bytes : {&trip.bytes, &trip.loaded_bytes})
    *bytes = *bytes * spec.queued_bytes(spec.largest_packet) / spec.largest_packet;
  return trip;
}

}  // namespace

std::optional<Marking> marking_of_control(const SwitchSection& switches, const SizedFabric& plan,
                                          const RoundTrip& trip) {
  const std::optional<Marking>& own =
      CongestionControls::get(marked_nic(switches, plan).congestion).marking;
  // A queue that trims is too short for them.
  if (!own || !own->rate || switches.spec.flow_control == FlowControl::trim) return std::nullopt;
  const Rate fastest = fastest_link(plan.topology, switches.devices);
  Marking marking = own->at(fastest);
  marking.rate = fastest;
  // The queue must outlast the round trip that a sender takes to hear of it.
  return starting_at(marking, std::max<std::int64_t>(marking.from, fastest.bytes_in(trip.time)));
}

void read_buffers(Section& root, SizedFabric& plan, const RoundTrip& on_the_wire) {
  const int network = on_the_wire.network;
  const NicSpec& nic = plan.nic_spec_on(network);
  bool nic_has_shares = false;
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    if (switches.devices.network != network) continue;
    Section& section = switches.section;
    SwitchSpec& spec = switches.spec;
    if (nic.lanes().count() > kMaxLanes && switches.present &&
        section.has(keys::switch_::kVirtualLanes)) {
      section.refuse(keys::switch_::kVirtualLanes,
                     fmt::format("should be {} or fewer: acknowledgements need a lane too",
                                 (kMaxLanes / nic.lanes().per_class - 1) / (plan.cfs ? 2 : 1) *
                                     nic.lanes().per_class));
    }
    spec.lanes.has_control = nic.lanes().has_control;
    const RoundTrip trip = as_queued(on_the_wire, spec);
    read_capacity(switches, plan, trip);

    const std::vector<Section*> lanes = section.sections(keys::switch_::kLanes);
    const int choices = nic.data_lanes / nic.lanes().per_class;
    if (std::ssize(lanes) > choices) {
      section.refuse(
          keys::switch_::kLanes,
          fmt::format("lists {}, and the fabric has {} for data: virtual_lanes, or twice that "
                      "under CFS with a hideable flow; a pair counts as one",
                      lanes.size(), choices));
    }
    spec.shares = read_shares(section, lanes, plan);
    // NICs share their links as the switches do or, if there are none, the routers.
    for (NicClass& nics : plan.nic_classes) {
      if (!nic_has_shares && nics.network == network) nics.spec.shares = spec.shares;
    }
    nic_has_shares |= switches.present;

    read_sharing(section, spec);
    if (switches.present && spec.shares_memory()) warn_of_small_pool(switches, plan);
    spec.pfc = read_pfc(switches, plan);
    read_queues(switches, lanes, plan, trip);
    read_control_weight(section, spec);
  }
}

}  // namespace weft
