#include "weft/transport/sender.hpp"

#include <algorithm>

#include "weft/transport/control_packets.hpp"

namespace weft {
namespace {

std::optional<EventKind> notice_event(Kind kind) {
  if (kind == Kind::notify) return EventKind::notified;
  if (kind == Kind::request) return EventKind::requested;
  if (kind == Kind::grant) return EventKind::granted;
  return std::nullopt;
}

}  // namespace

Sender::Sender(const NicSetup& setup)
    : spec_(setup.spec),
      routes_(setup.routes),
      context_table_(setup.contexts.sending),
      sprayer_(Sprayers::get(spec_.spray)),
      recovery_(Recoveries::get(spec_.recovery)),
      reliable_(spec_.reliable()),
      acknowledged_(spec_.acknowledged()),
      reach_(reach_of(spec_)),
      timeout_(spec_.timeout_cycles()),
      events_(firmware_events(spec_)),
      full_packet_(spec_.largest_packet()),
      payload_bits_(std::bit_width(static_cast<unsigned>(spec_.payload - 1))),
      ungranted_(ungranted_packets(spec_)),
      random_(setup.spray_seed()),
      queue_(spec_.ports, spec_.data_lanes, spec_.shares) {}

Event Sender::open(const Post& post) {
  const std::uint64_t allowed = post.ports != 0 ? post.ports : routes_.to(post.destination).mask();
  // Each host starts at another port, or all their first flows would meet on one plane.
  const std::uint64_t ports = sprayer_.ports_for(post.connection + spec_.address, allowed);
  if (post.connection >= connections_.size()) {
    connections_.resize(post.connection + 1);
    slots_.resize(post.connection + 1);
  }
  Slot& slot = slots_[post.connection];
  if (!slot.resender) {
    slot.resender = recovery_.make_resender(spec_);
    slot.context = context_table_.of(post.connection);
    find_context(post.connection);
  }
  slot.resender->reset();

  Connection& state = connections_[post.connection];
  state = {.post = post,
           .ports = ports,
           .remaining = post.bytes,
           .allowance = kFirstDmaAllowance,
           .phase = Phase::active,
           .scheduled = true};
  queue_.push(post.connection, post.lane, ports,
              wire_length(static_cast<int>(std::min<std::uint64_t>(post.bytes, spec_.payload)),
                          spec_.overhead));
  Event opened = event(EventKind::opened, state);
  opened.flight = 0;  // a post does not read its context
  return opened;
}

Sender::Connection* Sender::active(std::uint16_t connection, std::uint8_t message) {
  if (connection >= connections_.size()) return nullptr;
  Connection& state = connections_[connection];
  return state.phase == Phase::active && state.post.message == message ? &state : nullptr;
}

bool Sender::has_packet(const Connection& state) const {
  return state.ledger.pending != 0 || (state.remaining != 0 && state.ledger.outstanding() < reach_);
}

/// Whether any acknowledgement could be overdue.
bool Sender::has_asked(const Connection& state) const {
  return state.ledger.flight > state.unrequested || !has_packet(state);
}

/// With `dma`, a packet also needs its bytes to have come from the host.
bool Sender::wants_to_send(const Connection& state) const {
  return state.phase == Phase::active && has_packet(state) && (!spec_.dma || state.allowance != 0);
}

bool Sender::is_open(const CongestionContext& context) const {
  // A window may shrink onto packets of which none has asked for an acknowledgement.
  return !context.is_held && (!ungranted_ || context.granted != 0) &&
         (context.has_room(payload_bits_) || context.flight.packets <= context.flight.unrequested);
}

CongestionContext& Sender::find_context(std::uint16_t connection) {
  const std::uint16_t number = context_table_.of(connection);
  if (number >= contexts_.size()) {
    contexts_.resize(number + 1,
                     {.window = spec_.first_window(), .granted = ungranted_.value_or(0)});
  }
  return contexts_[number];
}

void Sender::count_flight(Connection& state) {
  InFlight flight;
  if (state.phase == Phase::active) {
    const bool has_last = state.remaining == 0 && state.ledger.flight != 0;
    flight = {state.ledger.flight, state.unrequested,
              has_last ? static_cast<std::uint32_t>(spec_.payload - state.last_payload) : 0};
  }
  context_of(state).flight.replace(std::exchange(state.counted, flight), flight);
}

Cycle Sender::deadline_from(const Connection& state, Cycle now) const {
  return now + std::min<Cycle>(timeout_ << state.backoff, kLongestTimeout);
}

Sender::Step Sender::emit(const SendQueue::Turn& turn, Cycle now) {
  Connection& state = connections_[turn.connection];
  CongestionContext& context = context_of(state);
  Step step;
  state.scheduled = false;
  if (std::exchange(context.destination, state.post.destination) != state.post.destination) {
    context.paths = {};
    context.longest_trip = 0;
  }
  // A new route may have taken away the port that it queued for.
  const bool has_port = (state.ports >> turn.port & 1U) != 0;
  if (!turn.passes && has_port && wants_to_send(state) && is_open(context)) {
    context.pace.is_early(full_packet_, timer_at(now)) ? hold_for_pace(state, now)
                                                       : send(state, step, now);
  }
  if (step.packet) queue_.charge({step.packet->lane, step.packet->length, turn.rivals}, now);
  settle(state, step, now);
  return step;
}

void Sender::send(Connection& state, Step& step, Cycle now) {
  CongestionContext& context = context_of(state);
  const bool awaited_nothing =
      state.deadline == kNoCycle || state.ledger.flight <= state.unrequested;
  if (reliable_ && awaited_nothing) state.deadline = deadline_from(state, now);
  Header& header = step.packet.emplace(cut(state, now));
  if (spec_.dma) --state.allowance;
  if (ungranted_) --context.granted;
  pace(state, header, now);
  count_flight(state);

  // The last packet before a wait must ask, or nothing would end the wait.
  const bool waits = state.scheduled || !wants_to_send(state) || !context.has_room(payload_bits_) ||
                     (ungranted_ && context.granted == 0);
  header.ack_request =
      acknowledged_ && (waits || header.cause != Cause::none ||
                        std::cmp_greater_equal(state.unrequested + 1, spec_.ack_every));
  state.unrequested = header.ack_request || !acknowledged_ ? 0 : state.unrequested + 1;
  step.event = event(EventKind::cut, state, header.length);
}

Header Sender::cut(Connection& state, Cycle now) {
  const Post& post = state.post;
  Ledger& ledger = state.ledger;
  Resender& resender = *slots_[post.connection].resender;

  const bool is_resend = ledger.pending != 0;
  const Psn serial = is_resend ? resender.take_pending(ledger) : ledger.high;
  if (is_resend) {
    --ledger.pending;
  } else {
    state.last_payload =
        static_cast<std::uint16_t>(std::min<std::uint64_t>(state.remaining, spec_.payload));
    state.remaining -= state.last_payload;
    ledger.high = advanced(ledger.high, 1);
    state.lapped |= is_backward(steps(kFirstPsn, ledger.high));
  }
  if (acknowledged_) {
    ++ledger.flight;
  } else {
    ledger.base = ledger.high;
  }

  const bool closes = state.remaining == 0 && steps(serial, ledger.high) == 1;
  const auto payload = static_cast<std::uint16_t>(closes ? state.last_payload : spec_.payload);
  return {.destination = post.destination,
          .source = spec_.address,
          .length = wire_length(payload, spec_.overhead),
          .payload = payload,
          .lane = post.lane,
          .kind = Kind::data,
          .opens = serial == kFirstPsn && !state.lapped,
          .closes = closes,
          .entropy = spray(state, serial),
          .connection = post.peer_connection,
          .reply_connection = post.connection,
          .message = post.message,
          .serial = advanced(serial, post.serial_offset),
          .stamp = wrap<kStampBits>(timer_at(now)),
          .cause = is_resend ? ledger.cause : Cause::none,
          .retry = resender.retry_of(ledger, serial)};
}

std::uint16_t Sender::spray(Connection& state, Psn serial) {
  const std::uint16_t own = state.post.entropy;
  const std::uint32_t random = random_.draw();
  return sprayer_.choose(context_of(state).paths,
                         {.own = own,
                          .fresh = static_cast<std::uint16_t>(own + scale(random, spec_.entropies)),
                          .random = static_cast<std::uint16_t>(random),
                          .container = steps(kFirstPsn, serial) / spec_.container_packets,
                          .entropies = spec_.entropies});
}

void Sender::pace(Connection& state, const Header& packet, Cycle now) {
  Pace& pace = context_of(state).pace;
  if (pace.cycles_per_byte == 0) return;
  const auto wait = static_cast<std::int32_t>(pace.charge(packet.length, timer_at(now)));
  // A last packet does not keep its connection, unless it is a resend and so may well need another.
  // The next message then finds that it is early.
  const bool is_last = state.remaining == 0 && packet.cause == Cause::none;
  if (wait > kPacerLeadCycles && !is_last) hold_for_pace(state, now);
}

void Sender::hold_for_pace(Connection& state, Cycle now) {
  CongestionContext& context = context_of(state);
  const std::uint32_t wait = context.pace.release_cycle() - kPacerLeadCycles - timer_at(now);
  pacer_.hold(state.post.connection, now + wait + kPacerCycles - 1);
  state.scheduled = context.is_held = true;
}

Sender::Step Sender::hear(const Header& packet, Cycle now) {
  Step step;
  if (packet.kind == Kind::bad) return step;
  if (const auto kind = notice_event(packet.kind)) {
    if (events_.has(*kind)) step.event = event_for(*kind, packet);
    return step;
  }
  Connection* state = active(packet.connection, packet.message);
  if (state == nullptr) return step;

  // An overtaken acknowledgement still tells of its path.
  CongestionContext& context = context_of(*state);
  const std::uint32_t trip = wrap<kStampBits>(timer_at(now) - packet.stamp);
  if (packet.kind != Kind::nak && sprayer_.learn != nullptr) {
    sprayer_.learn(context.paths, {.own = state->post.entropy,
                                   .entropy = packet.entropy,
                                   .trip = trip,
                                   .marked = packet.mark_echo,
                                   .trimmed = packet.kind == Kind::returned});
    context.paths.heard |= packet.kind == Kind::ack;
  }
  Resender& resender = *slots_[packet.connection].resender;
  const Resender::Heard heard = resender.hear(state->ledger, packet);
  if (packet.kind != Kind::returned)
    resender.find_gaps(state->ledger, packet, timer_at(now), context.longest_trip);
  context.longest_trip = std::max(context.longest_trip, trip);
  if (reliable_ && heard.is_news) {
    state->backoff = 0;
    state->deadline = state->ledger.outstanding() != 0 ? deadline_from(*state, now) : kNoCycle;
  }
  // Headers alone can fill a link, and would then go round for ever.
  if (packet.kind == Kind::ack) state->fruitless_trims = 0;
  if (packet.kind == Kind::returned && ++state->fruitless_trims == kMaxFruitlessTrims) {
    state->phase = Phase::abandoned;
  }

  count_flight(*state);
  step.event =
      event(packet.kind == Kind::ack ? EventKind::acked : EventKind::lost, *state, heard.arrived);
  if (step.event.valid) {
    step.event.trip = trip;
    step.event.marked = packet.mark_echo;
  }
  settle(*state, step, now);
  return step;
}

Sender::Step Sender::set_context(const Command& command, Cycle now) {
  CongestionContext& context = find_context(command.connection);
  if (command.op == CommandOp::window) context.window = command.value;
  if (command.op == CommandOp::pace) context.pace.cycles_per_byte = command.value;
  if (command.op == CommandOp::grant)
    context.granted = wrap<kSequenceBits>(context.granted + command.value);
  // The connection that names the context may hold no message.
  Step step;
  context.is_first_waiter(command.connection) ? settle(connections_[command.connection], step, now)
                                              : wake_waiter(context, now);
  return step;
}

Sender::Step Sender::obey(const Command& command, Cycle now) {
  if (command.op == CommandOp::window || command.op == CommandOp::pace ||
      command.op == CommandOp::grant)
    return set_context(command, now);
  Step step;
  Connection* state = active(command.connection, command.message);
  if (state == nullptr) return step;
  if (command.op == CommandOp::allow) state->allowance += command.value;
  if (command.op == CommandOp::abort) state->phase = Phase::abandoned;
  if (command.op == CommandOp::reroute) {
    state->ports = command.ports;
    if (command.value == 1 && state->deadline != kNoCycle && has_asked(*state) &&
        state->ledger.retries != spec_.retries) {
      time_out(*state, step);
    }
    state->backoff = 0;  // the old path's silence says nothing of the new one
  }
  settle(*state, step, now);
  return step;
}

std::uint16_t Sender::take_timer() {
  const std::uint16_t connection = timers_.front().connection;
  timers_.pop();
  return connection;
}

Sender::Step Sender::check_timer(std::uint16_t connection, Cycle now) {
  Connection& state = connections_[connection];
  Step step;
  slots_[connection].timed = false;
  if (state.phase == Phase::active && state.deadline <= now) {
    if (!has_asked(state)) {
      state.deadline = kNoCycle;
    } else if (state.ledger.retries == spec_.retries) {
      state.phase = Phase::abandoned;
    } else {
      time_out(state, step);
    }
  }
  settle(state, step, now);
  return step;
}

void Sender::time_out(Connection& state, Step& step) {
  // The next packet starts the timer again, so a sender that is held back spends no retries.
  state.deadline = kNoCycle;
  slots_[state.post.connection].resender->time_out(state.ledger);
  context_of(state).paths.time_out();
  state.backoff = std::min<std::uint8_t>(state.backoff + 1, kMaxBackoff);
  state.unrequested = 0;
  count_flight(state);
  step.event = event(EventKind::timeout, state);
}

Sender::Step Sender::release(std::uint16_t connection, Cycle now) {
  Connection& state = connections_[connection];
  CongestionContext& context = context_of(state);
  Step step;
  context.is_held = false;
  state.scheduled = context.is_first_waiter(connection);
  settle(state, step, now);
  return step;
}

/// Ends each step: finds what the connection does next.
void Sender::settle(Connection& state, Step& step, Cycle now) {
  const std::uint16_t connection = state.post.connection;
  if (state.phase == Phase::active && state.remaining == 0 && state.ledger.outstanding() == 0) {
    state.phase = Phase::finished;
  }
  count_flight(state);
  take_turn(state, step, now);
  if (state.phase == Phase::active) {
    // Deadlines move at every reply, so they are looked at four times a time-out instead.
    if (state.deadline != kNoCycle && !std::exchange(slots_[connection].timed, true)) {
      timers_.push({now + kPacerCycles + timeout_ / 4, connection});
    }
  } else if (state.phase != Phase::free && !state.scheduled) {
    step.sent = {true, connection, state.phase == Phase::abandoned};
    state.phase = Phase::free;
  }
}

/// A connection that its context holds back joins the end of the context's list. The first of
/// those goes on when the context opens, and its packet then lets the next one try.
void Sender::take_turn(Connection& state, Step& step, Cycle now) {
  const std::uint16_t connection = state.post.connection;
  CongestionContext& context = context_of(state);
  const bool can_go = is_open(context);
  const bool leaves_list = can_go && context.is_first_waiter(connection);
  if (leaves_list) {
    context.has_waiters = context.last_waiter != connection;
    context.first_waiter = state.next_waiter;
    state.scheduled = false;
  }
  if (!state.scheduled && wants_to_send(state)) {
    state.scheduled = true;
    step.ready = can_go && (leaves_list || step.packet || !context.has_waiters);
    if (!step.ready) {
      (context.has_waiters ? connections_[context.last_waiter].next_waiter : context.first_waiter) =
          connection;
      context.last_waiter = connection;
      context.has_waiters = true;
    }
  }
  if (!(leaves_list && step.ready)) wake_waiter(context, now);
}

/// Only a connection's own step has its lane and ports, so the pacer brings it round at once.
void Sender::wake_waiter(CongestionContext& context, Cycle now) {
  if (!context.has_waiters || !is_open(context)) return;
  pacer_.hold(context.first_waiter, now + kPacerCycles);
  context.is_held = true;
}

Event Sender::event(EventKind kind, const Connection& state, std::uint32_t value) {
  if (!events_.has(kind)) return {};
  return {.valid = true,
          .kind = kind,
          .lane = state.post.lane,
          .message = state.post.message,
          .connection = state.post.connection,
          .peer = state.post.destination,
          .peer_connection = state.post.peer_connection,
          .entropy = state.post.entropy,
          .value = value,
          .flight = context_of(state).flight.packets,
          .pending = state.ledger.pending,
          .remaining = state.remaining};
}

}  // namespace weft
