#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <queue>
#include <vector>

#include "execution/message.hpp"
#include "fast_forward/fast_forward.hpp"
#include "plan/plan.hpp"
#include "weft/base/ring.hpp"
#include "weft/nic/rerouter.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {

/// One host's ends of its queue pairs: the driver that maps their messages onto the NIC's
/// connections. A message takes the next slot, once that is free and the one before has all but
/// left.
class QueuePairs final : StreamSource {
 public:
  using StreamSource::Completion;

  struct TimedPost {
    Time at;
    Post post;
  };
  /// What the host is told, from within a call.
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_sent(const QueuePair::Key& queue, const Token& token, Time at) = 0;
    virtual void on_abandoned(const QueuePair::Key& queue) = 0;
    virtual void on_arrival(const QueuePair::Key& queue, std::uint32_t tag, Time at) = 0;
    /// `feed` is due at that time.
    virtual void feed_later(int queue, Time at) = 0;
    /// Fast-forward has carried a message. `on_sent` and the far end's `take` are due then.
    virtual void on_skipped(const QueuePair& pair, const Message& message,
                            const Completion& completion) = 0;
  };

  /// Keeps references to its arguments, of which `fast_forward` may be null.
  QueuePairs(const Plan& plan, int host, Listener& listener, FastForward* fast_forward);
  /// These two take the scenario's queue pairs, in order.
  void add_outgoing(const QueuePair& pair);
  void add_incoming(const QueuePair& pair);

  void send(const Message& message, Time now);
  void feed(int queue, Time now);
  /// A message has come whole.
  void take(const QueuePair::Key& queue, bool is_relayed, std::int64_t bytes, std::uint64_t tag,
            Time now);

  /// The first connection of the queue pair that sends on this one.
  int first_slot_of(int connection) const {
    return outgoing_[send_slots_[connection].queue].first.connection;
  }

  // From the NIC.
  void join_connections(ContextTables& contexts) const;
  Ring<TimedPost>& posts() { return posts_; }
  const Ring<TimedPost>& posts() const { return posts_; }
  /// Returns when its message was posted, and how long its NIC takes when idle.
  std::pair<Time, Time> departing(const Header& packet, PacketMetadata& metadata);
  void sent(const Sent& message, Time now);
  void kept(const Transmission& transmission);
  void received(const Received& message, Time now);

 private:
  static constexpr int kNoStream = -1;
  /// In the tag of each piece of a message but the last.
  static constexpr std::uint64_t kMoreFollows = std::uint64_t{1} << 32;

  struct Waiting {
    int slice;  // the earliest goes first
    std::uint64_t turn;
    std::int64_t bytes;
    std::uint64_t tag;
    Token token;
    Time posted{};

    bool operator<(const Waiting& other) const {
      return std::tie(other.slice, other.turn) < std::tie(slice, turn);
    }
  };
  /// The sending end of a queue pair, or of its receipts.
  struct Outgoing {
    const QueuePair* pair;
    bool is_for_receipts;
    Post first;  // for its first slot
    std::uint16_t turn_of_ports;
    int slots;
    std::uint64_t allowed;  // messages in all
    const Sprayer* sprayer;
    Time nic_time;
    std::int64_t lead;  // bytes that leave while a post gets going
    std::uint64_t posted = 0;
    std::int64_t undeparted = 0;  // bytes
    std::priority_queue<Waiting> waiting;
    std::int64_t waiting_bytes = 0;
    int stream = kNoStream;  // under fast-forward, which may be carrying `skipped`
    Waiting skipped{};
  };
  struct SendSlot {
    int queue = 0;
    std::uint64_t tag = 0;
    Token token;
    Time posted{};
    std::int64_t undeparted = 0;
    std::uint8_t message = 0;
    bool is_held = false;  // by the NIC
    std::int64_t cut = 0;  // bytes that the NIC has yet to give up
  };
  struct Incoming {
    const QueuePair* pair;
    int receipts = -1;  // the queue that carries them
    std::uint64_t delivered = 0;
  };
  struct ReceiveSlot {
    int queue = 0;  // for receipts, an outgoing one
    bool is_for_receipts = false;
    // Of the messages that have not been handed over.
    boost::container::small_vector<std::uint64_t, 2> tags;
    boost::container::small_vector<std::int64_t, 2> sizes;  // of those that are whole
  };

  int open(const QueuePair& pair, bool is_for_receipts);
  /// Unsprayed, all its slots keep to one of the ports that lead there. Otherwise 0, for any.
  std::uint64_t port_of(const Outgoing& queue, Time now) const;
  int queue_of(const QueuePair::Key& key) const;
  void enqueue(int queue, Waiting message, Time now);
  void hand_over(Incoming& queue, Time now);
  void add_waiting(Outgoing& queue, Waiting message);
  static Waiting take_waiting(Outgoing& queue);

  // In skipped_messages.cpp.
  std::int64_t hold_back(int queue) override;
  std::int64_t begin_message(int queue, Time posted_by) override;
  void end_message(int queue, const Completion& completion) override;
  void resume(int queue, std::int64_t bytes, Time pause, Time at) override;

  const Plan& plan_;
  int host_;
  Listener& listener_;
  FastForward* fast_forward_;
  Rerouter news_;
  std::vector<Outgoing> outgoing_;
  std::vector<std::pair<QueuePair::Key, int>> outgoing_by_key_;
  std::vector<Incoming> incoming_;
  std::vector<SendSlot> send_slots_;  // these two by connection
  std::vector<ReceiveSlot> receive_slots_;
  Ring<TimedPost> posts_;
  std::uint64_t turns_ = 0;
};

}  // namespace weft
