#include <algorithm>
#include <limits>

#include "input/refusal.hpp"
#include "resolve/readers.hpp"

namespace weft {
namespace {

void require_sections(Section& root, Purpose purpose) {
  for (const char* key :
       {"seed", "preset", "fidelity", "topology", "link", "packet", "switch", "router", "nic",
        "host", "traffic", "faults", "measure", "stop", "watch", "design"}) {
    root.has(key);
  }
  root.refuse_unknown_keys();
  if (!root.has("topology")) root.refuse("topology", "is missing; try {kind: star, hosts: 4}");
  if (!root.has("traffic") && purpose == Purpose::run) {
    root.refuse("traffic", "is missing; try {pattern: permutation, flow_size: 2MB}");
  }
}

Time slot_of(const Scenario& scenario, const OpenLoop& loop) {
  return scenario.host_rate(loop.senders.front()).time_of(loop.packet_bytes);
}

/// With the silence after it.
double slots_for_a_burst(const OpenLoop& loop) { return loop.burst * loop.burst_load / loop.load; }

/// A thousand slots, and fifty bursts.
Time settling_time(const Scenario& scenario, const OpenLoop& loop) {
  const Time slot = slot_of(scenario, loop);
  const double slots = std::min(std::max(1000.0, 50 * slots_for_a_burst(loop)),
                                in_ns(kLongestTime / 8) / in_ns(slot));
  return static_cast<std::int64_t>(slots) * slot;
}

/// Long enough for most queues to settle, and then for each host to offer thousands of packets, and
/// hundreds of bursts.
Span default_open_loop_span(const Scenario& scenario, const OpenLoop& loop) {
  const Time warm_up = std::chrono::ceil<std::chrono::microseconds>(
      std::max(settling_time(scenario, loop), 4 * scenario.round_trip));
  return {warm_up, std::min(5 * warm_up, kLongestTime)};
}

void read_times(Section& root, Scenario& scenario) {
  std::optional<OpenLoop>& loop = scenario.traffic.open_loop;
  if (loop || (root.has("measure") && root.peek("measure") != "none")) {
    Section& measure =
        root.peek("measure") == "none" ? root.expand("measure") : root.section("measure");
    const bool given = measure.has("to") || !loop;
    const Span usual = given ? Span{} : default_open_loop_span(scenario, *loop);
    const Time from = measure.time("from", usual.from);
    const Time to =
        measure.time("to", given ? kRequired : std::optional(from + usual.to - usual.from));
    if (to <= from) measure.refuse("to", "should be later than measure.from");
    scenario.measure = {from, to};
    if (loop) {
      loop->long_window = 100 * settling_time(scenario, *loop);
      loop->measures_on = !given && !measure.has("from");
    }
    if (loop && in_ns(to - from) < 20 * slots_for_a_burst(*loop) * in_ns(slot_of(scenario, *loop)))
      measure.warn("to",
                   "leaves each host fewer than 20 bursts, so the load will be far from its mean");
  }
  if (root.has("stop") && root.peek("stop") != "none") scenario.stop = root.time("stop", kRequired);
  if (const Time first = scenario.traffic.first_start(); scenario.stop && *scenario.stop < first)
    root.warn("stop", "comes before anything starts, at " + kPicoseconds.format(first.count()));
}

/// Whether one file gives exactly the settings in force, as a result's `scenario` does.
bool is_record_of(const Node& given, const Node& settings, const Location& file) {
  if (given.where.file != file.file || given.kind != settings.kind || given.text != settings.text ||
      given.children.size() != settings.children.size()) {
    return false;
  }
  for (std::size_t index = 0; index < given.children.size(); ++index) {
    const Node& child = given.children[index];
    const Node* setting =
        given.kind == Node::Kind::map ? settings.find(child.key) : &settings.children[index];
    if (setting == nullptr || !is_record_of(child, *setting, file)) return false;
  }
  return true;
}

void read_into(Scenario& scenario, const Node& given, Purpose purpose,
               const FormObserver& observer) {
  std::optional<Node> expanded = apply_presets(given);
  if (asks_for_topoopt(given))
    scenario.topoopt = apply_topoopt(expanded ? *expanded : expanded.emplace(given), observer);
  const Node& document = expanded ? *expanded : given;
  Section root(document, "", scenario.warnings);
  if (observer) root.show_to(observer);
  require_sections(root, purpose);
  scenario.seed = read_seed(root);
  read_presets(root);

  read_network(root, scenario);
  if (root.has("traffic"))
    scenario.traffic =
        read_traffic(root.section("traffic"), scenario.topology, scenario.seed / "traffic");
  if (!scenario.traffic.unusable_links.empty()) scenario.routes = scenario.tables_without({});
  read_packet(root, scenario);
  read_hosts(root, scenario, purpose);
  read_strategy(root, scenario, purpose == Purpose::fault_survey);
  read_lanes(root, scenario);
  read_nic(root, scenario);
  read_switches(root, scenario);
  raise_short_delays(root, scenario);
  read_link_layer(root, scenario);
  scenario.traffic.workload.plan(scenario.sketch());
  check_reachable(root, scenario);
  read_routing(root, scenario);
  RoundTrip trip = longest_round_trip(scenario);
  if (scenario.switch_spec.is_lossy() || scenario.router_spec.is_lossy())
    trip.sharers = sharers_of_busiest_link(scenario);
  scenario.round_trip = scenario.nic_spec.round_trip = trip.time;
  read_window(root, scenario, trip);
  read_buffers(root, scenario, trip);
  read_transport(root, scenario, trip);
  size_nic(root, scenario);
  size_hosts(root, scenario);
  read_designs(root, scenario);
  read_fidelities(root, scenario, purpose);
  read_times(root, scenario);
  read_watch(root, scenario);

  if (!scenario.topology.has(Role::switch_)) root.ignore("switch", "the topology has no switch");
  if (!scenario.topology.has(Role::router)) root.ignore("router", "the topology has no router");
  root.refuse_unknown_keys();
  scenario.settings = root.settings();
  // The run that made the record has given its advice.
  if (is_record_of(given, scenario.settings, given.where)) scenario.warnings.clear();
}

}  // namespace

Seed read_seed(Section& root) {
  return Seed(root.integer("seed", 1, {0, std::numeric_limits<std::int64_t>::max()}));
}

Scenario read_scenario(const Node& given, Purpose purpose, const FormObserver& observer) {
  Scenario scenario;
  keeping(scenario.warnings, [&] { read_into(scenario, given, purpose, observer); });
  return scenario;
}

}  // namespace weft
