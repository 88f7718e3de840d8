#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "routing/routing.hpp"
#include "scenario/readers.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

constexpr std::int64_t kMostWindowPackets = 1 << 22;
constexpr std::int64_t kMostReceiveSlots = 1 << 22;

Time one_way(const Scenario& scenario, const std::vector<Step>& path, int bytes) {
  const NicSpec& nic = scenario.nic_spec;
  Time time = nic.latency + nic.clock.time_of(kNicDepth);
  Time serialisation{};  // of the slowest link since the packet was last stored whole
  for (const Step& step : path) {
    if (step.device >= scenario.topology.hosts()) {
      const SwitchSpec& spec = scenario.relay_spec(step.device);
      time += spec.latency;
      if (!spec.cut_through) time += std::exchange(serialisation, Time{});
    }
    const LinkSpec& link = scenario.topology.link_at(step.device, step.port);
    time += link.delay;
    serialisation = std::max(serialisation, link.rate.time_of(bytes));
  }
  return time + serialisation;
}

void read_window(Section& section, Scenario& scenario, std::int64_t bdp) {
  NicSpec& nic = scenario.nic_spec;
  const bool learns = Sprayers::get(nic.spray).learn != nullptr;
  std::string window = section.has("window") ? section.peek("window").value_or("") : "auto";
  if (window == "auto") window = learns ? "2BDP" : "none";

  std::int64_t bytes = 0;
  if (const auto multiple = parse_number(window, "BDP")) {
    if (*multiple <= 0 || *multiple > 1000)
      section.refuse("window", "should be above 0 and up to 1000 BDP");
    const long double packets = *multiple * bdp / wire_length(nic.payload, nic.overhead);
    bytes =
        std::min<std::int64_t>(std::llround(std::ceil(packets)), kMostWindowPackets) * nic.payload;
  } else if (window != "none") {
    if (!kBytes.parse(window)) {
      section.refuse("window",
                     "should be auto, none, a size such as 128KiB, or a multiple of the "
                     "bandwidth-delay product such as 1.5BDP");
    }
    bytes = section.quantity("window", kBytes, kRequired,
                             {nic.payload, kMostWindowPackets * nic.payload});
  }
  section.record("window", window == "none" ? window : kBytes.format(bytes));
  nic.window = static_cast<std::uint32_t>(bytes / nic.payload);

  if (scenario.traffic.open_loop) {
    if (learns) section.refuse("spray", "learns a flow's paths, so it needs flows; use oblivious");
    if (nic.window != 0)
      section.warn("window", "has no effect: open-loop traffic waits for nothing");
    section.record("window", "none");
    nic.window = 0;
  }
  if (learns && nic.window == 0) {
    section.refuse("window", "cannot be none: spray " + nic.spray + " needs acknowledgements");
  }
  nic.ack_every = section.count("ack_every", nic.ack_every, {1, 255});
  if (learns && nic.ack_every != 1) {
    section.refuse("ack_every", "should be 1: spray " + nic.spray + " learns from every packet");
  }
  if (nic.window == 0) section.ignore("ack_every", "without a window nothing is acknowledged");
}

/// By default only where something reads the marks, at the thresholds of Ultra Ethernet's
/// reference simulator.
std::optional<Marking> read_marking(Section& relay, bool wanted, std::int64_t bdp) {
  if (!relay.is_map("ecn") && (relay.choice("ecn", "auto", {"auto", "off"}) == "off" || !wanted)) {
    relay.record("ecn", "off");
    return std::nullopt;
  }
  constexpr int kMost = 1 << 30;
  const auto share = [&](int fifths) {
    return static_cast<int>(std::min<std::int64_t>(bdp * fifths / 5, kMost));
  };
  Section& ecn = relay.expand("ecn");
  Marking marking;
  const int from = ecn.bytes("min", share(1), {0, kMost});
  marking.from = from;
  marking.to = ecn.bytes("max", std::max(share(4), from), {0, kMost});
  marking.probability = ecn.number("probability", 1, {0.0001, 1});
  if (marking.to < marking.from)
    ecn.refuse("max", fmt::format("should be at least min, {}B", from));
  return marking;
}

void settle_lanes(Section& root, Scenario& scenario, std::int64_t bdp) {
  const NicSpec& nic = scenario.nic_spec;
  for (const auto& [key, spec] :
       {std::pair{"switch", &scenario.switch_spec}, {"router", &scenario.router_spec}}) {
    Section& section = root.section(key);
    if (nic.lanes().count() > kMaxLanes && section.has("virtual_lanes")) {
      section.refuse("virtual_lanes", "should be 15 or fewer: acknowledgements need a lane too");
    }
    spec->lanes = nic.lanes();
    spec->marking = read_marking(section, Sprayers::get(nic.spray).learn != nullptr, bdp);
    if (scenario.topology.has(spec->is_router ? Role::router : Role::switch_) &&
        spec->buffer().cells() >= 1U << (kCreditBits - 1)) {
      section.refuse("buffer", "holds too many credit cells for their counters; keep below 2^23");
    }
  }
}

/// Enough that the NIC never holds back its links.
void size_nic(Section& section, Scenario& scenario) {
  NicSpec& nic = scenario.nic_spec;
  const Topology& topology = scenario.topology;
  const int length = wire_length(nic.payload, nic.overhead);
  const Time pipeline = nic.latency + nic.clock.time_of(2 * Cycle{kNicDepth});

  std::vector<int> leaving(topology.hosts());
  std::vector<int> arriving(topology.hosts());
  std::int64_t connections = 1;
  std::int64_t shortest = length;  // of the packets that can come back to back
  for (const Flow& flow : scenario.traffic.flows) {
    connections = std::max<std::int64_t>({connections, ++leaving[flow.from], ++arriving[flow.to]});
    if (connections > kMaxConnections) {
      throw InputError(flow.where,
                       fmt::format("a host has more than {} flows, the limit", kMaxConnections));
    }
    shortest = std::min<std::int64_t>(
        shortest, std::max<std::int64_t>(flow.bytes + nic.overhead, kHeaderBytes));
  }
  std::int64_t slots = 0;
  for (int host = 0; host < topology.hosts(); ++host) {
    const int ports = static_cast<int>(topology.device(host).ports.size());
    for (int port = 0; port < ports; ++port) {
      const LinkSpec& link = topology.link_at(host, port);
      const std::int64_t bytes = link.fastest().bytes_in(2 * link.delay + pipeline);
      slots = std::max(slots, bytes / shortest + 64);
    }
    if (scenario.traffic.open_loop) {
      const std::int64_t in_pipeline = scenario.host_rate(host).bytes_in(pipeline) / length;
      connections =
          std::max(connections, in_pipeline + std::int64_t{4} * ports * (nic.data_lanes + 1));
    }
  }
  nic.connections = static_cast<int>(std::min<std::int64_t>(connections, kMaxConnections));
  slots = std::min(std::max<std::int64_t>(slots, nic.receive_slots), kMostReceiveSlots);
  nic.receive_slots =
      section.count("receive_slots", static_cast<int>(slots), {nic.data_lanes, kMostReceiveSlots});
}

/// Of a largest packet and its acknowledgement, on the idle fabric's longest used path.
struct RoundTrip {
  Time time{};
  std::int64_t bytes = 0;  // what a sender can send in that time
};

RoundTrip longest_round_trip(const Scenario& scenario) {
  const NicSpec& nic = scenario.nic_spec;
  RoundTrip longest;
  const auto consider = [&](int from, int to) {
    const auto path = trace_path(scenario.topology, scenario.routes, from, to);
    if (!path) return;
    const Time time = one_way(scenario, *path, wire_length(nic.payload, nic.overhead)) +
                      one_way(scenario, *path, wire_length(0, nic.overhead));
    std::int64_t bytes = 0;
    for (const int port : scenario.routes[from].to(to).ports) {
      bytes += scenario.topology.link_at(from, port).rate.bytes_in(time);
    }
    longest = {std::max(longest.time, time), std::max(longest.bytes, bytes)};
  };
  for (const Flow& flow : scenario.traffic.flows) consider(flow.from, flow.to);
  if (const std::optional<OpenLoop>& loop = scenario.traffic.open_loop) {
    for (const int from : loop->senders) consider(from, loop->receivers.front());
    for (const int to : loop->receivers) consider(loop->senders.back(), to);
  }
  return longest;
}

}  // namespace

void read_sizes(Section& root, Scenario& scenario) {
  const auto [round_trip, bdp] = longest_round_trip(scenario);
  scenario.round_trip = round_trip;
  Section& nic = root.section("nic");
  read_window(nic, scenario, bdp);
  settle_lanes(root, scenario, bdp);
  size_nic(nic, scenario);
}

}  // namespace weft
