// How a host's queue pairs give their messages to fast-forward, and take them back.

#include <limits>

#include "execution/queue_pairs.hpp"

namespace weft {
namespace {

/// The rest of a message goes before any slice that waits.
constexpr int kBegun = std::numeric_limits<int>::min();

}  // namespace

std::int64_t QueuePairs::hold_back(int number) {
  Outgoing& queue = outgoing_[number];
  const int payload = fast_forward_->nic_of(queue.stream).spec().payload;
  for (int age = 0; age < queue.slots; ++age) {
    SendSlot& slot = send_slots_[queue.first.connection + (queue.posted + age) % queue.slots];
    const std::int64_t cut = bytes_to_cut(slot.undeparted, payload);
    if (cut == 0) continue;
    add_waiting(queue, {kBegun, 0, cut, slot.tag, std::exchange(slot.token, {})});
    slot.tag |= kMoreFollows;
    slot.cut += cut;
    slot.undeparted -= cut;
    queue.undeparted -= cut;
  }
  return queue.waiting_bytes;
}

std::int64_t QueuePairs::begin_message(int number, Time posted_by) {
  Outgoing& queue = outgoing_[number];
  // The NIC would have had its message before these came, however urgent they are.
  std::vector<Waiting> later;
  for (; !queue.waiting.empty() && queue.waiting.top().posted > posted_by; queue.waiting.pop())
    later.push_back(queue.waiting.top());
  const bool has_any = !queue.waiting.empty();
  if (has_any) queue.skipped = take_waiting(queue);
  for (const Waiting& message : later) queue.waiting.push(message);
  return has_any ? queue.skipped.bytes : 0;
}

void QueuePairs::end_message(int number, const Completion& completion) {
  const Outgoing& queue = outgoing_[number];
  const Waiting& message = queue.skipped;
  listener_.on_skipped(*queue.pair, {queue.pair->key, message.bytes, message.tag, message.token},
                       completion);
}

void QueuePairs::resume(int number, std::int64_t bytes, Time pause, Time at) {
  Outgoing& queue = outgoing_[number];
  fast_forward_->nic_of(queue.stream).note_skip(queue.first.connection, pause);
  if (bytes != 0) {
    const Waiting& message = queue.skipped;
    // A relay must still send on what was skipped of it.
    if (queue.pair->is_relayed && bytes < message.bytes) {
      listener_.on_skipped(*queue.pair,
                           {queue.pair->key, message.bytes - bytes, message.tag | kMoreFollows},
                           {.received = fast_forward_->wake(queue.pair->to, at)});
    }
    add_waiting(queue, {kBegun, 0, bytes, message.tag, message.token});
  }
  listener_.feed_later(number, at);
}

}  // namespace weft
