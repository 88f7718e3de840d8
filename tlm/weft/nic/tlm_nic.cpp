#include "weft/nic/tlm_nic.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/transport/control_packets.hpp"

namespace weft {

TlmNic::TlmNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host)
    : Nic(name, spec, host),
      period_(spec.clock.period()),
      added_(spec.added_cycles() * period_),
      timers_(spec.ports + 1),
      send_access_(kNicSendCycles * period_.count(), spec.context_cache,
                   spec.context_miss_cycles() * period_.count()),
      receive_access_(kNicReceiveCycles * period_.count(), spec.context_cache,
                      spec.context_miss_cycles() * period_.count()),
      receiver_(this->spec()) {}

void TlmNic::start() {
  Nic::start();
  ends_ = std::vector<End>(setup().peers.begin(), setup().peers.end());
  open_at_.resize(port_count());
  for (int index = 0; index < port_count(); ++index)
    has_outages_ |= !port(index).link().outages.empty();
  if (spec().dma) gates_.assign(port_count(), CreditGate(lanes_.count()));
  sender_ = std::make_unique<Sender>(setup());
  flips_at_ = next_flip(Time{});
}

Time TlmNic::due_at(const Transmission& arrival) const {
  const int to_step = is_for_receiver(arrival.packet.header.kind) ? kTakenToTracked : kChoiceToStep;
  return arrival.last_beat(beat_bytes()) + added_ + (kArrivalToDue + to_step) * period_;
}

void TlmNic::accept(PooledPacket packet) {
  End& end = ends_[packet->input];
  if (end.arriving.empty()) timers_.set(packet->input, due_at(packet->arrival));
  wake_by(packet->arrival.last_beat(beat_bytes()));
  undelivered_.add(packet->input);
  end.arriving.push(std::move(packet));
}

void TlmNic::on_credit(int /*port*/, Time arrival) {
  const Time usable = arrival + credit_to_step_;
  if (!starved_ || usable >= timers_.time_of(engine_timer())) return;
  timers_.set(engine_timer(), usable);
  wake_by(usable);
}

Time TlmNic::post_due() const {
  return std::max(next_post() + added_ + (kPostToDue + kRequeue) * period_, posts_free_at_);
}

Time TlmNic::next_chore() const {
  Time next = std::min({post_due(), next_alarm(), next_command() + to_step_ + period_, next_drain(),
                        first_of(jobs_)});
  if (const Cycle due = std::min(sender_->next_timer(), sender_->next_release()); due != kNoCycle) {
    next = std::min(next, due * period_ + to_step_);
  }
  return sender_->idle() && requeued_.empty() ? next : std::min(next, flips_at_);
}

void TlmNic::prefetch_for_turn() const { prefetch(*this); }

void TlmNic::prefetch_for(std::size_t /*packets*/) const {
  if (port_count() > 1 || !sender_) return;
  prefetch(ends_.front());
  prefetch(open_at_.front());
  prefetch(*sender_);
  prefetch_services();
  prefetch_ports();
  timers_.prefetch();
  receiver_.prefetch();
  sender_->prefetch();
  ends_.front().arriving.prefetch();
  ends_.front().replies.prefetch();
}

[[gnu::flatten]] Time TlmNic::advance(Time until) {
  const Time resequence_at = prepare(until);
  Time now{};
  try {
    for (Time chore = next_chore(); (now = std::min(timers_.next_time(), chore)) < until;
         chore = next_chore())
      step(now, chore == now);
    deliver_before(until);
    // Its host may have done with one of those at once.
    if (dma() != nullptr) now = std::min(timers_.next_time(), next_chore());
  } catch (const Failure& failure) {
    fail(std::min(now, until), failure.what());
  }
  undelivered_.for_each([&](int index) {
    const End& end = ends_[index];
    now = std::min(now, end.arriving[end.delivered]->arrival.tail);
  });
  return std::min(now, resequence_at);
}

// A packet counts as delivered at its last bit, even if the run stops before the NIC acts on it.
void TlmNic::deliver_before(Time until) {
  undelivered_.for_each([&](int index) {
    End& end = ends_[index];
    while (end.delivered < end.arriving.size() &&
           end.arriving[end.delivered]->arrival.tail < until) {
      const Transmission& arrival = end.arriving[end.delivered++]->arrival;
      deliver(index, arrival, arrival.tail);
    }
    if (end.delivered == end.arriving.size()) undelivered_.remove(index);
  });
}

void TlmNic::step(Time now, bool has_chore) {
  requeue_until(now);
  if (has_chore) begin_chores(now);
  while (timers_.next_time() == now && timers_.next_timer() != engine_timer()) {
    if (has_receive_turn(timers_.next_timer(), now)) take_arrival(timers_.next_timer(), now);
  }
  if (flips_at_ <= now) flips_at_ = next_flip(now);
  firmware().ring_alarms(now);
  if (has_chore) serve_timers(now);
  run_engine(now);
}

[[gnu::noinline]] void TlmNic::begin_chores(Time now) {
  ring_host_alarms(now);
  if (dma() != nullptr) drain(now);
  if (post_due() <= now) open_post(now);
  while (first_of(jobs_) <= now) {
    const Job job = jobs_.front().item;
    jobs_.pop();
    carry_out(job, now);
  }
}

void TlmNic::requeue_until(Time now) {
  for (; first_of(requeued_) <= now; requeued_.pop()) sender_->requeue(requeued_.front().item);
}

void TlmNic::open_post(Time now) {
  posts_free_at_ = now + period_;
  // A post wrote the connections' memory some cycles ago, or does so once the steps let it. Where
  // nothing can come back, it has the cycle of some message's last packet, which writes nothing.
  if (lanes_.has_control)
    memory_free_at_ = std::max(memory_free_at_, now - kRequeue * period_) + period_;
  if (const Event opened = sender_->open(take_post()); opened.valid) firmware().take(opened, now);
}

[[gnu::noinline]] void TlmNic::serve_timers(Time now) {
  while (next_command() + to_step_ + period_ <= now) obey(take_command(), now);
  const auto is_due = [&](Cycle due) { return due != kNoCycle && due * period_ + to_step_ <= now; };
  while (is_due(sender_->next_timer()))
    submit({Job::Kind::check_timer, {sender_->take_timer()}}, now);
  while (is_due(sender_->next_release()))
    submit({Job::Kind::release, {sender_->take_release()}}, now);
}

void TlmNic::obey(const Command& command, Time now) {
  if (command.op != CommandOp::send)
    return submit({.kind = Job::Kind::obey, .turn = {command.connection}, .command = command}, now);
  reply(std::countr_zero(alive(command.ports, down_ports(now))), notice(command, spec()), now);
}

void TlmNic::reply(int port, const Header& header, Time at) {
  ends_[port].replies.push({at, header});
  ++replies_;
}

// The engine starts a job a cycle, in order, and each once its context is at hand.
void TlmNic::submit(const Job& job, Time now) {
  Time at = std::max({now, engine_free_at_, memory_free_at_});
  if (job.kind != Job::Kind::hear || is_reply(job.header.kind))
    at = Time{send_access_.start(sender_->context_number(job.turn.connection), at.count())};
  engine_free_at_ = memory_free_at_ = at + period_;
  at == now ? carry_out(job, now) : jobs_.push({at, job});
}

void TlmNic::carry_out(const Job& job, Time now) {
  const Sender::Step step = step_of(job, cycle(now));
  if (step.packet) put(job.turn.port, *step.packet, now);
  if (step.ready) requeued_.push({now + kRequeue * period_, job.turn.connection});
  if (step.event.valid) firmware().take(step.event, now);
  if (step.sent.valid) report_sent(step.sent, now);
}

Sender::Step TlmNic::step_of(const Job& job, Cycle now) {
  switch (job.kind) {
    case Job::Kind::obey:
      return sender_->obey(job.command, now);
    case Job::Kind::hear:
      return sender_->hear(job.header, now);
    case Job::Kind::check_timer:
      return sender_->check_timer(job.turn.connection, now);
    case Job::Kind::release:
      return sender_->release(job.turn.connection, now);
    case Job::Kind::emit:
      break;
  }
  return sender_->emit(job.turn, now);
}

std::uint64_t TlmNic::down_ports(Time now) const {
  std::uint64_t down = 0;
  for (int index = 0; has_outages_ && index < port_count() && port_count() > 1; ++index) {
    down |= std::uint64_t{port(index).link().is_down(now)} << index;
  }
  return down;
}

// The receive engine takes one packet a cycle, from the ports in turn, and each once its connection
// is at hand.
bool TlmNic::has_receive_turn(int index, Time now) {
  End& end = ends_[index];
  const Header& header = end.arriving.front()->arrival.packet.header;
  if (!is_for_receiver(header.kind) || std::exchange(end.awaits_turn, false)) return true;
  Time turn = std::max(now, receive_free_at_);
  if (receiver_.has_state(header))
    turn = Time{receive_access_.start(header.connection, turn.count())};
  receive_free_at_ = turn + period_;
  end.awaits_turn = turn > now;
  if (end.awaits_turn) timers_.set(index, turn);
  return !end.awaits_turn;
}

void TlmNic::take_arrival(int index, Time now) {
  End& end = ends_[index];
  if (end.delivered == 0) deliver_before(end.arriving.front()->arrival.tail + Time{1});
  const PooledPacket packet = std::move(end.arriving.front());
  Header& header = packet->arrival.packet.header;
  if (packet->arrival.packet.bad) header.kind = Kind::bad;
  end.arriving.pop();
  --end.delivered;
  timers_.set(index,
              end.arriving.empty() ? kNever : std::max(now, due_at(end.arriving.front()->arrival)));
  free_slot(index, header, now);

  if (!is_for_receiver(header.kind))
    return submit({Job::Kind::hear, {header.connection}, header}, now);
  const Receiver::Outcome outcome = receiver_.accept(header, cycle(now));
  if (outcome.kept) report_taken(index, packet->arrival, *outcome.kept);
  if (outcome.received.valid) report_received(outcome.received, now);
  if (outcome.event.valid) report_event(outcome.event, now);
  if (outcome.reply) reply(index, *outcome.reply, now + kRequeue * period_);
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

void TlmNic::run_engine(Time now) {
  if (now >= engine_free_at_) issue(now);

  const Time has_data_at = std::max(sender_->idle() ? first_of(requeued_) : now, memory_free_at_);
  Time next = kNever;
  starved_ = false;
  for (int index = 0; index < port_count() && (replies_ > 0 || has_data_at != kNever); ++index) {
    const Time reply_at = replies_ > 0 ? first_of(ends_[index].replies) : kNever;
    const Time wanted_at = std::min(has_data_at, reply_at);
    if (const Time at = std::max({wanted_at, open_at_[index], engine_free_at_}); at > now) {
      next = std::min(next, at);
      continue;
    }
    // What waits now has no credit here, or is for another port. What comes next may not.
    next = std::min({next, has_data_at > now ? has_data_at : first_of(requeued_),
                     reply_at > now ? reply_at : kNever});
    if (open_lanes(index, now) == lanes_.all()) continue;
    starved_ = true;
    next = std::min(next, port(index).next_credit() + credit_to_step_);
  }
  timers_.set(engine_timer(), next);
}

void TlmNic::issue(Time now) {
  for (int index = 0; index < port_count() && replies_ > 0; ++index) {
    TimedQueue<Header>& replies = ends_[index].replies;
    if (first_of(replies) > now || (open_lanes(index, now) & lanes_.control()) == 0) continue;
    put(index, replies.front().item, now);
    replies.pop();
    --replies_;
    engine_free_at_ = now + period_;
    return;
  }
  if (sender_->idle() || memory_free_at_ > now) return;
  const auto turn = sender_->next([&](int index) { return open_lanes(index, now); },
                                  down_ports(now), cycle(now) - kChoiceToStep);
  if (turn) submit({Job::Kind::emit, *turn}, now);
}

void TlmNic::put(int index, const Header& header, Time now) {
  End& end = ends_[index];
  end.credits.charge(header.lane, header.length);
  const Time earliest =
      std::max(now + (kStepToWire + spec().dma_stages()) * period_, end.beats_end);
  end.beats_end = earliest + divide_up<int>(header.length, beat_bytes()) * period_;
  const bool has_body = dma() != nullptr && header.kind == Kind::data;
  const Rate rate =
      emit(index, 0, header, {}, earliest, has_body ? dma()->body_of(fetch_for(header, 0)) : Body())
          .rate;
  // The wire takes a beat before it sends the beat's first byte.
  const Time end_of_packet = std::max(port(index).wire().free_at(), end.beats_end);
  open_at_[index] = end_of_packet - rate.time_of(spec().staged_bytes() + beat_bytes()) + to_step_;
}

LaneSet TlmNic::open_lanes(int index, Time now) {
  if (open_at_[index] > now) return 0;
  return port(index).open_lanes(ends_[index].credits, now - credit_to_step_);
}

}  // namespace weft
