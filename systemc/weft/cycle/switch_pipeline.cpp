#include "weft/cycle/switch_pipeline.hpp"

#include "weft/protocol/counters.hpp"

namespace weft {
namespace {

constexpr Cycle kAdmittedToRefund = 4;
/// After so long, no more of a match's effects are on their way to the scheduler.
constexpr Cycle kMatchToSettled = kGrantToCharge + kChargeToOpen;

}  // namespace

SwitchPipeline::Output::Output(const SwitchSetup& setup, int port)
    : staged(port, setup.spec.beat_bytes(), setup.staged_limit()),
      old_staged(0, 1 + setup.spec.queue_state_cycles()),
      backlog(setup.mark_seed(port), setup.rate_of(port)),
      credits(setup.peers[port]) {}

void SwitchPipeline::reset(const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  setup_ = &setup;
  buffer_ = spec.buffer();
  skips_bodies_ = false;
  queued_ = 0;
  settled_at_ = 0;
  header_beats_ = spec.header_beats();
  added_cycles_ = spec.added_cycles();
  route_stage_ = std::make_unique<RouteStage>(setup);
  admission_ = spec.uses_credit() ? nullptr : std::make_unique<Admission>(setup);
  lengths_to_route_ = std::nullopt;
  if (routes_by_queues(spec))
    lengths_to_route_.emplace(spec, kQueuedToRouting + spec.queue_state_cycles());
  has_old_state_ = lengths_to_route_ && spec.queue_state_cycles() > 0;
  scheduler_ = make_scheduler(setup);
  packets_ = {};
  lines_ = {};
  inputs_.assign(spec.ports, {});
  outputs_.clear();
  free_ = Availability(spec.ports);
  next_beats_ = Timetable(spec.ports);
  revisited_ = decided_ = {};
  pins_ = {};
  pins_.ports.resize(spec.ports);
  for (int port = 0; port < spec.ports; ++port) {
    free_.lanes[port] = outputs_.emplace_back(setup, port).credits.open_lanes();
    free_.inputs.add(port);
    free_.outputs.add(port);
  }
  soon_ = free_;
}

PortCounters SwitchPipeline::counters(int port) const {
  return counted_from(setup_->counters_from, outputs_[port].counters);
}

std::optional<BodySkipping> SwitchPipeline::skip_bodies(const MiddleBeats& bench) {
  // What was staged long ago is known only if each beat is seen to leave.
  if (has_old_state_) return std::nullopt;
  const SwitchSpec& spec = setup_->spec;
  skips_bodies_ = true;
  for (Output& output : outputs_) output.staged.skip_bodies(bench);
  const int trimmed_beats =
      spec.flow_control == FlowControl::trim ? divide_up(spec.ack_bytes, spec.beat_bytes()) : 1;
  return BodySkipping{std::max(header_beats_, trimmed_beats), through_};
}

[[gnu::flatten]] void SwitchPipeline::tick(Cycle now, const CoreInputs& inputs) {
  const auto for_each_port = [&](auto visit) {
    if (skips_bodies_) return inputs.eventful.for_each(visit);
    for (int port = 0; port < spec().ports; ++port) visit(port);
  };
  pins_.wake = kNoCycle;
  pins_.eventful = revisited_;
  for (; next_beats_.next_time() <= Time{now}; next_beats_.set(next_beats_.next_timer(), kNever))
    pins_.eventful.add(next_beats_.next_timer());
  decided_.for_each([&](int port) { pins_.ports[port].routed = {}; });
  decided_.clear();

  for_each_port([&](int port) {
    if (inputs.ports[port].rx.valid()) take_arrival(port, inputs, now);
  });
  if (inputs.route_change != nullptr) route_stage_->change(*inputs.route_change);
  account(now, inputs);
  count_credit(now);
  find_free_ports(now);
  const Grants* grants = queued_ > 0 ? &scheduler_->match(free_, now) : nullptr;
  if (grants != nullptr) {
    for (const CrossbarRequest& request : grants->requests) {
      mark(request);
      note_match(request, now);
    }
  }
  move_packets(now);
  for_each_port([&](int port) {
    const PortInputs& pins = inputs.ports[port];
    if (pins.tx_ready && pins_.ports[port].tx.valid()) send_beat(port, now);
    if (pins.credit.valid) lines_.credits.push(now + kCreditToOpen, {port, pins.credit});
  });
  schedule(now, grants);

  pins_.eventful.for_each([&](int port) { drive_pins(port, now); });
  wake_at(std::min({lines_.arriving.next(), lines_.ready.next(), lines_.releases.next(),
                    lines_.resumes.next(), lines_.refunds.next()}));
  if (next_beats_.next_time() != kNever) wake_at(next_beats_.next_time().count());
  if (queued_ > 0) wake_at(now < settled_at_ ? now + 1 : lines_.credits.next());
  find_wake(now);
}

/// A packet is routed by the tables, links and loads of the cycle in which it comes.
void SwitchPipeline::take_arrival(int port, const CoreInputs& inputs, Cycle now) {
  const Beat& beat = inputs.ports[port].rx;
  std::uint32_t packet = 0;
  if (beat.index == 0) {
    const Header& header = *beat.header;
    count_rx(outputs_[port].counters, header);
    const auto is_down = [&](int candidate) { return inputs.ports[candidate].link_down; };
    const auto load = [&](int candidate, int lane) {
      Output& output = outputs_[candidate];
      return (lane == kAllLanes ? lengths_to_route_->total(now, candidate)
                                : lengths_to_route_->at(now, candidate, lane)) +
             (has_old_state_ ? output.old_staged.at(now) : output.staged.at(now));
    };
    packet = packets_.take();
    packets_[packet] = {.header = header,
                        .routed = route_stage_->route(header, port, now, true, is_down, load),
                        .handle = beat.handle,
                        .speed = inputs.ports[port].rx_speed,
                        .written_at = now};
  }
  lines_.arriving.push(now + kSwitchAdmitted, {packet, static_cast<std::uint16_t>(port), beat.index,
                                               beat.last, beat.tail});
}

/// What comes into the inputs' buffers, and what has left them.
void SwitchPipeline::account(Cycle now, const CoreInputs& inputs) {
  lines_.resumes.drain(now, [&](const CrossbarRequest& gone) {
    admission_->resume(gone.input, gone.arrival_lane, now);
    pins_.eventful.add(gone.input);
  });
  lines_.arriving.drain(now, [&](const ArrivingBeat& beat) {
    if (beat.index == 0) admit(beat, inputs, now);
    write(beat, now);
    if (beat.last) end_packet(beat.port, now);
  });
  lines_.releases.drain(now, [&](const CrossbarRequest& gone) { release(gone, now); });
  lines_.refunds.drain(now, [&](const CrossbarRequest& lost) {
    inputs_[lost.input].credit.refund(lost.arrival_lane, buffer_.cells_of(lost.length));
    pins_.eventful.add(lost.input);
  });
}

void SwitchPipeline::admit(const ArrivingBeat& beat, const CoreInputs& inputs, Cycle now) {
  const SwitchSpec& spec = setup_->spec;
  Input& input = inputs_[beat.port];
  StoredPacket& packet = packets_[beat.packet];
  Header& header = packet.header;
  Routed& routed = packet.routed;
  input.is_misrouted = routed.misrouted != Misroute::none;
  const bool has_bank = begin_packet(beat.port, now);
  if (admission_ && !input.is_misrouted)
    admission_->admit(beat.port, header, has_bank, routed, now);
  show_routed(beat.port, routed);
  input.request = {beat.packet, beat.port, routed.port, header.length, routed.lane, header.lane};
  if (!is_kept(routed)) {
    input.beats_to_keep = 0;
    return packets_.give_back(beat.packet);
  }

  header.lane = routed.lane;
  header.route = routed.route;
  input.beats_to_keep = kMaxPacketBytes;
  if (routed.trimmed != Refusal::none) {
    header = trimmed(header, spec.ack_bytes, buffer_.lanes);
    input.request.length = header.length;
    input.request.lane = input.request.arrival_lane = header.lane;
    input.beats_to_keep = divide_up<int>(header.length, spec.beat_bytes());
  }
  // Cut through to a faster link, the packet would run dry.
  input.whole = keep(input.request, now) || !spec.cut_through ||
                packet.speed < inputs.ports[routed.port].tx_speed;
  input.announced = false;
  change_queue(input.request, 1, now);
}

void SwitchPipeline::write(const ArrivingBeat& beat, Cycle now) {
  Input& input = inputs_[beat.port];
  if (input.is_misrouted && beat.last && beat.tail != Tail::damaged && !admission_)
    lines_.refunds.push(now + kAdmittedToRefund, input.request);
  if (input.beats_to_keep == 0) return;
  StoredPacket& packet = packets_[input.request.packet];
  packet.write(beat.index, now);
  packet.tail = beat.tail;
  if (packet.tail == Tail::damaged && !input.announced) {
    // Nothing yet waits for it, so it is taken back, and its replay has its credit.
    change_queue(input.request, -1, now);
    show_routed(beat.port, {.valid = true, .dropped = Refusal::damaged});
    return packets_.give_back(input.request.packet);
  }
  if (packet.first_out_at != kNoCycle) pins_.eventful.add(input.request.output);

  const bool last = beat.last || packet.written == input.beats_to_keep;
  if (last) {
    packet.beats = packet.written;
    input.beats_to_keep = 0;
    note_tail(input.request, now);
  }
  const bool can_go = last || (!input.whole && packet.written == header_beats_);
  if (input.announced || !can_go) return;
  input.announced = true;
  lines_.ready.push(now + kAdmittedToMatch - 1 + added_cycles_, input.request);
}

void SwitchPipeline::release(const CrossbarRequest& request, Cycle now) {
  if (!admission_) {
    inputs_[request.input].credit.free(request.arrival_lane, buffer_.cells_of(request.length));
    return pins_.eventful.add(request.input);
  }
  admission_->release(request.input, request.arrival_lane, request.length, now);
  if (buffer_.flow_control == FlowControl::pfc && request.arrival_lane < buffer_.lanes.data)
    lines_.resumes.push(now + kReleaseToResume, request);
}

void SwitchPipeline::show_routed(int port, const Routed& routed) {
  pins_.ports[port].routed = routed;
  decided_.add(port);
  pins_.eventful.add(port);
}

void SwitchPipeline::change_queue(const CrossbarRequest& request, int sign, Cycle now) {
  const int bytes = sign * static_cast<int>(spec().queued_bytes(request.length));
  if (admission_) admission_->change_queue(request.output, request.lane, bytes, now);
  if (lengths_to_route_) lengths_to_route_->change(now, request.output, request.lane, bytes);
  route_stage_->note_queued(now, request.output, bytes);
}

void SwitchPipeline::count_credit(Cycle now) {
  lines_.charges.drain(now, [&](const CrossbarRequest& sent) {
    outputs_[sent.output].credits.settle(sent.lane, sent.length);
    update_lanes(sent.output);
  });
  lines_.credits.drain(now, [&](const PortCredit& come) {
    outputs_[come.port].credits.update(come.credit);
    update_lanes(come.port);
  });
}

void SwitchPipeline::mark(const CrossbarRequest& request) {
  Header& header = packet_of(request).header;
  header.marked |= outputs_[request.output].backlog.leave(
      header, spec().queued_bytes(header.length), spec().queues[header.lane].marking);
}

void SwitchPipeline::schedule(Cycle now, const Grants* grants) {
  lines_.ready.drain(now, [&](const CrossbarRequest& request) {
    outputs_[request.output].backlog.add(request.lane, spec().queued_bytes(request.length));
    note_ready(request);
    scheduler_->enqueue(request);
    ++queued_;
  });
  if (queued_ > 0 && scheduler_->offer(soon_, now)) wake_at(now + 1);
  if (grants == nullptr || grants->requests.empty()) return;
  scheduler_->dequeue(soon_, now);
  for (const CrossbarRequest& request : grants->requests) {
    --queued_;
    if (request.hold <= kMatchToSettled) settled_at_ = now + kMatchToSettled;
    outputs_[request.output].credits.promise(request.lane);
    update_lanes(request.output);
    change_queue(request, -1, now);
    lines_.charges.push(now + kMatchToSettled, request);
    connect(request, now);
  }
}

void SwitchPipeline::promise_staging(const CrossbarRequest& request, Cycle now) {
  Output& output = outputs_[request.output];
  output.staged.add(static_cast<int>(spec().queued_bytes(request.length)));
  note_staged(output, now);
  foresee_room(request.output, now);
}

void SwitchPipeline::stage(const CrossbarRequest& request) {
  outputs_[request.output].staging.push(request.packet);
  pins_.eventful.add(request.output);
}

void SwitchPipeline::send_beat(int port, Cycle now) {
  Output& output = outputs_[port];
  StoredPacket& packet = packets_[output.staging.front()];
  const Beat& beat = pins_.ports[port].tx;
  const bool was_full = output.staged.room_from() != 0;
  if (packet.sent == 0) {
    count_tx(output.counters, packet.header);
    route_stage_->note_sent(now, port, packet.header.length);
  }
  packet.sent = static_cast<std::uint16_t>(
      output.staged.take(beat, static_cast<int>(spec().queued_bytes(packet.header.length))));
  note_staged(output, now);
  if (beat.last) {
    packets_.give_back(output.staging.front());
    output.staging.pop();
  }
  pins_.eventful.add(port);
  if (was_full) foresee_room(port, now);
}

void SwitchPipeline::drive_pins(int port, Cycle now) {
  PortOutputs& pins = pins_.ports[port];
  pins.tx = {};
  pins.credit = {};
  if (const Output& output = outputs_[port]; !output.staging.empty()) {
    const StoredPacket& packet = packets_[output.staging.front()];
    const Cycle from = packet.next_beat_at(through_ - kSwitchAdmitted);
    if (from <= now + 1) {
      pins.tx = {&packet.header, packet.handle, packet.sent, packet.sent + 1 == packet.beats};
      if (pins.tx.last && packet.tail != Tail::good) pins.tx.tail = Tail::bad;
    } else if (from != kNoCycle) {
      next_beats_.bring_forward(port, Time{from - 1});
    }
  }
  Input& input = inputs_[port];
  if (!input.credit.empty()) pins.credit = input.credit.take();
  if (admission_ && admission_->paused(port) != input.paused) {
    input.paused = admission_->paused(port);
    pins.credit = {.valid = true, .total = input.paused};
  }
  if (pins.credit.valid || pins.routed.valid) wake_at(now + 1);
  revisited_.set(port, pins.credit.valid);
}

}  // namespace weft
