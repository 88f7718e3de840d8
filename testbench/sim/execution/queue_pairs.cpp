#include "execution/queue_pairs.hpp"

#include <algorithm>
#include <limits>

#include "collective/relays.hpp"
#include "weft/congestion/congestion_control.hpp"

namespace weft {
namespace {

int messages_for_each_receipt(const QueuePair& pair) { return std::max(pair.slots / 4, 1); }

/// By how far on its peer is, so that a member's receives are spread as evenly as its sends.
std::uint16_t turn_of_ports(const Workload& workload, const QueuePair::Key& key) {
  const Job& job = workload.jobs[key.job];
  std::ptrdiff_t distance = (key.to - key.from + job.ranks()) % job.ranks();
  int activity = 0;
  if (key.group != QueuePair::kSends) {
    const Group& group = job.groups[key.group];
    distance = std::ranges::lower_bound(group.ranks, key.to) -
               std::ranges::lower_bound(group.ranks, key.from);
    distance = (distance + std::ssize(group.ranks)) % std::ssize(group.ranks);
    activity = group.activity;
  }
  return static_cast<std::uint16_t>(distance + key.channel + activity + key.job);
}

/// From a post to its first packet, which may have to be granted.
Time time_to_start(const Plan& plan, const NicSpec& nic) {
  const bool asks_first = ungranted_packets(nic) == 0;
  return plan.hosts.time_to_send() + nic.idle_time() + nic.clock.period() +
         (asks_first ? nic.round_trip + 3 * nic.firmware_latency : Time{});
}

void claim(auto& slots, int first, int count, const auto& slot) {
  slots.resize(std::max<std::size_t>(slots.size(), first + count));
  std::fill_n(slots.begin() + first, count, slot);
}

}  // namespace

QueuePairs::QueuePairs(const Plan& plan, int host, Listener& listener, FastForward* fast_forward)
    : plan_(plan),
      host_(host),
      listener_(listener),
      fast_forward_(fast_forward),
      news_(
          plan.nic_changes.contains(host) ? plan.nic_changes.at(host) : std::vector<RouteChange>(),
          Sprayers::get(plan.nic_spec().spray)) {}

int QueuePairs::open(const QueuePair& pair, bool is_for_receipts) {
  const auto queue = static_cast<int>(outgoing_.size());
  const Connections ends = is_for_receipts ? *pair.receipts : pair.data;
  const int peer = is_for_receipts ? pair.from : pair.to;
  const int network = plan_.network_between(host_, peer);
  const NicSpec& nic = plan_.nic_spec_at(host_, network);
  const int address = pair.ends == QueuePair::Ends::both
                          ? plan_.topology.address(peer)
                          : plan_.traffic.workload.group_addresses[pair.group_address].address;
  Post first{
      .valid = true,
      .destination = address,
      .connection = ends.at_sender,
      .peer_connection = ends.at_receiver,
      .lane = plan_.lane_of((host_ + queue) % plan_.class_lanes, pair.hideable && !is_for_receipts),
      .entropy = static_cast<std::uint16_t>((plan_.seed / "queue pair" / host_ / queue).word())};
  const int slots = is_for_receipts ? 1 : pair.slots;
  const bool awaits_receipts = !is_for_receipts && pair.receipts;
  // A real host's NIC reads ahead, and the read of a descriptor waits behind those reads.
  const std::int64_t lead =
      plan_.topology.rate_of(host_, network).bytes_in(time_to_start(plan_, nic)) +
      plan_.hosts.send_buffer;
  outgoing_.push_back({&pair, is_for_receipts, first,
                       turn_of_ports(plan_.traffic.workload, pair.key), slots,
                       awaits_receipts ? pair.slots : std::numeric_limits<std::uint64_t>::max(),
                       &Sprayers::get(nic.spray), nic.idle_time(), lead});
  claim(send_slots_, ends.at_sender, slots, SendSlot{queue});
  return queue;
}

std::uint64_t QueuePairs::port_of(const Outgoing& queue, Time now) const {
  if (!queue.sprayer->keeps_order()) return 0;
  const int address = queue.first.destination;
  const std::uint64_t changed = news_.ports_to(address, now);
  return queue.sprayer->ports_for(queue.turn_of_ports,
                                  changed != 0 ? changed : plan_.routes[host_].to(address).mask());
}

void QueuePairs::add_outgoing(const QueuePair& pair) {
  const int queue = open(pair, false);
  outgoing_by_key_.emplace_back(pair.key, queue);
  if (fast_forward_ != nullptr) {
    outgoing_[queue].stream = stream_of(plan_, pair);
    fast_forward_->add_source(outgoing_[queue].stream, *this, queue);
  }
  if (pair.receipts) claim(receive_slots_, pair.receipts->at_receiver, 1, ReceiveSlot{queue, true});
}

void QueuePairs::add_incoming(const QueuePair& pair) {
  claim(receive_slots_, pair.data.at_receiver, pair.slots,
        ReceiveSlot{static_cast<int>(incoming_.size())});
  incoming_.push_back({&pair, pair.receipts ? open(pair, true) : -1});
}

void QueuePairs::join_connections(ContextTables& contexts) const {
  for (const Outgoing& queue : outgoing_)
    contexts.sending.join_run(queue.first.connection, queue.slots);
  for (const Incoming& queue : incoming_)
    contexts.receiving.join_run(queue.pair->data.at_receiver, queue.pair->slots);
}

int QueuePairs::queue_of(const QueuePair::Key& key) const {
  const auto found = std::ranges::lower_bound(outgoing_by_key_, std::pair(key, 0));
  if (found == outgoing_by_key_.end() || found->first != key)
    throw std::logic_error("a job sends what it has not announced");
  return found->second;
}

void QueuePairs::send(const Message& message, Time now) {
  const int queue = queue_of(message.queue);
  std::int64_t left = message.bytes;
  for (; outgoing_[queue].pair->is_relayed && left > kRelayedBytes; left -= kRelayedBytes)
    enqueue(queue, {message.token.slice, 0, kRelayedBytes, message.tag | kMoreFollows}, now);
  enqueue(queue, {message.token.slice, 0, left, message.tag, message.token}, now);
}

void QueuePairs::enqueue(int number, Waiting message, Time now) {
  Outgoing& queue = outgoing_[number];
  if (queue.stream != kNoStream) fast_forward_->posted(queue.stream, message.bytes, now);
  message.posted = now;
  add_waiting(queue, message);
  feed(number, now);
}

void QueuePairs::add_waiting(Outgoing& queue, Waiting message) {
  message.turn = turns_++;
  queue.waiting.push(message);
  queue.waiting_bytes += message.bytes;
}

QueuePairs::Waiting QueuePairs::take_waiting(Outgoing& queue) {
  const Waiting message = queue.waiting.top();
  queue.waiting.pop();
  queue.waiting_bytes -= message.bytes;
  return message;
}

void QueuePairs::feed(int number, Time now) {
  Outgoing& queue = outgoing_[number];
  if (queue.stream != kNoStream && fast_forward_->skips(queue.stream)) return;
  while (!queue.waiting.empty() && queue.undeparted <= queue.lead && queue.posted < queue.allowed) {
    const auto index = static_cast<std::uint16_t>(queue.posted % queue.slots);
    SendSlot& slot = send_slots_[queue.first.connection + index];
    if (slot.is_held || slot.undeparted != 0) return;
    const Waiting message = take_waiting(queue);
    Post post = queue.first;
    post.connection += index;
    post.peer_connection += index;
    post.ports = port_of(queue, now);
    post.message = slot.message;
    post.bytes = static_cast<std::uint64_t>(message.bytes);
    posts_.push({now, post});
    slot = {number, message.tag,   message.token,
            now,    message.bytes, static_cast<std::uint8_t>(post.message + 1),
            true};
    queue.undeparted += message.bytes;
    ++queue.posted;
  }
}

std::pair<Time, Time> QueuePairs::departing(const Header& packet, PacketMetadata& metadata) {
  SendSlot& slot = send_slots_[packet.reply_connection];
  metadata.tag = slot.tag;
  Outgoing& queue = outgoing_[slot.queue];
  if (packet.cause != Cause::none) return {slot.posted, queue.nic_time};
  if (slot.cut != 0)
    fast_forward_->nic_of(queue.stream)
        .shorten(packet.reply_connection, std::exchange(slot.cut, 0));
  if (queue.stream != kNoStream && queue.pair->ends == QueuePair::Ends::sending)
    fast_forward_->departed(queue.stream, packet.payload, metadata.sent);
  const bool was_full = queue.undeparted > queue.lead;
  queue.undeparted -= packet.payload;
  slot.undeparted -= packet.payload;
  if (!queue.waiting.empty() && queue.undeparted <= queue.lead &&
      (was_full || slot.undeparted == 0))
    listener_.feed_later(slot.queue, metadata.sent + Time{1});
  return {slot.posted, queue.nic_time};
}

void QueuePairs::sent(const Sent& message, Time now) {
  SendSlot& slot = send_slots_[message.connection];
  const Outgoing& queue = outgoing_[slot.queue];
  // Its slot stays held, and so the queue pair stops.
  if (message.abandoned) return listener_.on_abandoned(queue.pair->key);
  slot.is_held = false;
  const Token token = slot.token;
  feed(slot.queue, now);
  if (token.id != kNoOperation) listener_.on_sent(queue.pair->key, token, now);
}

void QueuePairs::kept(const Transmission& transmission) {
  const Packet& packet = transmission.packet;
  ReceiveSlot& slot = receive_slots_[packet.header.connection];
  if (slot.is_for_receipts) return;
  if (packet.header.closes) slot.tags.push_back(packet.metadata.tag);
  if (fast_forward_ == nullptr) return;
  if (const QueuePair& pair = *incoming_[slot.queue].pair; pair.ends == QueuePair::Ends::both)
    fast_forward_->delivered(stream_of(plan_, pair), transmission);
}

void QueuePairs::received(const Received& message, Time now) {
  ReceiveSlot& slot = receive_slots_[message.connection];
  if (slot.is_for_receipts) {
    outgoing_[slot.queue].allowed += messages_for_each_receipt(*outgoing_[slot.queue].pair);
    return feed(slot.queue, now);
  }
  slot.sizes.push_back(static_cast<std::int64_t>(message.bytes));
  hand_over(incoming_[slot.queue], now);
}

void QueuePairs::hand_over(Incoming& queue, Time now) {
  const QueuePair& pair = *queue.pair;
  while (true) {
    ReceiveSlot& slot = receive_slots_[pair.data.at_receiver + queue.delivered % pair.slots];
    if (slot.sizes.empty()) return;
    const std::int64_t bytes = slot.sizes.front();
    slot.sizes.erase(slot.sizes.begin());
    const std::uint64_t tag = slot.tags.front();
    slot.tags.erase(slot.tags.begin());
    if (++queue.delivered % messages_for_each_receipt(pair) == 0 && pair.receipts)
      enqueue(queue.receipts, {.bytes = 1}, now);
    take(pair.key, pair.is_relayed, bytes, tag, now);
  }
}

void QueuePairs::take(const QueuePair::Key& queue, bool is_relayed, std::int64_t bytes,
                      std::uint64_t tag, Time now) {
  if (is_relayed) {
    QueuePair::Key next = queue;
    ++next.leg;
    enqueue(queue_of(next), {.bytes = bytes, .tag = tag}, now);
  } else if ((tag & kMoreFollows) == 0) {
    listener_.on_arrival(queue, static_cast<std::uint32_t>(tag), now);
  }
}

}  // namespace weft
