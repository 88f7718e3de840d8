#include "weft/nic/resequencer.hpp"

#include <algorithm>

namespace weft {

Time Resequencer::run(Time until, const Release& release) {
  while (true) {
    const Time arrival = arriving_.empty() ? kNever : arriving_.front().head;
    const Time deadline = deadlines_.empty() ? kNever : deadlines_.begin()->first;
    const Time turn = control_.empty() && in_order_.empty() ? kNever : std::max(now_, free_at_);
    const Time next = std::min({arrival, deadline, turn});
    if (next >= until) return next;
    now_ = next;
    if (next == arrival) {
      arrive(arriving_.front());
      arriving_.pop();
    } else if (next == deadline) {
      let_go(deadlines_.begin()->second, true);
    } else {
      release(play());
    }
  }
}

void Resequencer::arrive(const Transmission& arrival) {
  const Header& header = arrival.packet.header;
  if (!arrival.packet.is_live_data()) return control_.push(arrival);
  held_bytes_ += header.length;
  most_held_ = std::max(most_held_, held_bytes_);

  Connection& connection =
      connections_.try_emplace(header.connection, Connection{.message = header.message})
          .first->second;
  if (is_later_message(header.message, connection.message)) {
    let_go(header.connection, true);
    connection = {.message = header.message};
  }
  if (header.opens && header.closes) return in_order_.push(arrival);
  const std::uint32_t ahead =
      steps(advanced(kFirstPsn, static_cast<Psn>(connection.next)), header.serial);
  if (header.message != connection.message || is_backward(ahead)) return in_order_.push(arrival);

  connection.held.emplace(connection.next + ahead, arrival);
  if (ahead == 0 || connection.deadline == kNever) let_go(header.connection, false);
}

/// Passes on the packets that are in order, or all, and starts the time-out again for the rest.
void Resequencer::let_go(std::uint16_t number, bool all) {
  Connection& connection = connections_[number];
  auto& held = connection.held;
  while (!held.empty() && (all || held.begin()->first <= connection.next)) {
    const auto packet = held.extract(held.begin());
    if (packet.key() == connection.next) ++connection.next;
    in_order_.push(packet.mapped());
  }
  deadlines_.erase({connection.deadline, number});
  connection.deadline = held.empty() ? kNever : now_ + timeout_;
  if (!held.empty()) deadlines_.emplace(connection.deadline, number);
}

Transmission Resequencer::play() {
  Ring<Transmission>& queue = control_.empty() ? in_order_ : control_;
  Transmission packet = queue.front();
  queue.pop();
  if (packet.packet.is_live_data()) held_bytes_ -= packet.packet.header.length;
  packet.tail += now_ - packet.head;
  packet.head = now_;
  free_at_ = packet.tail;
  return packet;
}

}  // namespace weft
