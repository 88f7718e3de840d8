#include "weft/switch/tlm_crossbar.hpp"

#include <algorithm>

namespace weft {

std::unique_ptr<TlmPipeline> make_tlm_crossbar(TlmSwitch& device) {
  const SwitchSetup& setup = device.setup();
  return std::make_unique<TlmCrossbar>(
      device, setup.groups.replicators > 0
                  ? std::make_unique<SwitchSetup>(setup.behind_replicators())
                  : nullptr);
}

TlmCrossbar::TlmCrossbar(TlmSwitch& device, std::unique_ptr<SwitchSetup> with_replicators)
    : TlmPipeline(device, with_replicators ? *with_replicators : device.setup(),
                  with_replicators || !device.spec().uses_credit() || adapts(device.spec())),
      with_replicators_(std::move(with_replicators)),
      sources_(inner_.spec.ports, Source(inner_)),
      sinks_(inner_.spec.ports),
      copying_(inner_.spec.ports - spec().ports) {
  for (int index = 0; index < inner_.spec.ports; ++index) free_.inputs.add(index);
  const std::vector<Rate>& rates = device.setup().port_rates;
  fastest_port_ = static_cast<int>(std::ranges::max_element(rates) - rates.begin());
}

[[gnu::flatten]] Time TlmCrossbar::advance(Time until) {
  for (;;) {
    const Time next =
        std::min({arrival_timers_.next_time(), output_timers_.next_time(), port_timers_.next_time(),
                  admitted_[0].next(), admitted_[1].next(), retry_at_});
    if (next >= until) return next;
    begin_instant(next);
    step();
  }
}

void TlmCrossbar::step() {
  take_admitted();
  while (arrival_timers_.next_time() == now_) {
    const int input = arrival_timers_.next_timer();
    looks_at_heads_ ? admit_arrival(input) : route_arrival(input);
  }
  for (;;) {
    if (output_timers_.next_time() == now_) {
      refresh_output(output_timers_.next_timer());
    } else if (port_timers_.next_time() == now_) {
      pauses_ ? free_buffer(port_timers_.next_timer()) : pump(port_timers_.next_timer());
    } else {
      break;
    }
  }
  const bool short_packets_wait = short_packets_ > 0;
  if (!due_.empty()) offer_due();
  retry_at_ = kNever;
  if (ready_outputs_ == 0) return;
  // Short packets free their ports in the same cycles, and the allocator then fails to match some.
  if (short_packets_wait && now_ != cycle_ * period_) {
    retry_at_ = (cycle_ + 1) * period_;
  } else {
    allocate();
  }
}

void TlmCrossbar::take_admitted() {
  for (TimeQueue<Admitted>& queue : admitted_) {
    while (queue.next() == now_) {
      const auto [request, is_scrapped] = queue.pop();
      if (!is_scrapped) {
        due_.push_back(request);
        continue;
      }
      change_queue(request, -request.length);
      scrap(request.packet);
    }
  }
}

void TlmCrossbar::offer_due() {
  for (const CrossbarRequest& request : due_) {
    outputs_[request.output].backlog.add(request.lane, request.length);
    if (!is_replicator(request.input))
      sources_[request.input].least_holds[class_of(request)].add(request.hold);
  }
  if (due_.size() == 1 && can_go_alone(due_.front())) {
    scheduler_->grant_alone(due_.front(), cycle_);
    cross(due_.front());
  } else {
    if (due_.size() > 1) std::ranges::sort(due_, {}, &CrossbarRequest::input);
    for (const CrossbarRequest& request : due_) enqueue(request);
  }
  due_.clear();
}

void TlmCrossbar::allocate() {
  std::erase_if(busy_inputs_, [&](int input) {
    free_.inputs.set(input, sources_[input].free_at <= now_);
    return free_.inputs.has(input);
  });
  const Grants& grants = scheduler_->grant(free_, cycle_);
  for (const CrossbarRequest& request : grants.requests) {
    short_packets_ -= is_short(request) ? 1 : 0;
    cross(request);
    set_ready(request.output, false);
    if (--sinks_[request.output].queued > 0)
      output_timers_.set(request.output, outputs_[request.output].free_at);
  }

  // In a FIFO, a grant uncovers a packet that may be for any output.
  const bool uncovered = spec().has_fifos() && !grants.requests.empty();
  if (grants.contended) {
    retry_at_ = now_ + period_;
  } else if (grants.awaits_input || uncovered) {
    for (const int input : busy_inputs_) retry_at_ = std::min(retry_at_, sources_[input].free_at);
  }
}

bool TlmCrossbar::waits_for_tail(const Transmission& arrival, int input, int output) {
  return is_stored_whole(arrival, port_for(output).link()) ||
         sources_[input].bad_copy_until > arrival.head;
}

/// A bad copy goes on only if it is cut through before its tail shows what it is.
bool TlmCrossbar::will_scrap(PacketHandle handle, bool whole) {
  const Resident& copy = resident(handle);
  if (!copy.is_unpaid()) return false;
  if (!whole && due_at(copy.arrival, false) != due_at(copy.arrival, true)) {
    sources_[copy.input].bad_copy_until = kNever;
    return false;
  }
  return true;
}

void TlmCrossbar::scrap(PacketHandle handle) {
  note_routing(handle, {.valid = true, .dropped = Refusal::damaged});
}

CrossbarRequest TlmCrossbar::keep(PacketHandle handle) {
  CrossbarRequest request{};
  describe(handle, request);
  sources_[request.input].pace.set_hold(request);
  change_queue(request, request.length);
  return request;
}

void TlmCrossbar::drop_misrouted(PacketHandle handle, const Routed& routed) {
  const Resident& lost = resident(handle);
  const Header& header = lost.arrival.packet.header;
  if (!admission_ && !lost.is_unpaid()) {
    return_credit(lost.input, header.lane, header.length,
                  std::max(now_, lost.arrival.tail + kSwitchGranted * period_));
  }
  note_routing(handle, routed);
}

void TlmCrossbar::route_arrival(int input) {
  Source& source = sources_[input];
  const PacketHandle handle = first_arrival(input);
  const Transmission& arrival = resident(handle).arrival;
  if (!source.is_routed) source.routed = route(input, arrival);
  if (source.routed.misrouted != Misroute::none) {
    drop_misrouted(handle, source.routed);
    return await_next_arrival(input);
  }
  const bool whole =
      std::exchange(source.is_routed, false) || waits_for_tail(arrival, input, source.routed.port);
  if (whole && due_at(arrival, true) > now_) {
    source.is_routed = true;
    return arrival_timers_.set(input, due_at(arrival, true));
  }
  note_routing(handle, source.routed);
  const CrossbarRequest request = keep(handle);
  will_scrap(handle, whole) ? scrap(handle) : due_.push_back(request);

  await_next_arrival(input);
}

void TlmCrossbar::admit_arrival(int input) {
  const PacketHandle handle = first_arrival(input);
  const Transmission& arrival = resident(handle).arrival;
  Routed routed = route(input, arrival);
  if (routed.misrouted != Misroute::none) {
    drop_misrouted(handle, routed);
    return await_next_arrival(input);
  }
  const bool whole = waits_for_tail(arrival, input, routed.port);
  if (admission_) admit(input, arrival.packet.header, true, routed);
  note_routing(handle, routed);
  if (is_kept(routed)) {
    const bool is_scrapped = will_scrap(handle, whole);
    const Time at = is_scrapped ? arrival.last_beat(beat_bytes_) + kSwitchAdmitted * period_
                                : due_at(arrival, whole);
    queue_admitted(std::max(at, now_ + period_), {keep(handle), is_scrapped});
  }

  await_next_arrival(input);
}

void TlmCrossbar::queue_admitted(Time due, const Admitted& admitted) {
  admitted_[class_of(admitted.request)].push(keep_order(admitted.request.input, due), admitted);
}

bool TlmCrossbar::can_go_alone(const CrossbarRequest& request) {
  return ready_outputs_ == 0 && sinks_[request.output].queued == 0 && !spec().has_fifos() &&
         sources_[request.input].free_at <= now_ && outputs_[request.output].free_at <= now_ &&
         (lanes_for(request.output) & (1U << request.lane)) != 0;
}

void TlmCrossbar::enqueue(const CrossbarRequest& request) {
  scheduler_->enqueue(request);
  short_packets_ += is_short(request) ? 1 : 0;
  if (sinks_[request.output].queued++ == 0) refresh_output(request.output);
}

void TlmCrossbar::cross(const CrossbarRequest& request) {
  const Transmission& arrival = resident(request.packet).arrival;
  const bool mark = leave_queue(request, arrival.packet.header, request.length);
  if (is_replicator(request.input)) return cross_copy(request);

  const TlmPassage passage = hold_ports(request, arrival);
  release_buffer(request, passage.ends_at);
  is_replicator(request.output) ? replicate(request, passage) : stage(request, mark, passage);
}

TlmPassage TlmCrossbar::hold_ports(const CrossbarRequest& request, const Transmission& arrival) {
  Source& source = sources_[request.input];
  const Cycle least = source.least_holds[class_of(request)].take(request.hold, cycle_);
  const Cycle rest = request.rests ? 1 : 0;
  if (spec().has_output_queues())
    return TlmPassage::from_input(request.hold + rest, arrival, now_, period_);
  const TlmPassage passage = TlmPassage::from_input(least, arrival, now_, period_);
  source.free_at = passage.ends_at + rest * period_;
  if (free_.inputs.has(request.input)) busy_inputs_.push_back(request.input);
  free_.inputs.remove(request.input);
  return passage;
}

void TlmCrossbar::stage(const CrossbarRequest& request, bool mark, const TlmPassage& passage) {
  sinks_[request.output].crossed_at = passage.output_free_at;
  outputs_[request.output].starved = false;
  if (link_layers_.empty() || !link_layers_[request.output]) return send(request, mark, passage);
  link_layers_[request.output]->stage({request.packet, request.length, mark, passage.first_bit_at});
  outputs_[request.output].free_at = kNever;
  port_timers_.set(request.output, now_);
}

void TlmCrossbar::release_buffer(const CrossbarRequest& request, Time at) {
  if (admission_) return leave_buffer(request, at);
  if (resident(request.packet).is_unpaid()) {
    sources_[request.input].bad_copy_until = at - (kSwitchAdmitted - 1) * period_;
    return;
  }
  return_credit(request.input, request.arrival_lane, request.length,
                at + (kFreeToRelease + 1) * period_);
}

void TlmCrossbar::return_credit(int input, int lane, int length, Time at) {
  Source& source = sources_[input];
  source.credited_at = std::max(source.credited_at + period_, at);
  Port& in = port(input);
  in.return_credit(
      source.returner.free(static_cast<std::uint8_t>(lane), in.buffer().cells_of(length)),
      source.credited_at);
}

void TlmCrossbar::pump(int index) {
  TlmLinkLayer& link_layer = *link_layers_[index];
  const auto start = [&](const TlmLinkLayer::Staged& packet, const Frame& frame) {
    Header header = resident(packet.handle).arrival.packet.header;
    header.marked |= packet.mark;
    forward(index, packet, frame);
    return header;
  };
  port_timers_.set(index, link_layer.pump(now_, start));
  Output& output = outputs_[index];
  if (output.free_at != kNever) return;
  output.free_at = std::max({sinks_[index].crossed_at, link_layer.room_at(), now_});
  if (sinks_[index].queued > 0) output_timers_.set(index, output.free_at);
}

void TlmCrossbar::refresh_output(int index) {
  Output& output = outputs_[index];
  Time next = sinks_[index].queued > 0 ? output.free_at : kNever;
  if (next <= now_) {
    set_ready(index, true);
    free_.lanes[index] = lanes_for(index);
    output.starved = free_.lanes[index] != all_lanes_ ||
                     port_for(index).peer_buffer().flow_control == FlowControl::pfc;
    next = output.starved ? port_for(index).next_credit() + credit_to_grant_ : kNever;
  }
  output_timers_.set(index, next);
}

void TlmCrossbar::set_ready(int output, bool ready) {
  ready_outputs_ += (ready ? 1 : 0) - (free_.outputs.has(output) ? 1 : 0);
  free_.outputs.set(output, ready);
}

}  // namespace weft
