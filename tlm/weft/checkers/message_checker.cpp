#include "weft/checkers/message_checker.hpp"

#include <fmt/format.h>

#include <utility>

#include "weft/base/failure.hpp"

namespace weft {

MessageChecker::MessageChecker(const NicSpec& spec)
    : spec_(spec),
      reliable_(spec.reliable()),
      acknowledged_(spec.acknowledged()),
      counts_retries_(spec.recovery == "dcp"),
      keeps_no_gaps_(spec.recovery == "go-back-n") {}

void MessageChecker::posted(const Post& post) {
  if (reliable_ && post.serial_offset != 0)
    throw Failure("the host posts a serial offset, with recovery");
  if (post.connection >= spec_.connections || post.lane >= spec_.data_lanes || post.bytes == 0) {
    throw Failure(
        "the host posts an empty message, or names a connection or lane that is not there");
  }
  if (post.connection >= outgoing_.size()) outgoing_.resize(post.connection + 1);
  Outgoing& message = outgoing_[post.connection];
  if (!(message.on_wire || message.abandoned) || !message.reported) {
    throw Failure(fmt::format("the host posts on connection {}, which is in use", post.connection));
  }
  message.post = post;
  message.tally.clear();
  message.departed = message.acknowledged = 0;
  message.on_wire = message.reported = message.abandoned = false;
}

void MessageChecker::departed(const Header& packet) {
  if (packet.kind != Kind::data) return;
  const std::uint16_t connection = packet.reply_connection;
  const bool is_resend = reliable_ && packet.cause != Cause::none;
  if (connection < outgoing_.size() && reliable_ &&
      packet.message != outgoing_[connection].post.message) {
    return;  // it was staged before its message ended
  }
  if (connection >= outgoing_.size() || (outgoing_[connection].on_wire && !reliable_)) {
    fail_on(packet, "belongs to no posted message");
  }
  Outgoing& message = outgoing_[connection];
  const Post& post = message.post;
  if (packet.source != spec_.address || packet.destination != post.destination ||
      packet.connection != post.peer_connection || packet.lane != post.lane ||
      packet.payload > spec_.payload ||
      packet.length != wire_length(packet.payload, spec_.overhead)) {
    fail_on(packet, "is not as it was posted");
  }
  // On several ports, a resend can leave before the packet that it repeats.
  const bool is_repeat = reliable_ && message.tally.has(packet.serial);
  if (is_repeat != is_resend && spec_.ports == 1) {
    fail_on(packet,
            is_repeat ? "is sent twice, and does not say so" : "is resent, and was never sent");
  }
  if (is_repeat) return;
  // With recovery, lost packets leave the window in ways that the link does not show.
  if (++message.departed - message.acknowledged > spec_.window && spec_.window != 0 && !reliable_) {
    fail_on(packet, "is beyond the window");
  }

  const bool alone = packet.opens && packet.closes && message.departed == 1 && !reliable_;
  message.on_wire = alone || message.tally.add(packet, false);
  const std::uint64_t bytes = alone ? packet.payload : message.tally.bytes();
  if (message.on_wire ? bytes != post.bytes : bytes > post.bytes) {
    throw Failure(fmt::format("connection {} sends {} bytes of a message of {}", connection, bytes,
                              post.bytes));
  }
}

void MessageChecker::sent(const Sent& report) {
  const std::uint16_t connection = report.connection;
  const bool is_awaited = connection < outgoing_.size() && !outgoing_[connection].reported;
  const auto is_acknowledged = [](const Outgoing& message) {
    return message.on_wire && message.acknowledged == message.departed;
  };
  if (!is_awaited ||
      (report.abandoned ? !reliable_ : acknowledged_ && !is_acknowledged(outgoing_[connection]))) {
    throw Failure(fmt::format("connection {} is reported sent too soon or twice", connection));
  }
  outgoing_[connection].reported = true;
  outgoing_[connection].abandoned = report.abandoned;
}

void MessageChecker::arrived(const Header& packet) {
  if (packet.destination != spec_.address && !groups_.contains(packet.destination)) {
    fail_on(packet, "arrives at the wrong host");
  }
  if (packet.kind == Kind::ack) note_acknowledgement(packet);
}

bool MessageChecker::kept(const Header& packet) {
  if (packet.opens && packet.closes && !reliable_) {
    whole_.push({true, packet.source, packet.connection, packet.payload});
    return true;
  }
  if (packet.connection >= spec_.connections) {
    fail_on(packet, "names a connection that is not there");
  }
  if (packet.connection >= incoming_.size()) incoming_.resize(packet.connection + 1);
  Incoming& incoming = incoming_[packet.connection];
  if (reliable_ && incoming.message != packet.message) incoming = {.message = packet.message};
  MessageTally& tally = incoming.tally;
  if (counts_retries_ && !incoming.completed && tally.has(packet.serial)) return false;

  const bool is_whole = tally.add(packet, in_order_ && !reliable_);
  if (keeps_no_gaps_ && !tally.is_gapless()) fail_on(packet, "is kept out of order");
  if (is_whole) whole_.push({true, packet.source, packet.connection, tally.bytes()});
  if (is_whole && !reliable_) tally.clear();
  return true;
}

void MessageChecker::note_acknowledgement(const Header& ack) {
  if (ack.connection >= outgoing_.size()) return;
  Outgoing& message = outgoing_[ack.connection];
  const std::uint32_t news = wrap<kSequenceBits>(ack.serial - kFirstPsn - message.acknowledged);
  if (ack.message == message.post.message && news <= message.departed - message.acknowledged) {
    message.acknowledged += news;
  }
}

void MessageChecker::received(const Received& completion) {
  if (completion.connection < incoming_.size()) incoming_[completion.connection].completed = true;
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
  // Only a sender that has given up excuses DCP, and the fabric's audit sees both ends.
  if (!whole_.empty() && !counts_retries_) {
    throw Failure(fmt::format("a message from host {} arrived whole, and was never reported",
                              whole_.front().source));
  }
  for (const Outgoing& message : outgoing_) {
    if (!(message.reported && (message.on_wire || message.abandoned)) &&
        (reliable_ || !has_losses_)) {
      throw Failure(fmt::format("the message on connection {} stalled with nothing in its way",
                                message.post.connection));
    }
  }
  for (std::size_t connection = 0; connection < incoming_.size(); ++connection) {
    if (!incoming_[connection].tally.empty() && !reliable_ && !has_losses_) {
      throw Failure(fmt::format("the message arriving on connection {} lost packets", connection));
    }
  }
}

}  // namespace weft
