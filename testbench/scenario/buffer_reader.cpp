#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "scenario/readers.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

constexpr int kMostBytes = 1 << 30;

std::uint32_t capped(long double bytes) {
  return static_cast<std::uint32_t>(std::min<long double>(bytes, kMostBytes));
}

/// `automatic`: whether `auto` marks.
Marking read_marking(Section& parent, const Marking& usual, bool automatic) {
  if (!parent.is_map("ecn") &&
      (parent.choice("ecn", "auto", {"auto", "off"}) == "off" || !automatic)) {
    parent.record("ecn", "off");
    return {};
  }
  Section& ecn = parent.expand("ecn");
  Marking marking;
  marking.from = ecn.bytes("min", static_cast<int>(usual.from), {0, kMostBytes});
  marking.to =
      ecn.bytes("max", static_cast<int>(std::max(usual.to, marking.from)), {0, kMostBytes});
  marking.probability = ecn.number("probability", usual.probability, {0.0001, 1});
  if (marking.to < marking.from)
    ecn.refuse("max", fmt::format("should be at least min, {}B", marking.from));
  return marking;
}

std::uint32_t read_queue_limit(Section& parent, const SwitchSpec& spec, std::uint32_t limit,
                               std::int64_t bdp) {
  const std::string given =
      parent.has("queue_limit") ? parent.peek("queue_limit").value_or("") : "auto";
  if (given == "none") {
    limit = kNoLimit;
  } else if (const auto multiple = parse_number(given, "BDP"); multiple > 0) {
    limit = std::max<std::uint32_t>(capped(multiple.value_or(0) * bdp), spec.largest_packet);
  } else if (kBytes.parse(given)) {
    limit = parent.bytes("queue_limit", kRequired, {spec.largest_packet, kMostBytes});
  } else if (given != "auto") {
    parent.refuse("queue_limit",
                  "should be auto, none, a size such as 64KiB, or a multiple of the "
                  "bandwidth-delay product such as 1BDP");
  }
  parent.record("queue_limit", limit == kNoLimit ? "none" : kBytes.format(limit));
  if (!spec.is_lossy()) parent.ignore("queue_limit", "flow_control is neither drop nor trim");
  return limit;
}

/// Marking is on by default only where something reads the marks. It and trimming default to the
/// thresholds of Ultra Ethernet's reference simulator.
void read_queues(const Relays& relays, const std::vector<Section*>& lanes, const NicSpec& nic,
                 std::int64_t bdp) {
  SwitchSpec& spec = relays.spec;
  const CongestionKind& congestion = CongestionControls::get(nic.congestion);
  // Over long links, a queue of that size would fill its input's buffer and harm every other.
  const std::int64_t space =
      (spec.shared_bytes != 0 ? spec.shared_bytes : spec.buffer_bytes) / (spec.lanes.data + 1);
  const std::int64_t depth = spec.is_lossy() ? std::min(bdp, space) : bdp;
  const std::uint32_t trim_at =
      capped(std::max<std::int64_t>(depth, std::int64_t{4} * spec.largest_packet));
  const Marking usual =
      congestion.marking.value_or(Marking{capped(0.2L * depth), capped(0.8L * depth)});
  const bool is_read = congestion.reads_marks || Sprayers::get(nic.spray).learn != nullptr;

  const Marking marking = read_marking(relays.section, usual, is_read);
  const bool marks = marking.from != kNoLimit;
  const std::uint32_t limit = read_queue_limit(
      relays.section, spec, spec.flow_control == FlowControl::trim ? trim_at : kNoLimit, bdp);
  spec.queues.fill({marking, limit});
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const QueueRules rules{read_marking(*lanes[lane], marks ? marking : usual, marks),
                           read_queue_limit(*lanes[lane], spec, limit, bdp)};
    std::fill_n(&spec.queues[lane * nic.lanes().per_class()], nic.lanes().per_class(), rules);
  }
  const auto is_off = [](const QueueRules& rules) { return rules.marking.from == kNoLimit; };
  if (relays.present && congestion.reads_marks &&
      std::all_of(spec.queues.begin(), spec.queues.begin() + nic.data_lanes, is_off)) {
    relays.section.refuse("ecn",
                          "cannot be off: congestion " + nic.congestion + " works from its marks");
  }
}

void read_control_weight(Section& section, SwitchSpec& spec) {
  const std::string given =
      section.has("control_weight") ? section.peek("control_weight").value_or("") : "auto";
  if (given == "strict") spec.control_weight = std::numeric_limits<double>::infinity();
  if (given == "strict" || given == "auto") {
    section.record("control_weight", given);
  } else if (parse_number(given)) {
    spec.control_weight = section.number("control_weight", kRequired, {0.001, 1000});
  } else {
    section.refuse("control_weight", "should be auto, strict, or a number such as 0.25");
  }
  if (!spec.lanes.has_control) section.ignore("control_weight", "there are no control packets");
}

void read_pools(Section& section, SwitchSpec& spec) {
  if (section.has("shared_buffer") && section.peek("shared_buffer") != "none") {
    spec.shared_bytes =
        section.bytes("shared_buffer", kRequired, {spec.largest_packet, kMostBytes});
    if (spec.uses_credit()) {
      section.refuse("shared_buffer",
                     "cannot go with credit, which promises each input its own space; "
                     "set flow_control to pfc, drop or trim");
    }
    section.ignore("buffer", "shared_buffer takes its place");
  }
  if (section.peek("alpha") == "none" || (!section.has("alpha") && spec.shared_bytes == 0)) {
    section.record("alpha", "none");
  } else {
    spec.alpha = section.number("alpha", 1, {1.0 / 128, 128});
  }
  spec.control_bytes = section.bytes("control_buffer",
                                     std::max(static_cast<int>(spec.control_bytes), spec.ack_bytes),
                                     {spec.ack_bytes, 1 << 28});
  spec.injected_loss = section.number("injected_loss", 0, {0, 1});

  if (spec.uses_credit()) section.ignore("alpha", "flow_control is credit");
  if (spec.uses_credit() || !spec.lanes.has_control) {
    section.ignore("control_buffer", "control packets have credit, or there are none");
  }
  if (!spec.is_lossy()) section.ignore("injected_loss", "flow_control is neither drop nor trim");
}

}  // namespace

void read_buffers(Section& root, Scenario& scenario, const RoundTrip& trip) {
  NicSpec& nic = scenario.nic_spec;
  bool nic_has_shares = false;
  for (const Relays& relays : relays_of(root, scenario)) {
    Section& section = relays.section;
    SwitchSpec& spec = relays.spec;
    if (nic.lanes().count() > kMaxLanes && relays.present && section.has("virtual_lanes")) {
      section.refuse("virtual_lanes",
                     fmt::format("should be {} or fewer: acknowledgements need a lane too",
                                 (kMaxLanes / nic.lanes().per_class() - 1) /
                                     (scenario.cfs ? 2 : 1) * nic.lanes().per_class()));
    }
    spec.lanes.has_control = nic.lanes().has_control;
    if (relays.present && spec.buffer().cells() >= 1U << (kCreditBits - 1)) {
      section.refuse("buffer", "holds too many credit cells for their counters; keep below 2^23");
    }

    const std::vector<Section*> lanes = section.sections("lanes");
    const int choices = nic.data_lanes / nic.lanes().per_class();
    if (std::ssize(lanes) > choices) {
      section.refuse(
          "lanes",
          fmt::format("lists {}, and the fabric has {} for data: virtual_lanes, or twice that "
                      "under CFS with a hideable flow; a pair counts as one",
                      lanes.size(), choices));
    }
    spec.shares = read_shares(section, lanes, root.section("nic"), scenario);
    // NICs share their links as the switches do or, if there are none, the routers.
    if (!nic_has_shares) nic.shares = spec.shares;
    nic_has_shares |= relays.present;

    read_pools(section, spec);
    read_queues(relays, lanes, nic, trip.bytes);
    read_control_weight(section, spec);
    spec.pfc = read_pfc(relays, scenario);
  }
}

}  // namespace weft
