#include "weft/switch/tlm_switch.hpp"

#include <algorithm>
#include <bit>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"

namespace weft {

TlmSwitch::TlmSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec)
    : Switch(name, spec),
      period_(spec.clock.period()),
      port_bits_(std::bit_width(static_cast<unsigned>(spec.ports - 1))),
      looks_at_heads_(!spec.uses_credit() || spec.balancing != Balancing::ecmp),
      to_grant_(latency() - (spec.depth() - kSwitchGranted) * period_),
      free_(spec.ports) {}

void TlmSwitch::start() {
  Switch::start();
  if (setup().groups.replicators > 0) add_replicators();
  const SwitchSetup& inner = with_replicators_ ? *with_replicators_ : setup();
  inputs_.resize(inner.spec.ports);
  staged_limit_ = setup().staged_limit();
  route_stage_ = std::make_unique<RouteStage>(setup());
  retries_ = !setup().retrying.empty();
  timers_ = Timetable((pauses_ || retries_ ? 4 : 2) << port_bits_);
  if (!spec().uses_credit()) admission_ = std::make_unique<Admission>(setup());
  if (spec().balancing != Balancing::ecmp) {
    lengths_to_route_.emplace(inner.spec, routing_lag(spec()));
    sending_.assign(inner.spec.ports, {{}, routing_lag(spec())});
  }
  outputs_.reserve(inner.spec.ports);
  scheduler_ = make_scheduler(inner);
  crossing_ = spec().shares_memory() ? make_tlm_shared_memory(inner) : make_tlm_crossbar(inner);
  for (int index = 0; index < inner.spec.ports; ++index) {
    Output& output = outputs_.emplace_back(is_replicator(index) ? inner : setup(), index);
    if (setup().retrying.has(index))
      output.link_layer = std::make_unique<TlmLinkLayer>(port(index), setup());
    free_.inputs.add(index);
    has_outages_ |= !port_for(index).link().outages.empty();
  }
}

void TlmSwitch::release_queues() {
  scheduler_.reset();
  crossing_.reset();
  inputs_ = std::vector<Input>();
  outputs_ = std::vector<Output>();
}

Time TlmSwitch::due_at(const Transmission& arrival, bool whole) const {
  return forwardable_at(arrival, whole) + to_grant_;
}

Time TlmSwitch::head_at(const Transmission& arrival) const {
  return arrival.time_of(beat_bytes()) + kSwitchAdmitted * period_;
}

void TlmSwitch::accept(int input, const Transmission& arrival, PacketHandle handle) {
  if (retries_ && outputs_[input].link_layer && !outputs_[input].link_layer->receive(arrival))
    return;
  const Time due = looks_at_heads_ ? head_at(arrival) : due_at(arrival, !spec().cut_through);
  Ring<Arriving>& arriving = inputs_[input].arriving;
  arriving.push({due, handle});
  if (arriving.size() > 1) return;
  set_timer(Timer::arrival, input, due);
  wake_by(due);
}

void TlmSwitch::on_credit(int output, Time arrival) {
  if (!outputs_[output].starved) return;
  const Time usable = arrival + credit_to_grant_;
  if (timers_.time_of(timer_of(Timer::output, output)) <= usable) return;
  set_timer(Timer::output, output, usable);
  wake_by(usable);
}

void TlmSwitch::on_receipt(int output, Time arrival) {
  if (timers_.time_of(timer_of(Timer::wire, output)) <= arrival + period_) return;
  set_timer(Timer::wire, output, arrival + period_);
  wake_by(arrival + period_);
}

Time TlmSwitch::first_unrouted() const {
  if (retries_ || reduces()) return Switch::first_unrouted();
  Time first = now_;
  for (const Input& input : inputs_) {
    if (!input.arriving.empty())
      first = std::min(first, transit()[input.arriving.front().handle].arrival.head);
  }
  return first;
}

Time TlmSwitch::advance(Time until) {
  const Time prepare_at = prepare(until);
  Time now{};
  try {
    while ((now = std::min({timers_.next_time(), admitted_[0].next(), admitted_[1].next(),
                            retry_at_})) < until)
      step(now);
  } catch (const Failure& failure) {
    fail(now, failure.what());
  }
  return std::min(now, prepare_at);
}

void TlmSwitch::step(Time now) {
  now_ = now;
  cycle_ = edges_.steps_in(now);
  take_admitted(now);
  while (timers_.next_time() == now) {
    const int port = timers_.next_timer() & ((1 << port_bits_) - 1);
    switch (static_cast<Timer>(timers_.next_timer() >> port_bits_)) {
      case Timer::arrival:
        looks_at_heads_ ? admit_arrival(port, now) : route_arrival(port, now);
        break;
      case Timer::output:
        refresh_output(port, now);
        break;
      case Timer::gone:
        pauses_ ? free_buffer(port, now) : pump(port, now);
    }
  }
  if (!due_.empty()) offer_due(now);
  retry_at_ = kNever;
  if (ready_outputs_ > 0) allocate(now);
}

void TlmSwitch::take_admitted(Time now) {
  for (TimeQueue<Admitted>& queue : admitted_) {
    while (queue.next() == now) {
      const auto [request, is_scrapped] = queue.pop();
      if (!is_scrapped) {
        due_.push_back(request);
        continue;
      }
      change_queue(request, -queued_bytes(request));
      scrap(request.packet);
    }
  }
}

void TlmSwitch::offer_due(Time now) {
  for (const CrossbarRequest& request : due_) {
    outputs_[request.output].backlog.add(request.lane, queued_bytes(request));
    if (!is_replicator(request.input)) crossing_->note_ready(request);
  }
  if (due_.size() == 1 && can_go_alone(due_.front(), now)) {
    scheduler_->grant_alone(due_.front(), cycle_);
    cross(due_.front(), now);
  } else {
    if (due_.size() > 1) std::ranges::sort(due_, {}, &CrossbarRequest::input);
    for (const CrossbarRequest& request : due_) enqueue(request, now);
  }
  due_.clear();
}

void TlmSwitch::allocate(Time now) {
  std::erase_if(busy_inputs_, [&](int input) {
    free_.inputs.set(input, inputs_[input].free_at <= now);
    return free_.inputs.has(input);
  });
  const Grants& grants = scheduler_->grant(free_, cycle_);
  for (const CrossbarRequest& request : grants.requests) {
    cross(request, now);
    set_ready(request.output, false);
    Output& output = outputs_[request.output];
    if (--output.queued > 0) set_timer(Timer::output, request.output, output.free_at);
  }

  // In a FIFO, a grant uncovers a packet that may be for any output.
  const bool uncovered = spec().has_fifos() && !grants.requests.empty();
  if (grants.contended) {
    retry_at_ = now + period_;
  } else if (grants.awaits_input || uncovered) {
    for (const int input : busy_inputs_) retry_at_ = std::min(retry_at_, inputs_[input].free_at);
  }
}

Routed TlmSwitch::route(int input, const Transmission& arrival, Time now) {
  const auto came_at = [&] { return arrival.time_of(beat_bytes()); };
  while (next_route_change() != kNever && next_route_change() < came_at())
    route_stage_->change(take_route_change());
  const Header& header = arrival.packet.header;
  return route_stage_->route(
      header, input, has_outages_,
      [&](int output) { return port(output).link().is_down(came_at()); },
      [&](int output) { return load_of(output, header.lane, now); });
}

bool TlmSwitch::is_stored_whole(const Transmission& arrival, int input, int output) {
  const LinkSpec& link = port_for(output).link();
  const Rate rate = link.changes.empty() ? link.rate : link.rate_at(forwardable_at(arrival, false));
  return waits_for_tail(arrival, rate) || inputs_[input].bad_copy_until > arrival.head;
}

/// A bad copy goes on only if it is cut through before its tail shows what it is.
bool TlmSwitch::will_scrap(PacketHandle handle, bool whole) {
  const TransitChecker::Resident& resident = transit()[handle];
  if (!resident.is_unpaid()) return false;
  if (!whole && due_at(resident.arrival, false) != due_at(resident.arrival, true)) {
    inputs_[resident.input].bad_copy_until = kNever;
    return false;
  }
  return true;
}

void TlmSwitch::scrap(PacketHandle handle) {
  note_routing(handle, {.valid = true, .dropped = Refusal::damaged});
}

CrossbarRequest TlmSwitch::keep(PacketHandle handle, Time now) {
  const auto& [arrival, input, output, arrival_lane] = transit()[handle];
  const Header& header = arrival.packet.header;
  CrossbarRequest request{handle,
                          static_cast<std::uint16_t>(input),
                          static_cast<std::uint16_t>(output),
                          header.length,
                          header.lane,
                          arrival_lane};
  crossing_->keep(request, now);
  change_queue(request, queued_bytes(request));
  return request;
}

void TlmSwitch::change_queue(const CrossbarRequest& request, int bytes) {
  if (admission_) admission_->change_queue(request.output, request.lane, bytes, cycle_);
  if (lengths_to_route_) lengths_to_route_->change(cycle_, request.output, request.lane, bytes);
}

void TlmSwitch::drop_misrouted(PacketHandle handle, const Routed& routed, Time now) {
  const TransitChecker::Resident& resident = transit()[handle];
  const Header& header = resident.arrival.packet.header;
  if (!admission_ && !resident.is_unpaid()) {
    return_credit(resident.input, header.lane, header.length,
                  std::max(now, resident.arrival.tail + kSwitchGranted * period_));
  }
  note_routing(handle, routed);
}

void TlmSwitch::route_arrival(int index, Time now) {
  Input& input = inputs_[index];
  const PacketHandle handle = input.arriving.front().handle;
  const Transmission& arrival = transit()[handle].arrival;
  if (!input.is_routed) input.routed = route(index, arrival, now);
  if (input.routed.misrouted != Misroute::none) {
    drop_misrouted(handle, input.routed, now);
    return await_next_arrival(index, now);
  }
  const bool whole =
      std::exchange(input.is_routed, false) || is_stored_whole(arrival, index, input.routed.port);
  if (whole && due_at(arrival, true) > now) {
    input.is_routed = true;
    return set_timer(Timer::arrival, index, due_at(arrival, true));
  }
  note_routing(handle, input.routed);
  const CrossbarRequest request = keep(handle, now);
  will_scrap(handle, whole) ? scrap(handle) : due_.push_back(request);

  await_next_arrival(index, now);
}

void TlmSwitch::admit_arrival(int index, Time now) {
  Input& input = inputs_[index];
  const PacketHandle handle = input.arriving.front().handle;
  const Transmission& arrival = transit()[handle].arrival;
  Routed routed = route(index, arrival, now);
  const bool has_bank = crossing_->begin_packet(index, arrival, now);
  if (routed.misrouted != Misroute::none) {
    drop_misrouted(handle, routed, now);
    return await_next_arrival(index, now);
  }
  const int output = routed.port;
  const bool whole = is_stored_whole(arrival, index, output);
  if (admission_) {
    while (!input.leaving.empty() && input.leaving.front().at < now) free_first(index);
    admission_->admit(index, arrival.packet.header, has_bank, routed, cycle_);
    if (pauses_) tell_pauses(index, now + period_);
  }
  note_routing(handle, routed);
  if (is_kept(routed)) {
    const bool is_scrapped = will_scrap(handle, whole);
    const Time at = is_scrapped ? arrival.last_beat(beat_bytes()) + kSwitchAdmitted * period_
                                : due_at(arrival, whole);
    queue_admitted(std::max(at, now + period_), {keep(handle, now), is_scrapped});
  }

  await_next_arrival(index, now);
}

void TlmSwitch::queue_admitted(Time due, const Admitted& admitted) {
  Time& latest = inputs_[admitted.request.input].due_at;
  latest = std::max(due, latest + Time{1});
  admitted_[admitted.request.lane >= spec().lanes.data ? 1 : 0].push(latest, admitted);
}

void TlmSwitch::await_next_arrival(int input, Time now) {
  Ring<Arriving>& arriving = inputs_[input].arriving;
  arriving.pop();
  set_timer(Timer::arrival, input,
            arriving.empty() ? kNever : std::max(arriving.front().at, now + Time{1}));
  if (!arriving.empty()) prefetch(transit()[arriving.front().handle]);
}

void TlmSwitch::free_first(int input) {
  Ring<Leaving>& leaving = inputs_[input].leaving;
  const auto [at, length, lane] = leaving.front();
  leaving.pop();
  admission_->release(input, lane, length, edges_.steps_in(at));
}

void TlmSwitch::free_buffer(int input, Time now) {
  const Ring<Leaving>& leaving = inputs_[input].leaving;
  const int lane = leaving.front().lane;
  free_first(input);
  set_timer(Timer::gone, input, leaving.empty() ? kNever : leaving.front().at);
  admission_->resume(input, lane, cycle_ + kReleaseToResume);
  tell_pauses(input, now + (kReleaseToResume + 1) * period_);
}

void TlmSwitch::tell_pauses(int index, Time at) {
  Input& input = inputs_[index];
  const LaneSet paused = admission_->paused(index);
  if (std::exchange(input.paused, paused) == paused) return;
  input.credited_at = std::max(input.credited_at, at);
  port(index).return_credit({.valid = true, .total = paused}, input.credited_at);
}

std::uint32_t TlmSwitch::load_of(int output, int lane, Time now) {
  const Output& out = outputs_[output];
  const Time then = std::max(now - (routing_lag(spec()) - kQueuedToRouting) * period_, Time{});
  const Sending& sending = sending_[output].at(cycle_);
  const auto unsent = static_cast<int>(
      port(output).link().rate_at(then).bytes_in(std::max(sending.until - then - period_, Time{})));
  // The wire takes a beat from the staging buffer before it sends the beat's first byte.
  const int last_beat = sending.length % beat_bytes();
  const int staged = unsent < last_beat ? 0 : unsent - (unsent - last_beat) % beat_bytes();
  return lengths_to_route_->at(cycle_, output, lane) + staged +
         (out.link_layer ? out.link_layer->staged_bytes() : 0);
}

void TlmSwitch::note_sending(int output, int length) {
  if (lengths_to_route_) sending_[output].set(cycle_, {port(output).wire().free_at(), length});
}

bool TlmSwitch::can_go_alone(const CrossbarRequest& request, Time now) {
  const Input& input = inputs_[request.input];
  const Output& output = outputs_[request.output];
  return ready_outputs_ == 0 && output.queued == 0 && !spec().has_fifos() && input.free_at <= now &&
         output.free_at <= now && (open_lanes(request.output, now) & (1U << request.lane)) != 0;
}

void TlmSwitch::enqueue(const CrossbarRequest& request, Time now) {
  scheduler_->enqueue(request);
  if (outputs_[request.output].queued++ == 0) refresh_output(request.output, now);
}

void TlmSwitch::cross(const CrossbarRequest& request, Time now) {
  Input& input = inputs_[request.input];
  Output& output = outputs_[request.output];
  const Transmission& arrival = transit()[request.packet].arrival;
  const Header& header = arrival.packet.header;

  const int bytes = queued_bytes(request);
  const bool mark = output.backlog.leave(header, bytes, spec().queues[header.lane].marking);
  output.credits.charge(header.lane, header.length);
  change_queue(request, -bytes);
  if (is_replicator(request.input)) return cross_copy(request, now);

  const TlmCrossing::Passage passage = crossing_->cross(request, arrival, now);
  if (passage.input_free_at > now) {
    input.free_at = passage.input_free_at;
    if (free_.inputs.has(request.input)) busy_inputs_.push_back(request.input);
    free_.inputs.remove(request.input);
  }
  release_buffer(request, passage.ends_at);
  is_replicator(request.output) ? replicate(request, passage, now)
                                : send(request, mark, passage, now);
}

void TlmSwitch::send(const CrossbarRequest& request, bool mark, const TlmCrossing::Passage& passage,
                     Time now) {
  Output& output = outputs_[request.output];
  output.crossed_at = passage.output_free_at;
  output.starved = false;
  if (output.link_layer) {
    output.link_layer->stage({request.packet, request.length, mark, passage.first_bit_at});
    output.free_at = kNever;
    return set_timer(Timer::wire, request.output, now);
  }

  const Rate rate = forward(request.output, request.packet, mark, passage.first_bit_at).rate;
  note_sending(request.output, request.length);
  output.free_at = std::max(passage.output_free_at, port(request.output).wire().free_at() -
                                                        staged_time(request.length, rate));
}

/// For how long an output has yet to send when it can take another packet, if those that it has
/// staged are all of this length.
Time TlmSwitch::staged_time(int length, Rate rate) const {
  // The wire takes a beat from the staging buffer before it sends the beat's first byte.
  const std::int64_t counted = staged_limit_ + beat_bytes();
  if (!spec().shares_memory()) return rate.time_of(counted);
  const std::int64_t each = spec().stored_bytes(length);
  const std::int64_t packets = counted / each;
  const Time on_the_wire =
      rate.time_of(packets * length + std::max<std::int64_t>(counted % each - (each - length), 0));
  // Short packets leave their banks more slowly than a fast link takes them.
  return std::max(on_the_wire, packets * (each / beat_bytes() + kBankTurnCycles) * period_);
}

void TlmSwitch::release_buffer(const CrossbarRequest& request, Time at) {
  Input& input = inputs_[request.input];
  const Time released = at + kFreeToRelease * period_;
  if (admission_) {
    input.gone_at = std::max(released, input.gone_at + Time{1});
    if (pauses_ && input.leaving.empty()) set_timer(Timer::gone, request.input, input.gone_at);
    return input.leaving.push({input.gone_at, request.length, request.arrival_lane});
  }
  if (transit()[request.packet].is_unpaid()) {
    input.bad_copy_until = at - (kSwitchAdmitted - 1) * period_;
    return;
  }
  return_credit(request.input, request.arrival_lane, request.length, released + period_);
}

void TlmSwitch::return_credit(int index, int lane, int length, Time at) {
  Input& input = inputs_[index];
  input.credited_at = std::max(input.credited_at + period_, at);
  Port& in = port(index);
  in.return_credit(
      input.returner.free(static_cast<std::uint8_t>(lane), in.buffer().cells_of(length)),
      input.credited_at);
}

void TlmSwitch::pump(int index, Time now) {
  Output& output = outputs_[index];
  const auto start = [&](const TlmLinkLayer::Staged& packet, const Frame& frame) {
    Header header = transit()[packet.handle].arrival.packet.header;
    header.marked |= packet.mark;
    forward(index, packet.handle, packet.mark, packet.earliest, frame);
    note_sending(index, packet.length);
    return header;
  };
  set_timer(Timer::wire, index, output.link_layer->pump(now, start));
  if (output.free_at != kNever) return;
  output.free_at = std::max({output.crossed_at, output.link_layer->room_at(), now});
  if (output.queued > 0) set_timer(Timer::output, index, output.free_at);
}

void TlmSwitch::refresh_output(int index, Time now) {
  Output& output = outputs_[index];
  Time next = output.queued > 0 ? output.free_at : kNever;
  if (next <= now) {
    set_ready(index, true);
    free_.lanes[index] = open_lanes(index, now);
    output.starved = free_.lanes[index] != all_lanes_ ||
                     port_for(index).peer_buffer().flow_control == FlowControl::pfc;
    next = output.starved ? port_for(index).next_credit() + credit_to_grant_ : kNever;
  }
  set_timer(Timer::output, index, next);
}

void TlmSwitch::set_ready(int output, bool ready) {
  ready_outputs_ += (ready ? 1 : 0) - (free_.outputs.has(output) ? 1 : 0);
  free_.outputs.set(output, ready);
}

LaneSet TlmSwitch::open_lanes(int output, Time now) {
  if (is_replicator(output)) return all_lanes_;
  return port(output).open_lanes(outputs_[output].credits, now - credit_to_grant_);
}

}  // namespace weft
