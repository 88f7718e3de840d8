#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/policy/sprayer.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/transport/send_queue.hpp"

namespace weft {

/// A NIC's sending side, with no notion of when: segmentation, window, spraying and fair turns.
class Sender {
 public:
  /// Where a step leaves its connection.
  enum class Next : std::uint8_t {
    waiting,  ///< for acknowledgements, or for a turn that it already has
    ready,    ///< the caller is to `requeue` it
    done,     ///< free for another message
  };
  struct Emission {
    Header header;
    Next next;
  };

  /// Keeps a reference to `setup`.
  explicit Sender(const NicSetup& setup);

  void open(const Post& post);
  bool idle() const { return queue_.empty(); }
  /// `open_lanes(port)` gives the lanes on which a port can take a packet now.
  template <class OpenLanes>
  std::optional<SendQueue::Turn> next(OpenLanes open_lanes) {
    return queue_.pop(open_lanes);
  }
  /// Cuts the next packet of a connection whose turn it is. `timer` is the core's time input.
  Emission emit(std::uint16_t connection, std::uint32_t timer);
  Next acknowledge(const Header& ack, std::uint32_t timer);
  void requeue(std::uint16_t connection) {
    queue_.push(connection, connections_[connection].post.lane, connections_[connection].ports);
  }

 private:
  struct Connection {
    Post post;
    std::uint64_t ports = 0;
    std::uint64_t remaining = 0;
    std::uint32_t sent = 0;
    std::uint32_t acknowledged = 0;
    int unrequested = 0;  // packets since the last request for an acknowledgement
    bool parked = false;  // out of the queue until the window opens
    PathMemory paths{};
  };

  std::uint16_t spray(Connection& connection);

  const NicSpec& spec_;
  const RouteTable& routes_;
  Sprayer sprayer_;
  Random random_;
  SendQueue queue_;
  std::vector<Connection> connections_;
};

}  // namespace weft
