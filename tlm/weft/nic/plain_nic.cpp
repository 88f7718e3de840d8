#include "weft/nic/plain_nic.hpp"

#include <algorithm>
#include <bit>

#include "weft/base/failure.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {

void PlainNic::start() {
  Nic::start();
  credits_.emplace(port(0).peer_buffer());
  random_.emplace(setup().spray_seed());
  sprays_ = !Sprayers::get(spec().spray).keeps_order();
}

void PlainNic::accept(PooledPacket packet) {
  wake_by(packet->arrival.tail);
  arriving_.push(std::move(packet));
}

void PlainNic::on_credit(int /*port*/, Time arrival) {
  if (is_starved_) wake_by(arrival);
}

Time PlainNic::next_send() const {
  if (waiting_lanes_ == 0) return kNever;
  return std::max(is_starved_ ? port(0).next_credit() : tried_at_, port(0).wire().free_at());
}

[[gnu::flatten]] Time PlainNic::advance(Time until) {
  const Time next_arrival = take_inbox(until);
  Time now{};
  try {
    while ((now = std::min(next_post(), next_send())) < until) {
      if (next_post() != now) {
        send(now);
        continue;
      }
      const Post post = take_post();
      waiting_[post.lane].push(post);
      waiting_lanes_ |= 1U << post.lane;
      tried_at_ = now;
      is_starved_ = false;
    }
    for (; !arriving_.empty() && arriving_.front()->arrival.tail < until; arriving_.pop()) {
      const PooledPacket packet = std::move(arriving_.front());
      const Transmission& arrival = packet->arrival;
      const Header& header = arrival.packet.header;
      deliver(0, arrival, arrival.tail);
      port(0).return_credit(returner_.free(header.lane, 1), arrival.tail);
      if (arrival.packet.is_live_data())
        report_received({true, header.source, header.connection, header.payload}, arrival.tail);
    }
  } catch (const Failure& failure) {
    fail(std::min(now, until), failure.what());
  }
  return std::min(
      {now, next_arrival, arriving_.empty() ? kNever : arriving_.front()->arrival.tail});
}

void PlainNic::send(Time now) {
  tried_at_ = now;
  const LaneSet ready = port(0).open_lanes(*credits_, now) & waiting_lanes_;
  is_starved_ = ready == 0;
  if (is_starved_) return;
  const LaneSet later = ready & ~((2U << last_lane_) - 1);
  last_lane_ = std::countr_zero(later != 0 ? later : ready);
  Ring<Post>& posts = waiting_[last_lane_];
  const Header header = header_of(posts.front());
  posts.pop();
  if (posts.empty()) waiting_lanes_ &= ~(1U << last_lane_);
  credits_->charge(header.lane, header.length);
  emit(0, 0, header, {}, now);
  report_sent({true, header.reply_connection}, now);
}

Header PlainNic::header_of(const Post& post) {
  const auto payload = static_cast<std::uint16_t>(post.bytes);
  const std::uint32_t way = sprays_ ? scale(random_->draw(), spec().entropies) : 0;
  return {.destination = post.destination,
          .source = spec().address,
          .length = wire_length(payload, spec().overhead),
          .payload = payload,
          .lane = post.lane,
          .kind = Kind::data,
          .opens = true,
          .closes = true,
          .entropy = static_cast<std::uint16_t>(post.entropy + way),
          .connection = post.peer_connection,
          .reply_connection = post.connection,
          .serial = advanced(kFirstPsn, post.serial_offset)};
}

}  // namespace weft
