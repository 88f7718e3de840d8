#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "execution/job_progress.hpp"
#include "measure/flow_progress.hpp"
#include "measure/histogram.hpp"
#include "measure/host_progress.hpp"
#include "measure/latency_split.hpp"
#include "plan/plan.hpp"

namespace weft {

/// Time has 52 bits, so a run with no `stop` still has an end.
inline constexpr Time kLastTime = std::chrono::hours(1);

/// What the hosts see of data packets. All sums are integers, so their order does not matter.
struct Measurements {
  /// A packet that straddles an end of the span counts in part, in units of this fraction of a
  /// byte.
  static constexpr std::uint64_t kPartsPerByte = 1024;

  /// Counts of an open loop's packets at one host, from the start of the run.
  struct OpenHost {
    Time oldest = kNever;  ///< when the first that it has not posted is made
    std::int64_t posted = 0;
    std::int64_t departed = 0;
    std::int64_t arrived = 0;
  };

  /// What fast-forward has carried in place of packets.
  struct Skipped {
    std::uint64_t bytes = 0;  ///< of payload
    Time last_event{};
  };

  explicit Measurements(const Plan& plan)
      : topology(plan.topology),
        window(plan.measure.value_or(Span{Time{}, kNever})),
        span(window),
        flows(plan.traffic.flows.size()),
        jobs(plan.traffic.workload.jobs.begin(), plan.traffic.workload.jobs.end()) {
    for (const Fault& fault : plan.faults) last_resends.emplace(fault.at, Time{});
    if (plan.stop) stop_at(*plan.stop);
    if (!plan.traffic.open_loop) return;
    may_go_on = plan.traffic.open_loop->measures_on;
    open_hosts.resize(topology.hosts());
  }

  /// Forgets what the window has shown, for one that starts where it ends.
  void measure_on_to(Time to) {
    span = window = {window.to, to};
    offered_bytes = accepted_parts = 0;
    latency = total_latency = {};
    split = {};
  }
  /// When an open loop's sources stop.
  Time sources_stop() const { return may_go_on ? kLongestTime : span.to; }

  void stop_at(Time time) {
    stop = std::min(stop, time);
    if (span.to != kNever) span.to = std::clamp(stop, span.from, span.to);
  }

  bool covers(Time time) const { return time >= span.from && time < span.to; }

  /// The part of `bytes` that came within the span, if they came evenly.
  std::uint64_t parts_within(Span arrival, std::uint64_t bytes) const {
    const Time inside = std::min(arrival.to, span.to) - std::max(arrival.from, span.from);
    const Time whole = arrival.to - arrival.from;
    if (inside == whole) return bytes * kPartsPerByte;
    if (inside <= Time{}) return 0;
    return static_cast<std::uint64_t>(Wide{bytes} * kPartsPerByte * inside.count() / whole.count());
  }
  std::uint64_t parts_within(const Transmission& transmission, std::uint64_t bytes) const {
    return parts_within({transmission.head, transmission.tail}, bytes);
  }

  /// Loads are shares of the senders' links, so both ends count a packet as its sender pads it.
  int wire_bytes(int sender, int length) const {
    return topology.link_at(sender, 0).padded(length);
  }

  void offer(Time at, int sender, int length) {
    if (covers(at)) offered_bytes += wire_bytes(sender, length);
  }
  void accept(const Transmission& transmission) {
    const Header& header = transmission.packet.header;
    accepted_parts +=
        parts_within(transmission, wire_bytes(topology.host_at(header.source), header.length));
  }

  /// A packet of a message is made when an idle NIC, which takes `nic_time`, would have had to.
  void depart(int sender, const Header& packet, Time posted, Time nic_time,
              PacketMetadata& metadata) {
    ++injected;
    metadata.created = std::max(posted, metadata.sent - nic_time - metadata.held);
    metadata.held = std::max(metadata.sent - nic_time - metadata.created, Time{});
    if (packet.cause == Cause::none) offer(metadata.sent, sender, packet.length);
  }

  void deliver(const Transmission& transmission) {
    const Header& header = transmission.packet.header;
    const PacketMetadata& metadata = transmission.packet.metadata;
    ++delivered;
    marked += header.marked ? 1 : 0;
    if (!covers(metadata.sent)) return;
    latency.add(transmission.tail - metadata.sent);
    split.add(total_latency.add(transmission.tail - metadata.created), split_latency(transmission));
  }

  /// A packet's payload is kept, for the first time.
  void keep(const Transmission& transmission) {
    accept(transmission);
    kept_bytes += transmission.packet.header.payload;
    if (transmission.packet.header.cause == Cause::none) return;
    const Time at = transmission.tail;
    const auto later = last_resends.upper_bound(at);
    if (later != last_resends.begin())
      std::prev(later)->second = std::max(std::prev(later)->second, at);
  }

  void skip(Span arrival, std::uint64_t payload, std::uint64_t on_the_wire) {
    const std::uint64_t parts = parts_within(arrival, on_the_wire);
    offered_bytes += parts / kPartsPerByte;
    accepted_parts += parts;
    kept_bytes += payload;
    skipped.bytes += payload;
  }

  void serialize(auto& archive) {
    archive(injected, delivered, marked, offered_bytes, accepted_parts, latency, total_latency,
            split, flows, jobs, hosts, last_resends);
  }

  const Topology& topology;
  Span window;             ///< as it is planned
  Span span;               ///< and as far as the run gets
  bool may_go_on = false;  ///< a later window may yet take its place
  Time stop = kLastTime;
  bool is_interrupted = false;
  std::uint64_t injected = 0;
  std::uint64_t delivered = 0;
  std::uint64_t marked = 0;
  std::uint64_t offered_bytes = 0;
  std::uint64_t accepted_parts = 0;
  std::uint64_t kept_bytes = 0;  ///< of all messages
  Skipped skipped;
  Histogram latency;
  Histogram total_latency;
  LatencySplit split;
  std::vector<FlowProgress> flows;
  std::vector<JobProgress> jobs;
  HostProgress hosts;
  std::vector<OpenHost> open_hosts;   ///< by number; only this process's count
  std::map<Time, Time> last_resends;  ///< by fault: the last that was kept before the next fault
};

}  // namespace weft
