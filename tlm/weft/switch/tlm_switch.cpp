#include "weft/switch/tlm_switch.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

// From the core's pipeline.
constexpr int kGrantToWire = 2;
constexpr int kPinsToCrossed = 3;

}  // namespace

TlmSwitch::TlmSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec)
    : Switch(name, spec),
      period_(spec.clock.period()),
      to_grant_(latency() - kGrantToWire * period_),
      timers_(2 * spec.ports),
      free_(spec.ports),
      inputs_(spec.ports) {}

void TlmSwitch::start() {
  Switch::start();
  cycles_per_byte_ = setup().cycles_per_byte();
  selector_ = {spec().adaptive, setup().salt()};
  scheduler_ = make_scheduler(spec(), setup().seed);
  for (int index = 0; index < port_count(); ++index) {
    outputs_.emplace_back(setup(), index);
    free_.inputs.add(index);
  }
}

Time TlmSwitch::due_at(const Transmission& arrival, bool whole) const {
  return forwardable_at(arrival, whole) + to_grant_;
}

void TlmSwitch::on_packet(int input, const Transmission& arrival) {
  Ring<Ticket>& arriving = inputs_[input].arriving;
  arriving.push(enter(input, arrival));
  if (arriving.size() > 1) return;
  const Time due = due_at(arrival, !spec().cut_through);
  timers_.set(arrival_timer(input), due);
  wake_by(due);
}

void TlmSwitch::on_credit(int output, Time arrival) {
  if (!outputs_[output].starved) return;
  timers_.set(output_timer(output), arrival + period_);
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
    timer < output_timer(0) ? route_arrival(timer, now)
                            : refresh_output(timer - output_timer(0), now);
  }

  // Counted only now: packets routed in one cycle do not see each other.
  for (const Crossing& crossing : routed_) {
    outputs_[crossing.output].waiting[crossing.lane] +=
        transit()[crossing.packet].arrival.packet.header.length;
  }
  for (const Crossing& crossing : routed_) {
    if (routed_.size() == 1 && can_go_alone(crossing, now)) {
      scheduler_->grant_alone(crossing);
      cross(crossing, now);
    } else {
      enqueue(crossing, now);
    }
  }
  routed_.clear();
  retry_at_ = kNever;
  if (ready_outputs_ > 0) allocate(now);
}

void TlmSwitch::allocate(Time now) {
  std::erase_if(busy_inputs_, [&](int input) {
    free_.inputs.set(input, inputs_[input].free_at <= now);
    return free_.inputs.has(input);
  });
  const Grants& grants = scheduler_->grant(free_);
  for (const Crossing& crossing : grants.crossings) {
    cross(crossing, now);
    set_ready(crossing.output, false);
    Output& output = outputs_[crossing.output];
    if (--output.queued > 0) timers_.set(output_timer(crossing.output), output.free_at);
  }

  // In a FIFO, a grant uncovers a packet that may be for any output.
  const bool uncovered = spec().queueing == Queueing::fifo && !grants.crossings.empty();
  if (grants.contended) {
    retry_at_ = now + period_;
  } else if (grants.awaits_input || uncovered) {
    for (const int input : busy_inputs_) retry_at_ = std::min(retry_at_, inputs_[input].free_at);
  }
}

void TlmSwitch::route_arrival(int index, Time now) {
  Input& input = inputs_[index];
  const Ticket ticket = input.arriving.front();
  const Transmission& arrival = transit()[ticket].arrival;
  const Header& header = arrival.packet.header;

  int output = std::exchange(input.held_for, -1);
  if (output < 0) {
    const Route& allowed = setup().routes.to(header.destination);
    if (allowed.ports.empty()) throw Failure("no route for " + to_string(header));
    output = selector_.select(allowed, header, index,
                              [&](int port) { return load_of(port, header.lane, now); });
    const Rate rate = port(output).link().rate_at(forwardable_at(arrival, false));
    if (waits_for_tail(arrival, rate) && due_at(arrival, true) > now) {
      input.held_for = output;
      return timers_.set(arrival_timer(index), due_at(arrival, true));
    }
  }
  routed_.push_back(
      {ticket, static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(output), header.lane});

  input.arriving.pop();
  Time next = kNever;
  if (!input.arriving.empty()) {
    next = due_at(transit()[input.arriving.front()].arrival, !spec().cut_through);
  }
  timers_.set(arrival_timer(index), std::max(next, now + Time{1}));
}

std::uint32_t TlmSwitch::load_of(int output, int lane, Time now) const {
  const Wire& wire = port(output).wire();
  const Time unsent = std::max(wire.free_at() - now, Time{});
  return outputs_[output].waiting[lane] +
         static_cast<std::uint32_t>(wire.spec().rate_at(now).bytes_in(unsent));
}

bool TlmSwitch::can_go_alone(const Crossing& crossing, Time now) {
  const Input& input = inputs_[crossing.input];
  const Output& output = outputs_[crossing.output];
  return ready_outputs_ == 0 && output.queued == 0 && spec().queueing != Queueing::fifo &&
         input.free_at <= now && output.free_at <= now &&
         (open_lanes(crossing.output, now) & (1U << crossing.lane)) != 0;
}

void TlmSwitch::enqueue(const Crossing& crossing, Time now) {
  scheduler_->enqueue(crossing);
  if (outputs_[crossing.output].queued++ == 0) refresh_output(crossing.output, now);
}

void TlmSwitch::cross(const Crossing& crossing, Time now) {
  Input& input = inputs_[crossing.input];
  Output& output = outputs_[crossing.output];
  const Transmission& arrival = transit()[crossing.packet].arrival;
  const Header& header = arrival.packet.header;

  output.waiting[header.lane] -= header.length;
  const bool mark = header.kind == Kind::data && output.marker.marks(output.waiting[header.lane]);
  output.credits.charge(header.lane, header.length);

  const Cycle hold = std::max<Cycle>(input.pace.hold(header.length, cycles_per_byte_),
                                     divide_up<std::uint32_t>(header.length, beat_bytes()));
  const Time end = std::max(now + hold * period_, arrival.tail + kPinsToCrossed * period_);
  if (spec().queueing != Queueing::output) {
    input.free_at = end;
    if (free_.inputs.has(crossing.input)) busy_inputs_.push_back(crossing.input);
    free_.inputs.remove(crossing.input);
  }
  input.credited_at = std::max(input.credited_at, end) + period_;
  Port& in = port(crossing.input);
  in.return_credit(input.returner.free(header.lane, in.buffer().cells_of(header.length)),
                   input.credited_at);

  const Rate rate =
      forward(crossing.output, crossing.packet, mark, now + kGrantToWire * period_).rate;
  // The wire takes a beat from the staging buffer before it sends the beat's first byte.
  const Time drained =
      port(crossing.output).wire().free_at() - rate.time_of(spec().staged_limit() + beat_bytes());
  output.free_at = std::max(end, drained);
  output.starved = false;
}

void TlmSwitch::refresh_output(int index, Time now) {
  Output& output = outputs_[index];
  Time next = output.queued > 0 ? output.free_at : kNever;
  if (next <= now) {
    set_ready(index, true);
    free_.lanes[index] = open_lanes(index, now);
    output.starved = free_.lanes[index] != spec().lanes.all();
    next = output.starved ? port(index).next_credit() + period_ : kNever;
  }
  timers_.set(output_timer(index), next);
}

void TlmSwitch::set_ready(int output, bool ready) {
  ready_outputs_ += (ready ? 1 : 0) - (free_.outputs.has(output) ? 1 : 0);
  free_.outputs.set(output, ready);
}

LaneSet TlmSwitch::open_lanes(int output, Time now) {
  Port& out = port(output);
  CreditCounter& credits = outputs_[output].credits;
  // A credit counts from the cycle after it arrives.
  while (out.next_credit() + period_ <= now) credits.update(out.take_credit());
  return credits.open_lanes();
}

}  // namespace weft
