#include "weft/checkers/message_checker.hpp"

#include <fmt/core.h>

#include <utility>

#include "weft/base/failure.hpp"

namespace weft {

void MessageChecker::posted(const Post& post) {
  if (post.connection >= spec_.connections || post.lane >= spec_.data_lanes || post.bytes == 0) {
    throw Failure(
        "the host posts an empty message, or names a connection or lane that is not there");
  }
  if (post.connection >= outgoing_.size()) outgoing_.resize(post.connection + 1);
  Outgoing& message = outgoing_[post.connection];
  if (!message.on_wire || !message.reported) {
    throw Failure(fmt::format("the host posts on connection {}, which is in use", post.connection));
  }
  message.post = post;
  message.tally.clear();
  message.departed = message.acknowledged = 0;
  message.on_wire = message.reported = false;
}

void MessageChecker::departed(const Header& packet) {
  if (packet.kind == Kind::ack) return;
  const std::uint16_t connection = packet.reply_connection;
  if (connection >= outgoing_.size() || outgoing_[connection].on_wire) {
    throw Failure(to_string(packet) + " belongs to no posted message");
  }
  Outgoing& message = outgoing_[connection];
  const Post& post = message.post;
  if (packet.source != spec_.address || packet.destination != post.destination ||
      packet.connection != post.peer_connection || packet.lane != post.lane ||
      packet.payload > spec_.payload ||
      packet.length != wire_length(packet.payload, spec_.overhead)) {
    throw Failure(to_string(packet) + " is not as it was posted");
  }
  if (++message.departed - message.acknowledged > spec_.window && spec_.window != 0) {
    throw Failure(to_string(packet) + " is beyond the window");
  }

  const bool alone = packet.opens && packet.closes && message.departed == 1;
  message.on_wire = alone || message.tally.add(packet, false);
  const std::uint64_t bytes = alone ? packet.payload : message.tally.bytes();
  if (message.on_wire ? bytes != post.bytes : bytes > post.bytes) {
    throw Failure(fmt::format("connection {} sends {} bytes of a message of {}", connection, bytes,
                              post.bytes));
  }
}

void MessageChecker::sent(std::uint16_t connection) {
  const bool known = connection < outgoing_.size() && !outgoing_[connection].reported;
  if (!known || (spec_.window != 0 &&
                 (!outgoing_[connection].on_wire ||
                  outgoing_[connection].acknowledged != outgoing_[connection].departed))) {
    throw Failure(fmt::format("connection {} is reported sent too soon or twice", connection));
  }
  outgoing_[connection].reported = true;
}

void MessageChecker::arrived(const Header& packet) {
  if (packet.destination != spec_.address) {
    throw Failure(to_string(packet) + " arrives at the wrong host");
  }
  if (packet.kind == Kind::ack) return note_acknowledgement(packet);

  std::uint64_t bytes = packet.payload;
  if (!packet.opens || !packet.closes) {
    if (packet.connection >= spec_.connections) {
      throw Failure(to_string(packet) + " names a connection that is not there");
    }
    if (packet.connection >= incoming_.size()) incoming_.resize(packet.connection + 1);
    MessageTally& tally = incoming_[packet.connection];
    if (!tally.add(packet, in_order_)) return;
    bytes = tally.bytes();
    tally.clear();
  }
  whole_.push({true, packet.source, packet.connection, bytes});
}

void MessageChecker::note_acknowledgement(const Header& ack) {
  if (ack.connection >= outgoing_.size()) return;
  Outgoing& message = outgoing_[ack.connection];
  const std::uint32_t news = wrap<kSequenceBits>(ack.serial - message.acknowledged);
  if (ack.message == message.post.message && news <= message.departed - message.acknowledged) {
    message.acknowledged += news;
  }
}

void MessageChecker::received(const Received& completion) {
  for (std::uint32_t index = 0; index < whole_.size(); ++index) {
    if (whole_[index] != completion) continue;
    std::swap(whole_[index], whole_.front());
    return whole_.pop();
  }
  throw Failure(
      fmt::format("{} bytes from host {} on connection {} are reported whole, and are not",
                  completion.bytes, completion.source, completion.connection));
}

void MessageChecker::audit() const {
  if (!whole_.empty()) {
    throw Failure(fmt::format("a message from host {} arrived whole, and was never reported",
                              whole_.front().source));
  }
  for (const Outgoing& message : outgoing_) {
    if (!message.on_wire || !message.reported) {
      throw Failure(fmt::format("the message on connection {} stalled with nothing in its way",
                                message.post.connection));
    }
  }
  for (std::size_t connection = 0; connection < incoming_.size(); ++connection) {
    if (!incoming_[connection].empty()) {
      throw Failure(fmt::format("the message arriving on connection {} lost packets", connection));
    }
  }
}

}  // namespace weft
