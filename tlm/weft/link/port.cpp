#include "weft/link/port.hpp"

#include <fmt/format.h>

#include <bit>
#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/link/device.hpp"
#include "weft/link/sockets.hpp"
#include "weft/protocol/counters.hpp"

namespace weft {

Port::Port(Device& owner, int index, const BufferSpec& buffer)
    : owner_(owner),
      index_(index),
      sockets_(std::make_unique<Sockets>("port" + std::to_string(index), *this)),
      buffer_(buffer),
      checker_(buffer) {}

Port::~Port() = default;

void Port::attach(const LinkSpec& link, const BufferSpec& peer) {
  const auto refuse = [&](const char* why) {
    throw std::invalid_argument(owner_.label() + " port " + std::to_string(index_) + ": " + why);
  };
  if (attached_) refuse("it already has a link");
  if (link.delay <= Time{}) refuse("a link needs a delay");
  if (peer.lanes != buffer_.lanes) refuse("the two ends of its link differ in their lanes");
  if (link.retries && (buffer_.framed_beat == 0 || peer.framed_beat != buffer_.framed_beat ||
                       !buffer_.uses_credit())) {
    refuse("link retry needs two routers that give credit, with beats of one size");
  }
  if (link.retries) retries_ = std::make_unique<RetryChecker>(buffer_.framed_beat);
  statistics_.last_losses.resize(link.outages.size());
  attached_ = true;
  wire_ = Wire(link);
  checker_ = CreditChecker(peer);
}

void Port::warm_up() const {
  prefetch(*this);
  prefetch(*sockets_);
  if (far_end_ != nullptr) prefetch(*far_end_);
}

Departure Port::send(const Packet& packet, Time earliest, Rate rate, const Frame& frame) {
  const Header& header = packet.header;
  if (!attached_) fail(earliest, "has no link, yet sends", &header);
  if (!peer_buffer().uses_credit()) {
    if (!pauses_.allows(header)) fail(earliest, "ignores a pause, with", &header);
  } else if (!checker_.spend(header.lane, header.length)) {
    fail(earliest, "overdraws its credit with", &header);
  }
  count_tx(statistics_.counters, header);
  if (retries_) retries_->enter(packet, frame);
  const Departure departure = transmit(packet, earliest, rate, frame);
  const LaneSet closed = closed_lanes();
  if (StallMeter* meter = meter_for(closed))
    meter->sent(header.lane, departure.start, departure.end, closed);
  return departure;
}

StallMeter* Port::meter_for(LaneSet closed) {
  if (closed != 0 && !stalls_)
    stalls_ = std::make_unique<StallMeter>(buffer_.lanes.data, wire_.free_at());
  return stalls_.get();
}

void Port::note_credit(Time arrival) {
  // A credit closes no lane.
  if (!stalls_ && peer_buffer().uses_credit()) return;
  const LaneSet closed = closed_lanes();
  if (StallMeter* meter = meter_for(closed)) meter->heard(arrival, closed);
}

Departure Port::replay(const Header& header, const Frame& frame, Time earliest) {
  if (!retries_) fail(earliest, "has no link retry, yet replays", &header);
  const Packet packet = retries_->repeated(header, frame);
  count({Incident::Kind::replay, Reason::gap, header.kind == Kind::data});
  return transmit(packet, earliest, link().rate_at(wire_.start_for(earliest)), frame);
}

Departure Port::transmit(const Packet& packet, Time earliest, Rate rate, const Frame& frame) {
  const Time start = wire_.start_for(earliest);
  Transmission transmission = wire_.transmit(packet, earliest, rate);
  statistics_.busy += wire_.free_at() - start;
  transmission.packet.metadata.wire += link().delay;
  if (retries_) {
    transmission.frame = frame;
    settle_fate(transmission, start);
    sockets_->send(transmission);
  } else if (const auto harm = impairments_.strike(link(), transmission, start)) {
    lose(transmission, harm->reason, start);
  } else {
    sockets_->send(transmission);
  }
  const Departure departure{start, wire_.free_at(), rate, packet.bad};
  for (const auto& observer : owner_.departure_observers_) observer(index_, packet, departure);
  return departure;
}

/// To a link layer a packet that vanishes looks like one with a damaged header.
void Port::settle_fate(Transmission& transmission, Time start) {
  using Fate = Transmission::Fate;
  const Frame& frame = transmission.frame;
  const auto harm = frame.last_try ? Impairments::Harm{Reason::link_down}
                                   : impairments_.strike(link(), transmission, start);
  if (harm) transmission.error_bit = harm->bit;
  if (!retries_->is_awaited(frame)) {
    transmission.fate = Fate::discarded;
    return;
  }
  if (!harm || frame.last_try) retries_->settle();
  if (!harm) return;
  transmission.fate = harm->bit < 8 * buffer_.framed_beat ? Fate::discarded : Fate::damaged;
  if (frame.last_try) return lose(transmission, harm->reason, start);
  count({Incident::Kind::damage, harm->reason, transmission.packet.header.kind == Kind::data});
}

void Port::lose(const Transmission& transmission, Reason reason, Time start) {
  const Header& header = transmission.packet.header;
  count({transmission.packet.bad ? Incident::Kind::discard : Incident::Kind::drop, reason,
         header.kind == Kind::data});
  if (reason == Reason::link_down) {
    const std::vector<Outage>& outages = link().outages;
    const auto later = std::ranges::upper_bound(outages, transmission.tail, {}, &Outage::from);
    if (later == outages.begin()) fail(start, "has a link that is up, yet gives up on", &header);
    statistics_.last_losses[later - outages.begin() - 1] = start;
  }
  // The far end would discard it and free its cells at once.
  if (!peer_buffer().uses_credit()) return;
  const Time arrival = transmission.tail + link().delay;
  const bool is_first = arrival < next_credit();
  refunds_.push({{true, header.lane, peer_buffer().cells_of(header.length)}, arrival});
  if (is_first) owner_.on_credit(index_, arrival);
}

void Port::return_receipt(const Receipt& receipt, Time at) {
  if (!retries_) fail(at, "has no link retry, yet returns a receipt");
  sockets_->send(ReceiptReturn{receipt, at + link().delay});
}

Receipt Port::take_receipt() {
  const Receipt receipt = receipts_.front().receipt;
  receipts_.pop();
  return receipt;
}

void Port::return_credit(const Credit& credit, Time at) {
  if (!attached_) fail(at, "has no link, yet returns credit");
  if (!buffer_.uses_credit()) {
    for (int lanes = std::popcount(credit.total & ~pausing_); lanes > 0; --lanes) {
      count({Incident::Kind::pause, Reason::xoff});
    }
    pausing_ = credit.total;
  }
  sockets_->send(CreditReturn{credit, at + link().delay + buffer_.response});
}

Credit Port::take_credit() {
  const bool is_refund = first_of(refunds_) < first_of(credits_);
  Ring<CreditReturn>& source = is_refund ? refunds_ : credits_;
  auto [credit, arrival] = source.front();
  source.pop();
  if (!peer_buffer().uses_credit()) {
    pauses_.hear(credit.total);
    note_credit(arrival);
    return credit;
  }
  if (credit.lane >= peer_buffer().lanes.count()) fail(arrival, "gets credit for no lane");
  // The device is given one running total, of what the far end has freed and the link has lost.
  if (is_refund) refunded_[credit.lane] += credit.total;
  credit.total = wrap<kCreditBits>(
      credit.total + (is_refund ? checker_.heard(credit.lane) : refunded_[credit.lane]));
  if (!checker_.refund(credit)) fail(arrival, "gets back more credit than it spent");
  note_credit(arrival);
  return credit;
}

void Port::receive(const Transmission& transmission) {
  const Header& header = transmission.packet.header;
  if (transmission.head < owner_.horizon()) {
    fail(transmission.head, "gets, sooner than its link's delay allows,", &header);
  }
  if (header.lane >= buffer_.lanes.count() || header.length < kHeaderBytes) {
    fail(transmission.head, "gets an impossible lane or length in", &header);
  }
  if (transmission.fate != Transmission::Fate::discarded) count_rx(statistics_.counters, header);
  owner_.on_packet(index_, transmission);
}

void Port::receive(const CreditReturn& credit) {
  if (credit.arrival < owner_.horizon()) {
    fail(credit.arrival, "gets a credit sooner than its link's delay allows");
  }
  const bool is_first = credit.arrival < next_credit();
  credits_.push(credit);
  if (is_first) owner_.on_credit(index_, credit.arrival);
}

void Port::receive(const ReceiptReturn& receipt) {
  if (receipt.arrival < owner_.horizon()) {
    fail(receipt.arrival, "gets a receipt sooner than its link's delay allows");
  }
  receipts_.push(receipt);
  if (receipts_.size() == 1) owner_.on_receipt(index_, receipt.arrival);
}

void Port::fail(Time at, const char* what, const Header* packet) const {
  throw Failure(fmt::format("{} port {} {}{}, at {}", owner_.label(), index_, what,
                            packet != nullptr ? " " + to_string(*packet) : "", to_string(at)));
}

void connect(Port& one, Port& other, const LinkSpec& link) {
  one.attach(link, other.buffer());
  other.attach(link, one.buffer());
  one.sockets().bind(other.sockets());
  one.far_end_ = &other;
  other.far_end_ = &one;
}

}  // namespace weft
