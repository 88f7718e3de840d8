#include "weft/transactors/clocked.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/protocol/difference.hpp"

namespace weft {
namespace {

/// A core that asks for this many cycles, with nothing moving on its pins, will never stop.
/// The longest honest silence is a NIC taking in a backlog of acknowledgements.
constexpr Cycle kMostSilentTicks = 1 << 20;
/// The model keeps times where RTL has registers, and those need their clock for a while longer.
constexpr Cycle kSettleCycles = kSharedDepth;

}  // namespace

template <class Kind>
void Clocked<Kind>::start() {
  Kind::start();
  edges_ = TimeGrid(this->spec().clock.period());
  inputs_.ports.resize(this->port_count());
  due_.assign(this->port_count(), kNever);
  for (int index = 0; index < this->port_count(); ++index) {
    const LinkSpec& link = this->port(index).link();
    inputs_.ports[index].tx_speed = link.rate.mbps();
    if (link.retries) retrying_.push_back(index);
    if (!link.changes.empty() || !link.outages.empty()) varying_.push_back(index);
  }
  core_->reset(this->setup());
  outputs_ = &core_->outputs();
  inputs_.dma.resize(outputs_->dma.size());
  if constexpr (kIsNic) {
    if (this->spec().dma == inputs_.dma.empty())
      throw std::invalid_argument(this->label() + ": its core should come from make_core(spec)");
    if (this->spec().reliable()) untaken_.resize(this->port_count());
  }
  const std::optional<BodySkipping> skipping = skips_ ? core_->skip_bodies(*this) : std::nullopt;
  skips_bodies_ = skipping.has_value();
  const int beat_bytes = this->beat_bytes();
  phys_.assign(
      this->port_count(),
      {Deserialiser(beat_bytes, skipping ? skipping->lead_beats : kMaxPacketBytes, edges_.step()),
       Serialiser(beat_bytes, edges_.step(), skipping)});
  if constexpr (!kIsNic) this->wake_by(this->next_route_change());
}

template <class Kind>
void Clocked<Kind>::add_arrival(int port, const Transmission& arrival, PacketHandle handle) {
  phys_[port].rx.add(arrival, handle);
  expect(port, phys_[port].rx.due());
  this->wake_by(phys_[port].rx.due());
}

template <class Kind>
void Clocked<Kind>::on_credit(int port, Time arrival) {
  expect(port, arrival);
  this->wake_by(arrival);
}

template <class Kind>
void Clocked<Kind>::expect(int port, Time at) {
  expecting_.add(port);
  due_[port] = std::min(due_[port], at);
  first_due_ = std::min(first_due_, at);
}

template <class Kind>
void Clocked<Kind>::plan(int index) {
  const Port& port = this->port(index);
  const PortOutputs& out = outputs_->ports[index];
  Time at = std::min(phys_[index].rx.due(), port.next_credit());
  if (out.tx.valid()) at = std::min(at, phys_[index].tx.ready_at());
  if (!skips_bodies_) at = std::min(at, port.next_receipt());
  if (skips_bodies_ && (out.credit.valid || out.routed.valid)) at = Time{};
  due_[index] = at;
  expecting_.set(index, at != kNever);
  first_due_ = std::min(first_due_, at);
}

template <class Kind>
Cycle Clocked<Kind>::next_cycle() const {
  const Time next_edge = time_of(cycle_ + 1);
  if (outputs_->wake <= cycle_ + 1 || first_due_ <= next_edge) return cycle_ + 1;
  Time next = std::min(first_due_, outputs_->wake == kNoCycle ? kNever : time_of(outputs_->wake));
  if constexpr (kIsNic) {
    next = std::min({next, this->next_post(), this->next_alarm(), this->next_drain(),
                     varying_.empty() ? kNever : this->next_flip(time_of(cycle_)),
                     outputs_->command_ready ? this->next_command() : kNever});
  } else {
    next = std::min(next, this->next_route_change());
  }
  if (next == kNever) return !skips_ && cycle_ < settled_at_ ? cycle_ + 1 : kNoCycle;
  if (!skips_) next = this->horizon();
  return next <= next_edge ? cycle_ + 1 : edges_.first_from(next);
}

template <class Kind>
[[gnu::flatten]] Time Clocked<Kind>::advance(Time until) {
  const Time prepare_at = this->prepare(until);
  try {
    for (Cycle next = next_cycle(); next != kNoCycle; next = next_cycle()) {
      const Time now = time_of(next);
      if (now >= until) return std::min(now, prepare_at);
      tick(next);
    }
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{} at cycle {} ({}): {}", this->label(), cycle_,
                              to_string(time_of(cycle_)), failure.what()),
                  time_of(cycle_));
  }
  return prepare_at;
}

template <class Kind>
void Clocked<Kind>::tick(Cycle cycle) {
  const bool asked_for = cycle == cycle_ + 1 && outputs_->wake <= cycle;
  cycle_ = cycle;
  const Time now = time_of(cycle);

  const bool moved = exchange_with_ports(now);
  if constexpr (kIsNic) {
    exchange_with_host(now);
  } else {
    for (const int index : retrying_) exchange_receipts(index, now);
    inputs_.route_change = this->next_route_change() <= now ? &this->take_route_change() : nullptr;
  }
  core_->tick(cycle_, inputs_);
  if (moved || outputs_->wake != kNoCycle) settled_at_ = cycle_ + kSettleCycles;
  inputs_.eventful.for_each([&](int index) {
    PortInputs& in = inputs_.ports[index];
    if (in.credit.valid) settled_at_ = cycle_ + kSettleCycles;
    in.rx = {};
    in.credit = {};
    in.tx_ready = false;
    plan(index);
  });
  outputs_->eventful.for_each([&](int index) {
    if (!inputs_.eventful.has(index)) plan(index);
  });

  busy_cycles_ += moved ? 1 : 0;
  if (moved || !asked_for) last_progress_ = cycle_;
  if (cycle_ - last_progress_ > kMostSilentTicks)
    throw Failure("it is busy, yet makes no progress");
}

template <class Kind>
void Clocked<Kind>::exchange_with_host(Time now)
  requires kIsNic
{
  this->ring_host_alarms(now);
  Firmware& firmware = this->firmware();
  firmware.ring_alarms(now);
  if (outputs_->send_event.valid) firmware.take(outputs_->send_event, now);
  if (outputs_->receive_event.valid) this->report_event(outputs_->receive_event, now);
  inputs_.command.valid = false;
  if (outputs_->command_ready && this->next_command() <= now)
    inputs_.command = this->take_command();

  if (outputs_->sent.valid) this->report_sent(outputs_->sent, now);
  if (outputs_->taken.valid) pass_on_taken(outputs_->taken);
  if (outputs_->received.valid) this->report_received(outputs_->received, now);
  inputs_.post.valid = false;
  if (this->next_post() <= now) inputs_.post = this->take_post();
  if (this->dma() != nullptr) exchange_with_buffers(now);
}

template <class Kind>
void Clocked<Kind>::pass_on_taken(const Taken& taken)
  requires kIsNic
{
  if (taken.port >= untaken_.size() || untaken_[taken.port].empty())
    throw Failure("it takes a packet that has not come");
  this->report_taken(taken.port, untaken_[taken.port].front(), taken.kept);
  untaken_[taken.port].pop();
}

template <class Kind>
void Clocked<Kind>::exchange_with_buffers(Time now)
  requires kIsNic
{
  DmaHost& host = *this->dma();
  for (int index = 0; DmaInputs & in : inputs_.dma) {
    const Fetch& fetch = outputs_->dma[index++].fetch;
    in = {fetch.valid && fetch.beat == 0 ? host.body_of(fetch) : Body()};
  }
  for (; host.next_drain() <= now; host.take_drained()) {
    const DmaHost::Slot slot = host.first_drained();
    Drained& pin = inputs_.dma[slot.port].drained;
    if (pin.valid) return;
    pin = {true, slot.lane};
  }
}

template <class Kind>
bool Clocked<Kind>::exchange_with_ports(Time now) {
  for (const int index : varying_) {
    const LinkSpec& link = this->port(index).link();
    inputs_.ports[index].tx_speed = link.rate_at(now).mbps();
    inputs_.ports[index].link_down = link.is_down(now);
  }
  inputs_.eventful.clear();
  if (skips_bodies_ && first_due_ > now) return false;
  first_due_ = kNever;
  bool moved = false;
  for (int index = 0; !skips_bodies_ && index < this->port_count(); ++index)
    moved |= exchange(index, now);
  if (!skips_bodies_) return moved;
  expecting_.for_each([&](int index) {
    if (due_[index] <= now) {
      moved |= exchange(index, now);
    } else {
      first_due_ = std::min(first_due_, due_[index]);
    }
  });
  return moved;
}

template <class Kind>
bool Clocked<Kind>::exchange(int index, Time now) {
  Port& port = this->port(index);
  Phy& phy = phys_[index];
  PortInputs& in = inputs_.ports[index];
  const PortOutputs& out = outputs_->ports[index];
  inputs_.eventful.add(index);

  if constexpr (!kIsNic) {
    if (out.routed.valid) take_routing(phy, out.routed);
  }
  in.tx_ready = phy.tx.offer(out.tx, now);
  if (in.tx_ready) take_beat(index, out, now);
  if (out.credit.valid) port.return_credit(out.credit, now);

  if (port.next_credit() <= now) in.credit = port.take_credit();
  if (phy.rx.due() > now) return in.tx_ready;
  const Transmission& arrival = phy.rx.current();
  in.rx_error = phy.rx.error();
  in.rx_body = &arrival.packet.body;
  in.rx = phy.rx.take(now);
  if (in.rx.index == 0) {
    if (!kIsNic && tells_routing_ && in.rx.handle != kNoHandle) phy.unrouted.push(in.rx.handle);
    in.rx_speed = arrival.rate.mbps();
    in.rx_frame = arrival.frame;
  }
  if constexpr (kIsNic) {
    if (in.rx.last) this->deliver(index, arrival, now);
    if (in.rx.last && !untaken_.empty() && arrival.packet.is_live_data())
      untaken_[index].push(arrival);
  }
  return true;
}

// A core routes each input's packets in order. It scraps only the one that it routed last.
template <class Kind>
void Clocked<Kind>::take_routing(Phy& phy, const Routed& routed)
  requires(!kIsNic)
{
  if (routed.dropped != Refusal::damaged) {
    if (phy.unrouted.empty()) throw Failure("it routes a packet that has not come");
    phy.last_routed = phy.unrouted.front();
    phy.unrouted.pop();
  }
  this->note_routing(phy.last_routed, routed);
}

template <class Kind>
void Clocked<Kind>::take_beat(int index, const PortOutputs& out, Time now) {
  Serialiser& tx = phys_[index].tx;
  if (out.tx.index == 0) {
    const Header& header = *out.tx.header;
    if constexpr (kIsNic) {
      const Body& body = outputs_->dma.empty() ? Body() : outputs_->dma[index].body;
      tx.begin(header, this->emit(index, out.tx.handle, header, out.tx_frame, now, body), now);
    } else {
      if (this->transit().holds(out.tx.handle)) {
        const Resident& resident = this->transit()[out.tx.handle];
        tells_routing_ = resident.output >= 0;
        if (skips_bodies_ && !out.tx.last) tx.follow(resident.arrival);
      }
      tx.begin(header, this->emit(index, out.tx.handle, header, out.tx_frame, now), now);
    }
  }
  tx.take(out.tx, now);
}

template <class Kind>
void Clocked<Kind>::exchange_receipts(int index, Time now) {
  Port& port = this->port(index);
  if (const Receipt& receipt = outputs_->ports[index].receipt; receipt.valid)
    port.return_receipt(receipt, now);
  inputs_.ports[index].receipt = port.next_receipt() <= now ? port.take_receipt() : Receipt{};
}

template <class Kind>
void Clocked<Kind>::audit() {
  Kind::audit();
  for (int index = 0; index < this->port_count(); ++index) {
    if (phys_[index].tx.mid_packet()) {
      this->fail(this->horizon(), fmt::format("port {} never finished its last packet", index));
    }
    const auto wrong =
        first_difference(core_->counters(index), this->port(index).statistics().counters);
    if (wrong) {
      this->fail(this->horizon(), fmt::format("port {} counts {} {}, but its link carried {}",
                                              index, wrong->left, wrong->field, wrong->right));
    }
  }
}

template class Clocked<Switch>;
template class Clocked<Nic>;

}  // namespace weft
