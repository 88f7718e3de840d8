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
      to_grant_(latency() - kGrantToWire * period_),
      timers_((looks_at_heads_ ? 4 : 2) << port_bits_),
      free_(spec.ports),
      inputs_(spec.ports) {}

void TlmSwitch::start() {
  Switch::start();
  cycles_per_byte_ = setup().cycles_per_byte();
  staged_limit_ = setup().staged_limit();
  route_stage_ = std::make_unique<RouteStage>(setup());
  if (!setup().retrying.empty()) timers_ = Timetable(4 << port_bits_);
  if (!spec().uses_credit()) admission_ = std::make_unique<Admission>(setup());
  scheduler_ = make_scheduler(setup());
  for (int index = 0; index < port_count(); ++index) {
    Output& output = outputs_.emplace_back(setup(), index);
    if (setup().retrying.has(index))
      output.link_layer = std::make_unique<TlmLinkLayer>(port(index), setup());
    free_.inputs.add(index);
    has_outages_ |= !port(index).link().outages.empty();
  }
}

Time TlmSwitch::due_at(const Transmission& arrival, bool whole) const {
  return forwardable_at(arrival, whole) + to_grant_;
}

Time TlmSwitch::head_at(const Transmission& arrival) const {
  return arrival.time_of(beat_bytes()) + kSwitchRouted * period_;
}

void TlmSwitch::accept(int input, const Transmission& arrival, PacketHandle handle) {
  if (port(input).link().retries && !outputs_[input].link_layer->receive(arrival)) return;
  const Time due = looks_at_heads_ ? head_at(arrival) : due_at(arrival, !spec().cut_through);
  Ring<Arriving>& arriving = inputs_[input].arriving;
  arriving.push({due, handle});
  if (arriving.size() > 1) return;
  set_timer(looks_at_heads_ ? Timer::head : Timer::due, input, due);
  wake_by(due);
}

void TlmSwitch::on_credit(int output, Time arrival) {
  if (!outputs_[output].starved) return;
  set_timer(Timer::output, output, arrival + period_);
  wake_by(arrival + period_);
}

void TlmSwitch::on_receipt(int output, Time arrival) {
  if (timers_.time_of(timer_of(Timer::wire, output)) <= arrival + period_) return;
  set_timer(Timer::wire, output, arrival + period_);
  wake_by(arrival + period_);
}

Time TlmSwitch::advance(Time until) {
  Time now{};
  try {
    while ((now = std::min(timers_.next_time(), retry_at_)) < until) step(now);
  } catch (const Failure& failure) {
    fail(now, failure.what());
  }
  return now;
}

void TlmSwitch::step(Time now) {
  while (timers_.next_time() == now) {
    const int timer = timers_.next_timer();
    ring(static_cast<Timer>(timer >> port_bits_), timer & ((1 << port_bits_) - 1), now);
  }
  // Counted only now: packets routed in one cycle do not see each other.
  for (const CrossbarRequest& request : routed_)
    outputs_[request.output].backlog.add(request.lane, request.length);
  routed_.clear();
  if (admission_) admission_->end_cycle();
  for (const CrossbarRequest& request : due_)
    outputs_[request.output].backlog.make_ready(request.lane, request.length);
  for (const CrossbarRequest& request : due_) {
    if (due_.size() == 1 && can_go_alone(request, now)) {
      scheduler_->grant_alone(request);
      cross(request, now);
    } else {
      enqueue(request, now);
    }
  }
  due_.clear();
  retry_at_ = kNever;
  if (ready_outputs_ > 0) allocate(now);
}

void TlmSwitch::ring(Timer timer, int port, Time now) {
  switch (timer) {
    case Timer::due:
      return looks_at_heads_ ? release_admitted(port, now) : route_arrival(port, now);
    case Timer::output:
      return refresh_output(port, now);
    case Timer::head:
      return admit_arrival(port, now);
    case Timer::gone:
      return admission_ ? free_buffer(port, now) : pump(port, now);
  }
}

void TlmSwitch::allocate(Time now) {
  std::erase_if(busy_inputs_, [&](int input) {
    free_.inputs.set(input, inputs_[input].free_at <= now);
    return free_.inputs.has(input);
  });
  const Grants& grants = scheduler_->grant(free_);
  for (const CrossbarRequest& request : grants.requests) {
    cross(request, now);
    set_ready(request.output, false);
    Output& output = outputs_[request.output];
    if (--output.queued > 0) set_timer(Timer::output, request.output, output.free_at);
  }

  // In a FIFO, a grant uncovers a packet that may be for any output.
  const bool uncovered = spec().queueing == Queueing::fifo && !grants.requests.empty();
  if (grants.contended) {
    retry_at_ = now + period_;
  } else if (grants.awaits_input || uncovered) {
    for (const int input : busy_inputs_) retry_at_ = std::min(retry_at_, inputs_[input].free_at);
  }
}

Routed TlmSwitch::route(int input, const Header& header, Time now) {
  while (next_route_change() <= now) route_stage_->change(take_route_change());
  return route_stage_->route(
      header, input, has_outages_, [&](int output) { return port(output).link().is_down(now); },
      [&](int output) { return load_of(output, header.lane, now); });
}

bool TlmSwitch::is_stored_whole(const Transmission& arrival, int input, int output) const {
  return waits_for_tail(arrival, port(output).link().rate_at(forwardable_at(arrival, false))) ||
         inputs_[input].bad_copy_until > arrival.head;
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

CrossbarRequest TlmSwitch::request_of(PacketHandle handle) const {
  const auto& [arrival, input, output, arrival_lane] = transit()[handle];
  const Header& header = arrival.packet.header;
  return {handle,
          static_cast<std::uint16_t>(input),
          static_cast<std::uint16_t>(output),
          header.length,
          header.lane,
          arrival_lane};
}

void TlmSwitch::route_arrival(int index, Time now) {
  Input& input = inputs_[index];
  const PacketHandle handle = input.arriving.front().handle;
  const Transmission& arrival = transit()[handle].arrival;
  if (!input.is_routed) input.routed = route(index, arrival.packet.header, now);
  port(input.routed.port).warm_up();
  prefetch(outputs_[input.routed.port]);
  const bool whole =
      std::exchange(input.is_routed, false) || is_stored_whole(arrival, index, input.routed.port);
  if (whole && due_at(arrival, true) > now) {
    input.is_routed = true;
    return set_timer(Timer::due, index, due_at(arrival, true));
  }
  note_routing(handle, input.routed);
  if (will_scrap(handle, whole)) {
    scrap(handle);
  } else {
    due_.push_back(routed_.emplace_back(request_of(handle)));
  }

  await_next_arrival(Timer::due, index, now);
}

void TlmSwitch::admit_arrival(int index, Time now) {
  Input& input = inputs_[index];
  const PacketHandle handle = input.arriving.front().handle;
  const Transmission& arrival = transit()[handle].arrival;
  const Header& header = arrival.packet.header;
  Routed routed = route(index, header, now);
  const int output = routed.port;
  port(output).warm_up();
  prefetch(outputs_[output]);
  const bool whole = is_stored_whole(arrival, index, output);
  if (admission_)
    admission_->admit(index, header, outputs_[output].backlog.waiting(routed.lane), routed);
  note_routing(handle, routed);
  if (admission_) tell_pauses(index, now);
  if (routed.dropped == Refusal::none) {
    const bool is_scrapped = will_scrap(handle, whole);
    const Time at = is_scrapped ? arrival.last_beat(beat_bytes()) + kSwitchRouted * period_
                                : due_at(arrival, whole);
    queue_timed(
        Timer::due, input.admitted,
        {std::max(at, now + period_), routed_.emplace_back(request_of(handle)), is_scrapped});
  }

  await_next_arrival(Timer::head, index, now);
}

void TlmSwitch::release_admitted(int input, Time now) {
  const auto [at, request, is_scrapped] = take_timed(Timer::due, inputs_[input].admitted, now);
  if (!is_scrapped) return due_.push_back(request);
  outputs_[request.output].backlog.withdraw(request.lane, request.length);
  scrap(request.packet);
}

void TlmSwitch::await_next_arrival(Timer timer, int input, Time now) {
  Ring<Arriving>& arriving = inputs_[input].arriving;
  arriving.pop();
  if (arriving.empty()) return set_timer(timer, input, kNever);
  set_timer(timer, input, std::max(arriving.front().at, now + Time{1}));
  prefetch(transit()[arriving.front().handle]);
}

void TlmSwitch::free_buffer(int input, Time now) {
  const CrossbarRequest gone = take_timed(Timer::gone, inputs_[input].leaving, now).request;
  admission_->release(input, gone.arrival_lane, gone.length);
  tell_pauses(input, now);
}

void TlmSwitch::tell_pauses(int input, Time now) {
  const LaneSet paused = admission_->paused(input);
  if (std::exchange(inputs_[input].paused, paused) == paused) return;
  port(input).return_credit({.valid = true, .total = paused}, now + period_);
}

void TlmSwitch::queue_timed(Timer timer, Ring<Timed>& queue, const Timed& timed) {
  if (queue.empty()) set_timer(timer, timed.request.input, timed.at);
  queue.push(timed);
}

TlmSwitch::Timed TlmSwitch::take_timed(Timer timer, Ring<Timed>& queue, Time now) {
  const Timed first = queue.front();
  queue.pop();
  set_timer(timer, first.request.input,
            queue.empty() ? kNever : std::max(queue.front().at, now + Time{1}));
  return first;
}

std::uint32_t TlmSwitch::load_of(int output, int lane, Time now) const {
  const Wire& wire = port(output).wire();
  const Output& out = outputs_[output];
  const auto unsent = static_cast<int>(
      wire.spec().rate_at(now).bytes_in(std::max(wire.free_at() - now - period_, Time{})));
  // The wire takes a beat from the staging buffer before it sends the beat's first byte.
  const int last_beat = out.last_length % beat_bytes();
  const int staged = unsent < last_beat ? 0 : unsent - (unsent - last_beat) % beat_bytes();
  return out.backlog.waiting(lane) + staged + (out.link_layer ? out.link_layer->staged_bytes() : 0);
}

bool TlmSwitch::can_go_alone(const CrossbarRequest& request, Time now) {
  const Input& input = inputs_[request.input];
  const Output& output = outputs_[request.output];
  return ready_outputs_ == 0 && output.queued == 0 && spec().queueing != Queueing::fifo &&
         input.free_at <= now && output.free_at <= now &&
         (open_lanes(request.output, now) & (1U << request.lane)) != 0;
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

  const bool mark = output.backlog.leave(header, spec().queues[header.lane].marking);
  output.credits.charge(header.lane, header.length);

  const Cycle hold = std::max<Cycle>(input.pace.hold(header.length, cycles_per_byte_),
                                     divide_up<std::uint32_t>(header.length, beat_bytes()));
  const Time end = std::max(now + hold * period_, arrival.tail + kSwitchGranted * period_);
  if (spec().queueing != Queueing::output) {
    input.free_at = end;
    if (free_.inputs.has(request.input)) busy_inputs_.push_back(request.input);
    free_.inputs.remove(request.input);
  }
  release_buffer(request, end);
  output.crossed_at = end;
  output.last_length = request.length;
  output.starved = false;
  if (output.link_layer) {
    output.link_layer->stage({request.packet, request.length, mark, now + kGrantToWire * period_});
    output.free_at = kNever;
    return set_timer(Timer::wire, request.output, now);
  }

  const Rate rate =
      forward(request.output, request.packet, mark, now + kGrantToWire * period_).rate;
  // The wire takes a beat from the staging buffer before it sends the beat's first byte.
  const Time drained =
      port(request.output).wire().free_at() - rate.time_of(staged_limit_ + beat_bytes());
  output.free_at = std::max(end, drained);
}

void TlmSwitch::release_buffer(const CrossbarRequest& request, Time at) {
  Input& input = inputs_[request.input];
  if (admission_) return queue_timed(Timer::gone, input.leaving, {at, request});
  if (transit()[request.packet].is_unpaid()) {
    input.bad_copy_until = at;
    return;
  }
  input.credited_at = std::max(input.credited_at, at) + period_;
  Port& in = port(request.input);
  in.return_credit(input.returner.free(request.arrival_lane, in.buffer().cells_of(request.length)),
                   input.credited_at);
}

void TlmSwitch::pump(int index, Time now) {
  Output& output = outputs_[index];
  const auto start = [&](const TlmLinkLayer::Staged& packet, const Frame& frame) {
    Header header = transit()[packet.handle].arrival.packet.header;
    header.marked |= packet.mark;
    forward(index, packet.handle, packet.mark, packet.earliest, frame);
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
    output.starved = free_.lanes[index] != spec().lanes.all() ||
                     port(index).peer_buffer().flow_control == FlowControl::pfc;
    next = output.starved ? port(index).next_credit() + period_ : kNever;
  }
  set_timer(Timer::output, index, next);
}

void TlmSwitch::set_ready(int output, bool ready) {
  ready_outputs_ += (ready ? 1 : 0) - (free_.outputs.has(output) ? 1 : 0);
  free_.outputs.set(output, ready);
}

LaneSet TlmSwitch::open_lanes(int output, Time now) {
  return port(output).open_lanes(outputs_[output].credits, now - period_);
}

}  // namespace weft
