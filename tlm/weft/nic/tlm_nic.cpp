#include "weft/nic/tlm_nic.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

// From the core's pipeline.
constexpr int kEngineToWire = 2;
constexpr int kRequeue = 2;
constexpr int kPinsToEngine = kNicDepth - kEngineToWire;

}  // namespace

TlmNic::TlmNic(const sc_core::sc_module_name& name, const NicSpec& spec, Host& host)
    : Nic(name, spec, host),
      period_(spec.clock.period()),
      intake_((kPinsToEngine + spec.added_cycles()) * period_),
      timers_(spec.ports + 1),
      receiver_(this->spec()) {}

void TlmNic::start() {
  Nic::start();
  ends_ = std::vector<End>(setup().peers.begin(), setup().peers.end());
  sender_ = std::make_unique<Sender>(setup());
}

std::uint64_t TlmNic::packets_inbound() const {
  std::uint64_t packets = 0;
  for (const End& end : ends_) {
    for (std::uint32_t index = end.delivered; index < end.arriving.size(); ++index) {
      packets += end.arriving[index].packet.header.kind == Kind::data ? 1 : 0;
    }
  }
  return packets;
}

void TlmNic::on_packet(int port, const Transmission& arrival) {
  End& end = ends_[port];
  const Time whole = arrival.last_beat(kNicBeatBytes);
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

Time TlmNic::advance(Time until) {
  Time now{};
  try {
    while ((now = std::min(timers_.next_time(), post_due())) < until) step(now);
    deliver_before(until);
  } catch (const Failure& failure) {
    fail(std::min(now, until), failure.what());
  }
  for (const End& end : ends_) {
    if (end.delivered < end.arriving.size()) now = std::min(now, end.arriving[end.delivered].tail);
  }
  return now;
}

// A packet counts as delivered at its last bit, even if the run stops before the NIC acts on it.
void TlmNic::deliver_before(Time until) {
  for (End& end : ends_) {
    while (end.delivered < end.arriving.size() && end.arriving[end.delivered].tail < until) {
      deliver(end.arriving[end.delivered++]);
    }
  }
}

void TlmNic::step(Time now) {
  if (post_due() == now) {
    sender_->open(take_post());
    posts_free_at_ = now + period_;
  }
  while (timers_.next_time() == now && timers_.next_timer() != engine_timer()) {
    take_arrival(timers_.next_timer(), now);
  }
  run_engine(now);
}

void TlmNic::take_arrival(int index, Time now) {
  End& end = ends_[index];
  if (end.delivered == 0) deliver_before(end.arriving.front().tail + Time{1});
  const Header header = end.arriving.front().packet.header;
  end.arriving.pop();
  --end.delivered;
  timers_.set(index, end.arriving.empty()
                         ? kNever
                         : end.arriving.front().last_beat(kNicBeatBytes) + intake_);
  port(index).return_credit(end.returner.free(header.lane, 1), now);

  if (header.kind == Kind::ack) {
    // It took a turn of the engine, two cycles before it can let a packet go.
    engine_free_at_ = std::max(engine_free_at_, now - kRequeue * period_) + period_;
    return follow(header.connection, sender_->acknowledge(header, timer(now)), now);
  }
  const Receiver::Outcome outcome = receiver_.accept(header);
  if (outcome.received.valid) report_received(outcome.received, now);
  if (outcome.ack) {
    end.replies.push(*outcome.ack);
    ++replies_;
  }
}

void TlmNic::follow(std::uint16_t connection, Sender::Next next, Time now) {
  if (next == Sender::Next::ready) sender_->requeue(connection);
  if (next == Sender::Next::done) report_sent(connection, now);
}

void TlmNic::run_engine(Time now) {
  if (now >= engine_free_at_ && issue(now)) engine_free_at_ = now + period_;

  const Time engine_at = replies_ > 0 && engine_free_at_ > now
                             ? engine_free_at_
                             : std::max(engine_free_at_, data_free_at_);
  Time next = kNever;
  starved_ = false;
  for (int index = 0; index < port_count() && (replies_ > 0 || !sender_->idle()); ++index) {
    const End& end = ends_[index];
    if (end.open_at > now || engine_at > now) {
      next = std::min(next, std::max(end.open_at, engine_at));
    } else if (open_lanes(index, now) != spec().lanes().all()) {
      starved_ = true;
      next = std::min(next, port(index).next_credit() + period_);
    }
  }
  timers_.set(engine_timer(), next);
}

bool TlmNic::issue(Time now) {
  for (int index = 0; index < port_count() && replies_ > 0; ++index) {
    Ring<Header>& replies = ends_[index].replies;
    if (replies.empty() || (open_lanes(index, now) & spec().lanes().control()) == 0) continue;
    put(index, replies.front(), now);
    replies.pop();
    --replies_;
    return true;
  }
  if (now < data_free_at_) return false;
  const auto turn = sender_->next([&](int index) { return open_lanes(index, now); });
  if (!turn) return false;
  const Sender::Emission emission = sender_->emit(turn->connection, timer(now));
  put(turn->port, emission.header, now);
  if (sender_->idle() && emission.next == Sender::Next::ready)
    data_free_at_ = now + kRequeue * period_;
  follow(turn->connection, emission.next, now);
  return true;
}

void TlmNic::put(int index, const Header& header, Time now) {
  End& end = ends_[index];
  end.credits.charge(header.lane, header.length);
  const Time earliest = std::max(now + kEngineToWire * period_, end.beats_end);
  end.beats_end = earliest + divide_up<int>(header.length, kNicBeatBytes) * period_;
  const Rate rate = emit(index, 0, header, earliest).rate;
  // The wire takes a beat before it sends the beat's first byte.
  const Time end_of_packet = std::max(port(index).wire().free_at(), end.beats_end);
  end.open_at = end_of_packet - rate.time_of(kNicStagedBytes + kNicBeatBytes);
}

LaneSet TlmNic::open_lanes(int index, Time now) {
  End& end = ends_[index];
  if (end.open_at > now) return 0;
  // A credit counts from the cycle after it arrives.
  Port& out = port(index);
  while (out.next_credit() + period_ <= now) end.credits.update(out.take_credit());
  return end.credits.open_lanes();
}

}  // namespace weft
