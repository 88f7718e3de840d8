#pragma once

#include <cstdint>
#include <vector>

#include "weft/base/ring.hpp"
#include "weft/checkers/message_tally.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

/// Watches one NIC, at its links and its host's pins: each posted message leaves whole, once and
/// within the window; each arriving packet is for this host, and comes once, in order where that is
/// promised; and a completion comes for each whole message and for no other. Throws `Failure`.
class MessageChecker {
 public:
  /// Keeps a reference to `spec`.
  explicit MessageChecker(const NicSpec& spec) : spec_(spec) {}

  void promise_order(bool promised) { in_order_ = promised; }

  void posted(const Post& post);
  void departed(const Header& packet);
  void sent(std::uint16_t connection);
  void arrived(const Header& packet);
  void received(const Received& completion);
  /// For a fabric that has drained.
  void audit() const;

 private:
  struct Outgoing {
    Post post;
    MessageTally tally;
    std::uint32_t departed = 0;
    std::uint32_t acknowledged = 0;
    bool on_wire = true;   // every packet has left
    bool reported = true;  // the host has been told
  };

  void note_acknowledgement(const Header& ack);

  const NicSpec& spec_;
  bool in_order_ = false;
  std::vector<Outgoing> outgoing_;      // by connection
  std::vector<MessageTally> incoming_;  // by connection
  Ring<Received> whole_;                // and not yet completed
};

}  // namespace weft
