#include "weft/link/port.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/cycle/core.hpp"
#include "weft/link/device.hpp"
#include "weft/link/sockets.hpp"

namespace weft {

Port::Port(Device& owner, int index, const BufferSpec& buffer)
    : owner_(owner),
      index_(index),
      sockets_(std::make_unique<Sockets>("port" + std::to_string(index), *this)),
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
  attached_ = true;
  wire_ = Wire(link);
  checker_ = CreditChecker(peer);
}

Departure Port::send(const Packet& packet, Time earliest, Rate rate) {
  const Header& header = packet.header;
  if (!attached_) fail(earliest, "has no link, yet sends", &header);
  if (!checker_.spend(header.lane, header.length))
    fail(earliest, "overdraws its credit with", &header);
  const Time start = wire_.start_for(earliest);
  const Transmission transmission = wire_.transmit(packet, earliest, rate);
  count_tx(statistics_.counters, header);
  statistics_.busy += wire_.free_at() - start;
  sockets_->send(transmission);
  return {start, wire_.free_at(), rate};
}

void Port::return_credit(const Credit& credit, Time at) {
  if (!attached_) fail(at, "has no link, yet returns credit");
  sockets_->send(CreditReturn{credit, at + link().delay});
}

Credit Port::take_credit() {
  const CreditReturn& returned = credits_.front();
  credits_.pop();
  if (!checker_.refund(returned.credit))
    fail(returned.arrival, "gets back more credit than it spent");
  return returned.credit;
}

void Port::receive(const Transmission& transmission) {
  const Header& header = transmission.packet.header;
  if (transmission.head < owner_.horizon()) {
    fail(transmission.head, "gets, sooner than its link's delay allows,", &header);
  }
  if (header.lane >= buffer_.lanes.count() || header.length < kHeaderBytes) {
    fail(transmission.head, "gets an impossible lane or length in", &header);
  }
  count_rx(statistics_.counters, header);
  owner_.on_packet(index_, transmission);
}

void Port::receive(const CreditReturn& credit) {
  if (credit.arrival < owner_.horizon()) {
    fail(credit.arrival, "gets a credit sooner than its link's delay allows");
  }
  credits_.push(credit);
  if (credits_.size() == 1) owner_.on_credit(index_, credit.arrival);
}

void Port::fail(Time at, const char* what, const Header* packet) const {
  throw Failure(fmt::format("{} port {} {}{}, at {}", owner_.label(), index_, what,
                            packet != nullptr ? " " + to_string(*packet) : "", to_string(at)));
}

void connect(Port& one, Port& other, const LinkSpec& link) {
  one.attach(link, other.buffer());
  other.attach(link, one.buffer());
  one.sockets().bind(other.sockets());
}

}  // namespace weft
