#include "weft/host/dma_engine.hpp"

#include <stdexcept>

#include "weft/base/failure.hpp"
#include "weft/kernel/alarms.hpp"

namespace weft {

DmaEngine::DmaEngine(NicSpec nic, std::int64_t send_buffer, InitiatorPort& memory)
    : nic_(std::move(nic)), memory_(memory), send_buffer_(send_buffer) {
  if (send_buffer < nic_.payload)
    throw std::invalid_argument("a send buffer needs room for a packet");
}

void DmaEngine::open(int connection, SendingClient& client) {
  senders_.resize(std::max<std::size_t>(senders_.size(), connection + 1));
  outgoing_.resize(senders_.size());
  senders_[connection] = &client;
}

void DmaEngine::open(int connection, ReceivingClient& client) {
  receivers_.resize(std::max<std::size_t>(receivers_.size(), connection + 1));
  receivers_[connection] = &client;
}

void DmaEngine::send(DmaMessage message) {
  const bool reads_memory = message.source && message.post.bytes != 0;
  if (!reads_memory) message.source.reset();
  const NicSpec& nic = nic_for_ ? nic_for_(message.post.destination) : nic_;
  const auto added = std::make_shared<Outgoing>(std::move(message), nic);
  outgoing_.at(added->message().post.connection) = added;
  if (reads_memory) {
    send_buffer_.add(added);
    return read_ahead();
  }
  for (auto data = added->message().data.begin(); !added->is_filled();) {
    const Outgoing::Blank packet = added->begin_packet();
    data = std::ranges::copy_n(data, std::ssize(packet.data()), packet.data().begin()).in;
    fill(added, packet, true);
  }
}

void DmaEngine::read_ahead() {
  while (const std::shared_ptr<Outgoing> message = send_buffer_.reserve()) {
    const Outgoing::Blank packet = message->begin_packet();
    const DmaMessage& asked = message->message();
    memory_.read(*asked.source + (asked.repeats_source ? 0 : packet.number * nic_.payload),
                 packet.data(), [this, message, packet](tlm::tlm_response_status status) {
                   fill(message, packet, status == tlm::TLM_OK_RESPONSE);
                 });
  }
}

void DmaEngine::fill(const std::shared_ptr<Outgoing>& message, const Outgoing::Blank& packet,
                     bool is_sound) {
  const std::uint64_t before = message->filled();
  message->fill(packet, is_sound);
  if (message->filled() == before || message->report) return;
  Post post = message->message().post;
  if (post.destination == nic_.address) return loop_back(message, before, message->filled());
  if (std::exchange(message->is_posted, true)) return allow(*message, kernel_time());
  post.valid = true;
  post.bytes = std::max<std::uint64_t>(post.bytes, 1);  // the NIC sends no empty message
  posts_.push_back({tell_nic(kernel_time()), post});
}

void DmaEngine::loop_back(const std::shared_ptr<Outgoing>& message, std::uint64_t first,
                          std::uint64_t end) {
  call_soon([this, message, first, end, is_last = message->is_filled()] {
    const Post& post = message->message().post;
    for (std::uint64_t number = first; number < end; ++number) {
      const Header header{.source = post.destination,
                          .connection = post.peer_connection,
                          .serial = advanced(kFirstPsn, static_cast<Psn>(number))};
      const Packet packet{.header = header, .body = message->body_of(header.serial)};
      message->depart(header);
      message->acknowledge(advanced(header.serial, 1));
      receiver(post.peer_connection)
          .on_packet({packet}, true, [this, message, bytes = std::ssize(data_of(packet))] {
            release(*message, bytes);
          });
    }
    if (!is_last) return;
    receiver(post.peer_connection)
        .on_whole({true, post.destination, post.peer_connection, post.bytes});
    message->report = Sent{true, post.connection};
    settle(*message);
  });
}

void DmaEngine::allow(Outgoing& message, Time from) {
  const std::uint32_t packets = message.take_allowance();
  if (packets == 0) return;
  const Post& post = message.message().post;
  allowances_.emplace(tell_nic(from), Command{.valid = true,
                                              .op = CommandOp::allow,
                                              .message = post.message,
                                              .connection = post.connection,
                                              .value = packets});
}

void DmaEngine::release(Outgoing& message, std::int64_t bytes) {
  if (message.held == 0) return;  // it is not from memory, or has been given up
  send_buffer_.release(message, bytes);
  read_ahead();
}

void DmaEngine::settle(const Outgoing& message) {
  if (!message.report || !(message.report->abandoned || message.has_departed())) return;
  call_soon([this, report = *message.report] { senders_[report.connection]->on_sent(report); });
}

Outgoing* DmaEngine::find(std::uint16_t connection, std::uint8_t message) const {
  Outgoing* found = connection < outgoing_.size() ? outgoing_[connection].get() : nullptr;
  return found != nullptr && found->message().post.message == message ? found : nullptr;
}

DmaEngine::ReceivingClient& DmaEngine::receiver(std::uint16_t connection) const {
  if (connection < receivers_.size() && receivers_[connection] != nullptr)
    return *receivers_[connection];
  throw Failure("a packet comes on connection " + std::to_string(connection) +
                ", which is no peer's; do both ends have the same `hosts` and `transactions`?");
}

Time DmaEngine::tell_nic(Time from) {
  wake_nic(from + Time{1});
  return from + Time{1};
}

void DmaEngine::join_connections(ContextTables& contexts) const {
  if (watcher_ != nullptr) watcher_->join_connections(contexts);
  for (const auto& [first, count] : joined_) {
    contexts.sending.join_run(first, count);
    contexts.receiving.join_run(first, count);
  }
}

Post DmaEngine::take_post() {
  const Post post = posts_.front().item;
  posts_.pop_front();
  return post;
}

void DmaEngine::departing(const Header& packet, PacketMetadata& metadata) {
  if (watcher_ != nullptr) watcher_->departing(packet, metadata);
  if (find(packet.reply_connection, packet.message) == nullptr) return;
  const std::shared_ptr<Outgoing> message = outgoing_[packet.reply_connection];
  message->depart(packet);
  allow(*message, metadata.sent);
  if (packet.cause != Cause::none) return;
  if (!message->report || !message->report->abandoned) settle(*message);
  if (message->held == 0) return;
  Alarms::instance().set(metadata.sent,
                         [this, message, bytes = packet.payload] { release(*message, bytes); });
}

void DmaEngine::arrived(const Transmission& transmission) {
  if (watcher_ != nullptr) watcher_->arrived(transmission);
}

void DmaEngine::sent(const Sent& message, Time at) {
  if (watcher_ != nullptr) watcher_->sent(message, at);
  Outgoing& ended = *outgoing_.at(message.connection);
  ended.report = message;
  settle(ended);
  if (!message.abandoned) return;
  send_buffer_.remove(ended);
  read_ahead();
}

void DmaEngine::received(const Received& message, Time /*at*/) {
  receiver(message.connection).on_whole(message);
}

void DmaEngine::catch_up() { Alarms::instance().ring(); }

Body DmaEngine::body_of(const Fetch& packet) const {
  static const Body kEmpty = std::make_shared<const Bytes>();
  const Outgoing* message = find(packet.connection, packet.message);
  const Body body = message != nullptr ? message->body_of(packet.serial) : nullptr;
  return body ? body : kEmpty;
}

void DmaEngine::acknowledged(const Header& acknowledgement) {
  if (Outgoing* message = find(acknowledgement.connection, acknowledgement.message))
    message->acknowledge(acknowledgement.serial);
}

void DmaEngine::store(const Transmission& transmission, bool fresh, Slot slot) {
  const Packet& packet = transmission.packet;
  if (!packet.body || packet.body->size() < kTransactionBytes)
    throw Failure(to_string(packet.header) + " is kept, and carries no transaction");
  if (watcher_ != nullptr) watcher_->kept(transmission, fresh);
  most_received_ = std::max(most_received_, received_ += packet.header.payload);
  receiver(packet.header.connection)
      .on_packet(transmission, fresh, [this, slot, bytes = packet.header.payload] {
        received_ -= bytes;
        discard(slot);
      });
}

void DmaEngine::discard(Slot slot) { drained_.push_back({tell_nic(kernel_time()), slot}); }

}  // namespace weft
