#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/recovery/recovery.hpp"
#include "weft/transport/congestion_context.hpp"
#include "weft/transport/send_queue.hpp"

namespace weft {

/// A NIC's sending side, as steps that its caller times: segmentation, limits, spraying, resending
/// and fair turns. A connection holds one message; what outlasts that is in its context.
class Sender {
 public:
  struct Step {
    std::optional<Header> packet;
    Event event;
    Sent sent;
    bool ready = false;  ///< the caller is to `requeue` the connection
  };

  /// Keeps a reference to `setup`.
  explicit Sender(const NicSetup& setup);

  Event open(const Post& post);
  void requeue(std::uint16_t connection) {
    queue_.push(connection, connections_[connection].post.lane, connections_[connection].ports,
                static_cast<std::uint16_t>(full_packet_));
  }

  /// Takes whole packets off a message that has more left than those. No real NIC can.
  void shorten(std::uint16_t connection, std::uint64_t bytes) {
    connections_[connection].remaining -= bytes;
  }

  int context_number(std::uint16_t connection) const { return context_table_.of(connection); }
  bool idle() const { return queue_.empty(); }
  /// `open_lanes(port)` gives the lanes on which a port can take a packet now.
  template <class OpenLanes>
  std::optional<SendQueue::Turn> next(OpenLanes open_lanes, std::uint64_t down_ports, Cycle now) {
    return queue_.pop(open_lanes, down_ports, now);
  }
  /// For a connection whose turn it is. It may have nothing to send any more.
  Step emit(const SendQueue::Turn& turn, Cycle now);

  /// Any packet that is not for the receiver.
  Step hear(const Header& packet, Cycle now);
  /// Any command but `send`.
  Step obey(const Command& command, Cycle now);

  Cycle next_timer() const { return timers_.empty() ? kNoCycle : timers_.front().due; }
  std::uint16_t take_timer();
  Step check_timer(std::uint16_t connection, Cycle now);

  Cycle next_release() const { return pacer_.next(); }
  std::uint16_t take_release() { return pacer_.take(); }
  Step release(std::uint16_t connection, Cycle now);

  /// With many connections it is not known which will be used.
  void prefetch() const {
    if (connections_.size() > 4) return;
    prefetch_items(connections_, slots_, contexts_);
    for (const Slot& slot : slots_) __builtin_prefetch(slot.resender.get());
  }

 private:
  enum class Phase : std::uint8_t { free, active, finished, abandoned };

  struct Connection {
    Post post;
    std::uint64_t ports = 0;
    std::uint64_t remaining = 0;
    Ledger ledger;
    InFlight counted;  // in its context
    std::uint32_t allowance = 0;
    std::uint32_t unrequested = 0;  // packets since the last request for an acknowledgement
    std::uint16_t last_payload = 0;
    std::uint16_t fruitless_trims = 0;
    std::uint16_t next_waiter = 0;
    std::uint8_t backoff = 0;  // doublings of the time-out
    Phase phase = Phase::free;
    bool scheduled = false;  // in the send queue, the pacer or its context's list
    bool lapped = false;     // its first serial number may come round again
    Cycle deadline = kNoCycle;
  };
  /// What a connection keeps from one message to the next.
  struct Slot {
    std::unique_ptr<Resender> resender;
    std::uint16_t context = 0;
    bool timed = false;  // in `timers_`
  };
  struct Timer {
    Cycle due;
    std::uint16_t connection;
  };

  Connection* active(std::uint16_t connection, std::uint8_t message);
  bool has_packet(const Connection& state) const;
  bool has_asked(const Connection& state) const;
  bool wants_to_send(const Connection& state) const;
  bool is_open(const CongestionContext& context) const;
  CongestionContext& find_context(std::uint16_t connection);
  CongestionContext& context_of(const Connection& state) {
    return contexts_[slots_[state.post.connection].context];
  }
  void count_flight(Connection& state);
  Cycle deadline_from(const Connection& state, Cycle now) const;
  void send(Connection& state, Step& step, Cycle now);
  Header cut(Connection& state, Cycle now);
  std::uint16_t spray(Connection& state, Psn serial);
  void pace(Connection& state, const Header& packet, Cycle now);
  void hold_for_pace(Connection& state, Cycle now);
  Step set_context(const Command& command, Cycle now);
  void time_out(Connection& state, Step& step);
  void settle(Connection& state, Step& step, Cycle now);
  void take_turn(Connection& state, Step& step, Cycle now);
  void wake_waiter(CongestionContext& context, Cycle now);
  Event event(EventKind kind, const Connection& state, std::uint32_t value = 0);

  const NicSpec& spec_;
  const RouteTable& routes_;
  const ContextTable& context_table_;
  Sprayer sprayer_;
  const Recovery& recovery_;
  bool reliable_;
  bool acknowledged_;
  std::uint32_t reach_;
  Cycle timeout_;
  EventSet events_;
  std::uint32_t full_packet_;
  int payload_bits_;
  std::optional<std::uint32_t> ungranted_;
  Random random_;
  SendQueue queue_;
  Pacer pacer_;
  Ring<Timer> timers_;
  std::vector<Connection> connections_;
  std::vector<Slot> slots_;
  std::vector<CongestionContext> contexts_;
};

}  // namespace weft
