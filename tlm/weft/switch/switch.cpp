#include "weft/switch/switch.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "weft/base/failure.hpp"
#include "weft/link/link_setup.hpp"

namespace weft {
namespace {

/// Longer than any path without a loop.
constexpr int kMostHops = 65536;

BufferSpec checked_buffer(const SwitchSpec& spec) {
  spec.validate();
  return spec.buffer();
}

}  // namespace

Switch::Switch(const sc_core::sc_module_name& name, const SwitchSpec& spec)
    : Device(name, spec.ports, checked_buffer(spec)),
      latency_(spec.clock.time_of(spec.clock.cycle_at(spec.latency))),
      beat_bytes_(spec.beat_bytes()),
      header_bytes_(spec.header_beats() * spec.beat_bytes()),
      cell_bytes_(static_cast<int>(spec.buffer().cell_bytes)),
      waiting_(spec.ports) {
  setup_.spec = spec;
}

void Switch::start() {
  require_line_rate(spec().clock, beat_bytes());
  setup_.peers = peer_buffers();
  setup_.seed = own_seed();
  take_links(setup_, links(), route_changes_);
  if (!setup_.places.empty() && (!spec().is_router || std::ssize(setup_.places) != port_count())) {
    throw std::invalid_argument(label() +
                                ": all-path routing needs a router, and a place for each port");
  }
  const GroupTable& groups = setup_.groups;
  if ((groups.replicators > 0 || !groups.reductions.empty()) &&
      (!setup_.only_forwards() || spec().is_router))
    throw std::invalid_argument(label() +
                                ": multicast and reduction need a switch that gives credit");
  if (!groups.reductions.empty()) reducer_ = std::make_unique<Reducer>(setup_, transit_);
  if (!setup_.retrying.empty() && (std::cmp_less(spec().retry_beats, spec().largest_beats()) ||
                                   spec().retry_beats > kMaxRetryBeats)) {
    throw std::invalid_argument(label() +
                                ": its retry buffer should hold a packet, and at most 2^22 beats");
  }
}

void Switch::allow_any_pipeline() {
  has_known_pipeline_ = false;
  setup_.spec.hop_limit = 0;
  latency_ = {};
  header_bytes_ = beat_bytes();
}

void Switch::reroute(std::vector<RouteChange> changes) {
  route_changes_ = std::move(changes);
  for (const RouteChange& change : route_changes_) route_checker_.expect(change);
}

[[gnu::flatten]] void Switch::on_packet(PooledPacket packet) {
  if (reducer_) return give_to_reducer(std::move(packet));
  const Resident& resident = *packet;
  const bool enters = resident.arrival.fate != Transmission::Fate::discarded;
  const PacketHandle handle = enters ? transit_.enter(std::move(packet)) : kNoHandle;
  accept(resident.input, resident.arrival, handle);
}

[[gnu::noinline]] void Switch::give_to_reducer(PooledPacket packet) {
  const int input = packet->input;
  wake_by(packet->arrival.head);
  reducer_->add(input, transit_.enter(std::move(packet)));
}

Time Switch::run_reducer(Time until) try {
  return reducer_->run(until, [&](int input, PacketHandle handle) {
    accept(input, transit_[handle].arrival, handle);
  });
} catch (const Failure& failure) {
  fail(until, failure.what());
}

PacketHandle Switch::copy_for(int output, PacketHandle handle, Time at) {
  PortSet& left = uncopied_.at(handle);
  if (!left.has(output)) {
    throw Failure(to_string(transit_[handle].arrival.packet.header) + " is copied to port " +
                  std::to_string(output) + ", which is not in its group, or has had it");
  }
  left.remove(output);
  if (left.empty()) {
    uncopied_.erase(handle);
  } else {
    const Resident& original = transit_[handle];
    handle = transit_.enter(make_packet(original.arrival, original.input));
    held_.change(at, cells_of(original.arrival.packet.header));
    copied_ += original.arrival.packet.is_live_data() ? 1 : 0;
  }
  transit_.claim(handle).output = static_cast<std::int16_t>(output);
  return handle;
}

void Switch::note_routing(PacketHandle handle, const Routed& routed) {
  if (routed.dropped == Refusal::damaged) return note_scrapping(handle);
  Resident& resident = transit_.claim(handle);
  Header& header = resident.arrival.packet.header;
  route_checker_.check(header, resident.input, routed);
  if (routed.misrouted != Misroute::none) return note_misrouting(handle, routed.misrouted);
  resident.output = static_cast<std::int16_t>(routed.port);
  header.lane = routed.lane;
  header.route = routed.route;
  const bool is_refused = routed.trimmed != Refusal::none || routed.dropped != Refusal::none;
  if (is_refused && !note_refusal(handle, routed)) return;
  is_replicator(routed.port) ? await_copies(handle, header)
                             : add_waiting(routed.port, header.length);
  // A packet has its cells from its first bit in, until it has begun to leave and its last bit has
  // been through the pipeline.
  held_.change(resident.arrival.head, cells_of(header));
  if (held_.is_long()) held_.settle(first_unrouted(), transit_.capacity());
}

[[gnu::noinline]] void Switch::note_misrouting(PacketHandle handle, Misroute misroute) {
  const Resident& resident = transit_[handle];
  const Packet& packet = resident.arrival.packet;
  if (reducer_ && packet.header.destination == setup_.groups.nowhere) {
    ++reduced_;
  } else {
    // The replay of a bad copy is counted in its place.
    const Incident::Kind kind = packet.bad ? Incident::Kind::discard : Incident::Kind::drop;
    port(resident.input).count({kind, reason_of(misroute), packet.header.kind == Kind::data});
  }
  transit_.leave(handle);
}

[[gnu::noinline]] bool Switch::note_refusal(PacketHandle handle, const Routed& routed) {
  Resident& resident = transit_.claim(handle);
  Header& header = resident.arrival.packet.header;
  if (routed.trimmed != Refusal::none) {
    if (spec().flow_control != FlowControl::trim || header.kind != Kind::data)
      fail_on(header, "is trimmed, and should not be");
    count_refusal(Incident::Kind::trim, routed.trimmed, resident);
    header = trimmed(header, spec().ack_bytes, spec().lanes);
    resident.arrival_lane = header.lane;
    resident.arrival.tail = resident.arrival.last_beat(beat_bytes());
  }
  if (routed.dropped == Refusal::none) return true;
  if (spec().uses_credit()) fail_on(header, "had credit, and is dropped");
  count_refusal(Incident::Kind::drop, routed.dropped, resident);
  transit_.leave(handle);
  return false;
}

[[gnu::noinline]] void Switch::await_copies(PacketHandle handle, const Header& header) {
  PortSet& left = uncopied_[handle];
  for (const int output : setup_.groups.copies.at(header.destination)) left.add(output);
  left.for_each([&](int output) { add_waiting(output, header.length); });
}

Time Switch::first_unrouted() const {
  Time first = horizon();
  transit_.for_each_resident([&](const Resident& resident) {
    if (resident.output < 0 || resident.is_unpaid()) first = std::min(first, resident.arrival.head);
  });
  return first;
}

void Switch::note_scrapping(PacketHandle handle) {
  const Resident& resident = transit_.claim(handle);
  const Header& header = resident.arrival.packet.header;
  if (!resident.is_unpaid() || resident.output < 0) fail_on(header, "is sound, and is scrapped");
  waiting_[resident.output].bytes -= header.length;
  held_.change(resident.arrival.tail, -cells_of(header));
  count_refusal(Incident::Kind::discard, Refusal::damaged, resident);
  transit_.leave(handle);
}

void Switch::count_refusal(Incident::Kind kind, Refusal refusal, const Resident& resident) {
  const bool is_queue = refusal == Refusal::queue_limit || refusal == Refusal::queue_share;
  const bool is_data = resident.arrival.packet.header.kind == Kind::data;
  port(is_queue ? resident.output : resident.input).count({kind, reason_of(refusal), is_data});
  if (is_data && refusal != Refusal::injected && refusal != Refusal::damaged)
    ++waiting_[resident.output].refused;
}

[[gnu::flatten]] Departure Switch::forward(int output, PacketHandle handle, bool mark,
                                           Time earliest, const Frame& frame) {
  auto& [arrival, input, routed_to, arrival_lane] = transit_.claim(handle);
  Packet& packet = arrival.packet;
  const Header& header = packet.header;
  if (output != routed_to)
    fail_on(header, "leaves by port {}, which is not the one that it was routed to", output);
  if (mark && !header.marked) port(output).count({Incident::Kind::mark, Reason::ecn, true});
  packet.header.marked |= mark;
  if (++packet.metadata.hops > kMostHops) fail_on(header, "goes round in a loop");

  Port& out = port(output);
  const Time start = out.wire().start_for(earliest);
  Rate rate = out.link().rate_at(start);
  // A packet that is being cut through when its link gets faster keeps to the rate it came at.
  if (rate > arrival.rate && start < arrival.tail + latency_ &&
      out.link().changes_within(arrival.head, start)) {
    rate = arrival.rate;
  }
  const Time idle_start = forwardable_at(arrival, waits_for_tail(arrival, rate)) + latency_;
  if (start < idle_start) fail_on(header, "leaves sooner than it could");
  if (header.kind == Kind::data) {
    packet.metadata.serialisation += idle_start - latency_ - arrival.head;
    packet.metadata.pipeline += latency_;
    if (out.stalls() != nullptr)
      packet.metadata.credit += time_stalled(output, header.lane, idle_start, start);
  }

  const Time waited = start - idle_start;
  Waiting& waiting = waiting_[output];
  waiting.bytes -= header.length;
  waiting.total_ps += static_cast<std::uint64_t>(waited.count());
  waiting.longest = std::max(waiting.longest, waited);
  held_.change(std::max(start, arrival.tail + latency_), -cells_of(header));
  if (packet.is_live_data()) {
    ++packet_hops_;
    flit_hops_ += divide_up<std::uint32_t>(header.length, spec().flit_bytes);
  }
  for (const auto& observer : observers_)
    observer({header, input, output, arrival.head, start, waited});

  arrival.rate = rate;
  arrival.frame = frame;
  return out.send(transit_.leave(handle), earliest);
}

[[gnu::noinline]] Time Switch::time_stalled(int output, int lane, Time from, Time to) {
  StallMeter* meter = port(output).stalls();
  if (meter->is_long()) {
    Time oldest = from;
    transit_.for_each_resident([&](const Resident& resident) {
      if (resident.output == output || resident.output < 0 || is_replicator(resident.output))
        oldest = std::min(oldest, resident.arrival.head);
    });
    meter->forget_before(oldest);
  }
  return meter->within(lane, from, to);
}

void Switch::audit() {
  transit_.for_each_resident([&](const Resident& resident) {
    fail(horizon(), to_string(resident.arrival.packet.header) + " came in by port " +
                        std::to_string(resident.input) + " and never left");
  });
  Device::audit();
}

}  // namespace weft
