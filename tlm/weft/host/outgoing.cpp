#include "weft/host/outgoing.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

/// Once all its packets are there, a message needs no command before each resend.
constexpr std::uint64_t kFreeResends = 1 << 20;

}  // namespace

Outgoing::Outgoing(DmaMessage message, const NicSpec& nic)
    : message_(std::move(message)),
      payload_(nic.payload),
      reliable_(nic.reliable()),
      packets_(
          std::max<std::uint64_t>(divide_up<std::uint64_t>(message_.post.bytes, payload_), 1)) {}

std::int64_t Outgoing::next_bytes() const {
  return std::min<std::int64_t>(payload_, message_.post.bytes - begun_ * payload_);
}

Outgoing::Blank Outgoing::begin_packet() {
  Transaction transaction = message_.transaction;
  transaction.offset = begun_ * payload_;
  const auto body = std::make_shared<Bytes>(kTransactionBytes + next_bytes());
  std::memcpy(body->data(), &transaction, sizeof transaction);
  bodies_.emplace_back();
  return {begun_++, body};
}

void Outgoing::fill(const Blank& packet, bool is_sound) {
  if (!is_sound) (*packet.body)[offsetof(Transaction, status)] = std::byte{message_.fault};
  bodies_[packet.number - dropped_] = packet.body;
  while (filled_ < begun_ && bodies_[filled_ - dropped_]) ++filled_;
}

Body Outgoing::body_of(Psn serial) const {
  return place_of(serial) < bodies_.size() ? bodies_[place_of(serial)] : nullptr;
}

void Outgoing::depart(const Header& packet) {
  is_open_ = true;
  ++(packet.cause == Cause::none ? departed_ : resent_);
  if (reliable_) return;
  bodies_.at(place_of(packet.serial)) = nullptr;
  for (; dropped_ < filled_ && !bodies_.front(); ++dropped_) bodies_.pop_front();
}

void Outgoing::acknowledge(Psn first_missing) {
  const std::uint32_t count = place_of(first_missing);
  if (!reliable_ || count > filled_ - dropped_) return;
  bodies_.erase(bodies_.begin(), bodies_.begin() + count);
  dropped_ += count;
}

std::uint32_t Outgoing::take_allowance() {
  if (!is_open_) return 0;
  // A resend uses up an allowance too, so each is made good once it has left.
  const std::uint64_t there = filled_ + resent_ + (reliable_ && is_filled() ? kFreeResends : 0);
  return static_cast<std::uint32_t>(there - std::exchange(allowed_, there));
}

}  // namespace weft
