#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/congestion/congestion_control.hpp"
#include "weft/recovery/recovery.hpp"
#include "weft/transport/late_filter.hpp"

namespace weft {

/// A NIC's receiving side, as steps that its caller times.
class Receiver {
 public:
  struct Outcome {
    Received received;         ///< valid if the message is now whole
    std::optional<bool> kept;  ///< for a data packet, with recovery
    std::optional<Header> reply;
    Event event;
  };

  /// Keeps a reference to `spec`.
  explicit Receiver(const NicSpec& spec);

  /// A data packet or a trimmed header.
  Outcome accept(const Header& packet, Cycle now);
  /// Whether its step reads a connection's state.
  bool has_state(const Header& packet) const {
    return !is_alone(packet) && packet.connection < spec_.connections;
  }

  /// With many connections it is not known which will be used.
  void prefetch() const {
    if (connections_.size() > 4) return;
    for (const Connection& each : connections_) __builtin_prefetch(each.tracker.get());
  }

 private:
  struct Connection {
    std::unique_ptr<Tracker> tracker;
    LateFilter late_filter;
  };

  /// With no recovery, a message of one packet needs no state, so it may name any connection.
  bool is_alone(const Header& packet) const { return !reliable_ && packet.opens && packet.closes; }
  Outcome drop(const Header& packet, EventKind why) const;

  const NicSpec& spec_;
  const Recovery& recovery_;
  bool reliable_;
  bool acknowledged_;
  EventSet events_;
  std::vector<Connection> connections_;
};

}  // namespace weft
