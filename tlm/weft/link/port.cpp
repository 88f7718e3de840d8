#include "weft/link/port.hpp"

#include <fmt/format.h>

#include <bit>
#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/link/device.hpp"
#include "weft/link/sockets.hpp"
#include "weft/protocol/counters.hpp"

namespace weft {
namespace {

const LinkSpec& no_link() {
  static const LinkSpec kLink;
  return kLink;
}

}  // namespace

Port::Port(Device& owner, int index, const BufferSpec& buffer)
    : owner_(owner),
      index_(index),
      lanes_(buffer.lanes.count()),
      wire_(no_link()),
      checker_(buffer),
      buffer_(buffer) {}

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
  if (!link.is_sound() || link.retries) faults_ = std::make_unique<Faults>();
  wire_ = Wire(owner_.keep_link(link));
  checker_ = CreditChecker(peer);
}

void Port::join(Port& far_end) {
  far_end_ = &far_end;
  far_device_ = &far_end.owner_;
  far_index_ = static_cast<std::int16_t>(far_end.index_);
}

Sockets& Port::sockets() {
  if (!sockets_) {
    const std::string name = fmt::format("{}_port{}", owner_.basename(), index_);
    sockets_ = std::make_unique<Sockets>(sc_core::sc_gen_unique_name(name.c_str(), true), *this);
  }
  return *sockets_;
}

template <class Message>
void Port::send_on_socket(const Message& message) {
  if (!sockets_) fail(owner_.horizon(), "has a link, but its sockets are not bound");
  sockets_->send(message);
}

template <class Message>
void Port::pass(const Message& message) {
  far_end_ != nullptr ? far_end_->receive(message) : send_on_socket(message);
}

[[gnu::flatten]] Departure Port::send(PooledPacket packet, Time earliest) {
  Transmission& outgoing = packet->arrival;
  const Header& header = outgoing.packet.header;
  if (!attached_) fail(earliest, "has no link, yet sends", &header);
  if (!peer_buffer().uses_credit()) {
    if (!pauses_.allows(header)) fail(earliest, "ignores a pause, with", &header);
  } else if (!checker_.spend(header.lane, header.length)) {
    fail(earliest, "overdraws its credit with", &header);
  }
  count_tx(statistics_.counters, header);
  if (retries_) {
    retries_->enter(outgoing.packet, outgoing.frame);
  } else {
    outgoing.frame = {};
  }
  const int lane = header.lane;
  const Departure departure = transmit(std::move(packet), earliest);
  const LaneSet closed = closed_lanes();
  if (StallMeter* meter = meter_for(closed))
    meter->sent(lane, departure.start, departure.end, closed);
  return departure;
}

[[gnu::noinline]] void Port::start_metering() {
  stalls_ = std::make_unique<StallMeter>(buffer_.lanes.data, wire_.free_at());
}

void Port::note_credit(Time arrival) {
  // A credit closes no lane.
  if (!stalls_ && peer_buffer().uses_credit()) return;
  const LaneSet closed = closed_lanes();
  if (StallMeter* meter = meter_for(closed)) meter->heard(arrival, closed);
}

Departure Port::replay(const Header& header, const Frame& frame, Time earliest) {
  if (!retries_) fail(earliest, "has no link retry, yet replays", &header);
  const Transmission outgoing{.packet = retries_->repeated(header, frame),
                              .rate = link().rate_at(wire_.start_for(earliest)),
                              .frame = frame};
  count({Incident::Kind::replay, Reason::gap, header.kind == Kind::data});
  return transmit(make_packet(outgoing), earliest);
}

inline Departure Port::transmit(PooledPacket packet, Time earliest) {
  Transmission& outgoing = packet->arrival;
  const Time start = wire_.transmit(outgoing.packet.header.length, earliest, outgoing.rate);
  const Departure departure{start, wire_.free_at(), outgoing.rate, outgoing.packet.bad};
  statistics_.busy += departure.end - start;
  for (const auto& observer : owner_.departure_observers_)
    observer(index_, outgoing.packet, departure);
  outgoing.head = start + link().delay;
  outgoing.tail = departure.end + link().delay;
  outgoing.packet.metadata.wire += link().delay;
  outgoing.error_bit = kNoError;
  outgoing.fate = Transmission::Fate::arrives;
  if (faults_ && !survives(outgoing, start)) return departure;
  packet->input = far_index_;
  if (far_device_ != nullptr && far_device_->wakes_by(outgoing.head) &&
      is_possible(outgoing.packet.header)) {
    far_device_->inbox_.push_back({outgoing.head, std::move(packet)});
  } else {
    pass_at_once(std::move(packet));
  }
  return departure;
}

[[gnu::noinline]] void Port::pass_at_once(PooledPacket packet) {
  if (far_end_ == nullptr) return send_on_socket(packet->arrival);
  far_device_->take_inbox();
  far_end_->receive(std::move(packet));
}

[[gnu::noinline]] bool Port::survives(Transmission& outgoing, Time start) {
  if (retries_) {
    settle_fate(outgoing, start);
    return true;
  }
  const auto harm = faults_->impairments.strike(link(), outgoing, start);
  if (harm) lose(outgoing, harm->reason, start);
  return !harm;
}

/// To a link layer a packet that vanishes looks like one with a damaged header.
void Port::settle_fate(Transmission& transmission, Time start) {
  using Fate = Transmission::Fate;
  const Frame& frame = transmission.frame;
  const auto harm = frame.last_try ? Impairments::Harm{Reason::link_down}
                                   : faults_->impairments.strike(link(), transmission, start);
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
  expect(faults_->refunds, {{true, header.lane, peer_buffer().cells_of(header.length)}, arrival});
}

void Port::expect(Ring<CreditReturn>& source, const CreditReturn& credit) {
  const bool is_first = credit.arrival < next_credit_;
  if (is_first && source.empty()) next_credit_ = credit.arrival;
  source.push(credit);
  if (is_first) owner_.on_credit(index_, credit.arrival);
}

void Port::return_receipt(const Receipt& receipt, Time at) {
  if (!retries_) fail(at, "has no link retry, yet returns a receipt");
  pass(ReceiptReturn{receipt, at + link().delay});
}

Receipt Port::take_receipt() {
  const Receipt receipt = faults_->receipts.front().receipt;
  faults_->receipts.pop();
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
  pass(CreditReturn{credit, at + link().delay + buffer_.response});
}

Credit Port::take_credit() {
  const bool is_refund = next_refund() < first_of(credits_);
  Ring<CreditReturn>& source = is_refund ? faults_->refunds : credits_;
  auto [credit, arrival] = source.front();
  source.pop();
  next_credit_ = std::min(first_of(credits_), next_refund());
  if (!peer_buffer().uses_credit()) {
    pauses_.hear(credit.total);
    note_credit(arrival);
    return credit;
  }
  if (credit.lane >= peer_buffer().lanes.count()) fail(arrival, "gets credit for no lane");
  // The device is given one running total, of what the far end has freed and the link has lost.
  if (is_refund) faults_->refunded[credit.lane] += credit.total;
  if (faults_)
    credit.total += is_refund ? checker_.heard(credit.lane) : faults_->refunded[credit.lane];
  credit.total = wrap<kCreditBits>(credit.total);
  if (!checker_.refund(credit)) fail(arrival, "gets back more credit than it spent");
  note_credit(arrival);
  return credit;
}

[[gnu::noinline]] void Port::receive(const Transmission& transmission) {
  receive(make_packet(transmission, index_));
}

void Port::receive(PooledPacket packet) {
  const Transmission& transmission = packet->arrival;
  const Header& header = transmission.packet.header;
  if (transmission.head < owner_.horizon()) {
    fail(transmission.head, "gets, sooner than its link's delay allows,", &header);
  }
  if (!is_possible(header))
    fail(transmission.head, "gets an impossible lane or length in", &header);
  hand_over(std::move(packet));
}

void Port::hand_over(PooledPacket packet) {
  const Transmission& transmission = packet->arrival;
  if (transmission.fate != Transmission::Fate::discarded)
    count_rx(statistics_.counters, transmission.packet.header);
  owner_.on_packet(std::move(packet));
}

void Port::receive(const CreditReturn& credit) {
  if (credit.arrival < owner_.horizon()) {
    fail(credit.arrival, "gets a credit sooner than its link's delay allows");
  }
  expect(credits_, credit);
}

void Port::receive(const ReceiptReturn& receipt) {
  if (receipt.arrival < owner_.horizon()) {
    fail(receipt.arrival, "gets a receipt sooner than its link's delay allows");
  }
  if (!retries_) fail(receipt.arrival, "has no link retry, yet gets a receipt");
  faults_->receipts.push(receipt);
  if (faults_->receipts.size() == 1) owner_.on_receipt(index_, receipt.arrival);
}

void Port::fail(Time at, const char* what, const Header* packet) const {
  throw Failure(fmt::format("{} port {} {}{}, at {}", owner_.label(), index_, what,
                            packet != nullptr ? ' ' + to_string(*packet) : "", to_string(at)));
}

void connect(Port& one, Port& other, const LinkSpec& link) {
  one.attach(link, other.buffer());
  other.attach(link, one.buffer());
  one.join(other);
  other.join(one);
}

}  // namespace weft
