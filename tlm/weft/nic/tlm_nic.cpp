#include "weft/nic/tlm_nic.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"
#include "weft/transport/control_packets.hpp"

namespace weft {

TlmNic::TlmNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host)
    : Nic(name, spec, host),
      period_(spec.clock.period()),
      intake_((kPinsToEngine + spec.added_cycles()) * period_),
      timers_(spec.ports + 1),
      receiver_(this->spec()) {}

void TlmNic::start() {
  Nic::start();
  ends_ = std::vector<End>(setup().peers.begin(), setup().peers.end());
  if (spec().dma) gates_.assign(port_count(), CreditGate(lanes_.count()));
  sender_ = std::make_unique<Sender>(setup());
  flips_at_ = next_flip(Time{});
}

void TlmNic::accept(int port, const Transmission& arrival, PacketHandle /*handle*/) {
  End& end = ends_[port];
  const Time whole = arrival.last_beat(beat_bytes());
  if (end.arriving.empty()) timers_.set(port, whole + intake_);
  end.arriving.push(arrival);
  wake_by(whole);
}

void TlmNic::on_credit(int /*port*/, Time arrival) {
  const Time usable = arrival + period_;
  if (!starved_ || usable >= timers_.time_of(engine_timer())) return;
  timers_.set(engine_timer(), usable);
  wake_by(usable);
}

Time TlmNic::post_due() const { return std::max(next_post() + intake_, posts_free_at_); }

Time TlmNic::next_work() const {
  Time next =
      std::min({timers_.next_time(), post_due(), next_alarm(), next_command(), next_drain()});
  if (const Cycle due = std::min(sender_->next_timer(), sender_->next_release()); due != kNoCycle) {
    next = std::min(next, due * period_);
  }
  return sender_->idle() ? next : std::min(next, flips_at_);
}

Time TlmNic::advance(Time until) {
  const Time resequence_at = prepare(until);
  Time now{};
  try {
    while ((now = next_work()) < until) step(now);
    deliver_before(until);
    if (dma() != nullptr) now = next_work();  // its host may have done with one of those at once
  } catch (const Failure& failure) {
    fail(std::min(now, until), failure.what());
  }
  for (const End& end : ends_) {
    if (end.delivered < end.arriving.size()) now = std::min(now, end.arriving[end.delivered].tail);
  }
  return std::min(now, resequence_at);
}

// A packet counts as delivered at its last bit, even if the run stops before the NIC acts on it.
void TlmNic::deliver_before(Time until) {
  for (int index = 0; index < port_count(); ++index) {
    End& end = ends_[index];
    while (end.delivered < end.arriving.size() && end.arriving[end.delivered].tail < until) {
      const Transmission& arrival = end.arriving[end.delivered++];
      deliver(index, arrival, arrival.tail);
    }
  }
}

void TlmNic::step(Time now) {
  ring_host_alarms(now);
  if (dma() != nullptr) drain(now);
  if (post_due() == now) open_post(now);
  while (timers_.next_time() == now && timers_.next_timer() != engine_timer()) {
    if (has_receive_turn(timers_.next_timer(), now)) take_arrival(timers_.next_timer(), now);
  }
  serve_timers(now);
  run_engine(now);
}

void TlmNic::open_post(Time now) {
  posts_free_at_ = post_due() + period_;
  if (const Event opened = sender_->open(take_post()); opened.valid) firmware().take(opened, now);
}

// The core has queued the next post by the time that it writes a connection back, and makes the
// one after that wait for the memory. With several messages, that settles the order of their turns.
void TlmNic::share_memory_with_posts(Time now) {
  if (post_due() <= now + period_) open_post(now);
  if (post_due() > now + kRequeue * period_) return;
  engine_free_at_ = now + kRequeue * period_;
  posts_free_at_ = engine_free_at_ + period_;
}

void TlmNic::serve_timers(Time now) {
  if (flips_at_ <= now) flips_at_ = next_flip(now);
  firmware().ring_alarms(now);
  while (next_command() <= now) obey(take_command(), now);
  while (sender_->next_timer() != kNoCycle && sender_->next_timer() <= cycle(now)) {
    const std::uint16_t connection = sender_->take_timer();
    occupy_engine(now);
    follow(connection, sender_->check_timer(connection, cycle(now)), now);
  }
  while (sender_->next_release() != kNoCycle && sender_->next_release() <= cycle(now)) {
    const std::uint16_t connection = sender_->take_release();
    occupy_engine(now);
    follow(connection, sender_->release(connection, cycle(now)), now);
  }
}

void TlmNic::obey(const Command& command, Time now) {
  if (command.op != CommandOp::send) {
    occupy_engine(now);
    return follow(command.connection, sender_->obey(command, cycle(now)), now);
  }
  reply(std::countr_zero(alive(command.ports, down_ports(now))), notice(command, spec()));
}

void TlmNic::reply(int port, const Header& header) {
  ends_[port].replies.push(header);
  ++replies_;
}

std::uint64_t TlmNic::down_ports(Time now) const {
  std::uint64_t down = 0;
  for (int index = 0; index < port_count() && port_count() > 1; ++index) {
    down |= std::uint64_t{port(index).link().is_down(now)} << index;
  }
  return down;
}

// The receive engine takes one packet a cycle, from the ports in turn.
bool TlmNic::has_receive_turn(int index, Time now) {
  End& end = ends_[index];
  if (!is_for_receiver(end.arriving.front().packet.header.kind) ||
      std::exchange(end.awaits_turn, false))
    return true;
  const Time turn = std::max(now, receive_free_at_);
  receive_free_at_ = turn + period_;
  end.awaits_turn = turn > now;
  if (end.awaits_turn) timers_.set(index, turn);
  return !end.awaits_turn;
}

// A job takes a cycle of the send engine, two cycles before it can let a packet go.
void TlmNic::occupy_engine(Time now) {
  engine_free_at_ = std::max(engine_free_at_, now - kRequeue * period_) + period_;
}

void TlmNic::take_arrival(int index, Time now) {
  End& end = ends_[index];
  if (end.delivered == 0) deliver_before(end.arriving.front().tail + Time{1});
  Header header = end.arriving.front().packet.header;
  if (end.arriving.front().packet.bad) header.kind = Kind::bad;
  end.arriving.pop();
  --end.delivered;
  timers_.set(index, end.arriving.empty()
                         ? kNever
                         : std::max(now, end.arriving.front().last_beat(beat_bytes()) + intake_));
  free_slot(index, header, now);

  if (!is_for_receiver(header.kind)) {
    occupy_engine(now);
    return follow(header.connection, sender_->hear(header, cycle(now)), now);
  }
  const Receiver::Outcome outcome = receiver_.accept(header);
  if (outcome.kept) report_taken({true, *outcome.kept, static_cast<std::uint8_t>(index)});
  if (outcome.received.valid) report_received(outcome.received, now);
  if (outcome.event.valid) firmware().take(outcome.event, now);
  if (outcome.reply) reply(index, *outcome.reply);
}

void TlmNic::free_slot(int index, const Header& header, Time now) {
  const Credit freed = ends_[index].returner.free(header.lane, 1);
  if (dma() == nullptr) return port(index).return_credit(freed, now);
  gates_[index].free_headers(freed);
  if (header.kind != Kind::data) gates_[index].free_payload(header.lane);
  open_gate(index, now);
}

void TlmNic::drain(Time now) {
  for (; next_drain() <= now; dma()->take_drained()) {
    const DmaHost::Slot slot = dma()->first_drained();
    gates_[slot.port].free_payload(slot.lane);
    open_gate(slot.port, now);
  }
}

void TlmNic::open_gate(int index, Time now) {
  if (const Credit credit = gates_[index].take(); credit.valid)
    port(index).return_credit(credit, now + period_);
}

void TlmNic::follow(std::uint16_t connection, const Sender::Step& step, Time now) {
  if (step.ready) sender_->requeue(connection);
  if (step.event.valid) firmware().take(step.event, now);
  if (step.sent.valid) report_sent(step.sent, now);
}

void TlmNic::run_engine(Time now) {
  if (now >= engine_free_at_ && issue(now))
    engine_free_at_ = std::max(engine_free_at_, now + period_);

  const Time engine_at = replies_ > 0 && engine_free_at_ > now
                             ? engine_free_at_
                             : std::max(engine_free_at_, data_free_at_);
  Time next = kNever;
  starved_ = false;
  for (int index = 0; index < port_count() && (replies_ > 0 || !sender_->idle()); ++index) {
    const End& end = ends_[index];
    if (end.open_at > now || engine_at > now) {
      next = std::min(next, std::max(end.open_at, engine_at));
    } else if (open_lanes(index, now) != lanes_.all()) {
      starved_ = true;
      next = std::min(next, port(index).next_credit() + period_);
    }
  }
  timers_.set(engine_timer(), next);
}

bool TlmNic::issue(Time now) {
  for (int index = 0; index < port_count() && replies_ > 0; ++index) {
    Ring<Header>& replies = ends_[index].replies;
    if (replies.empty() || (open_lanes(index, now) & lanes_.control()) == 0) continue;
    put(index, replies.front(), now);
    replies.pop();
    --replies_;
    return true;
  }
  if (now < data_free_at_) return false;
  const auto turn =
      sender_->next([&](int index) { return open_lanes(index, now); }, down_ports(now));
  if (!turn) return false;
  const Sender::Step step = sender_->emit(*turn, cycle(now));
  if (step.packet) put(turn->port, *step.packet, now);
  if (lanes_.has_control || !step.sent.valid) share_memory_with_posts(now);
  if (sender_->idle() && step.ready) data_free_at_ = now + kRequeue * period_;
  follow(turn->connection, step, now);
  return true;
}

void TlmNic::put(int index, const Header& header, Time now) {
  End& end = ends_[index];
  end.credits.charge(header.lane, header.length);
  const Time earliest =
      std::max(now + (kEngineToWire + spec().dma_stages()) * period_, end.beats_end);
  end.beats_end = earliest + divide_up<int>(header.length, beat_bytes()) * period_;
  const bool has_body = dma() != nullptr && header.kind == Kind::data;
  const Rate rate =
      emit(index, 0, header, {}, earliest, has_body ? dma()->body_of(fetch_for(header, 0)) : Body())
          .rate;
  // The wire takes a beat before it sends the beat's first byte.
  const Time end_of_packet = std::max(port(index).wire().free_at(), end.beats_end);
  end.open_at = end_of_packet - rate.time_of(spec().staged_bytes() + beat_bytes());
}

LaneSet TlmNic::open_lanes(int index, Time now) {
  End& end = ends_[index];
  // A credit counts from the cycle after it arrives.
  return end.open_at > now ? 0 : port(index).open_lanes(end.credits, now - period_);
}

}  // namespace weft
