#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/base/ring.hpp"
#include "weft/checkers/message_tally.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

/// Watches one NIC, at its links and its host's pins: each posted message leaves whole, within the
/// window, and once but for packets that say they are resends; each arriving packet is for this
/// host, and is kept once, in order where that is promised; and a completion comes once for each
/// whole message and for no other. Throws `Failure`.
class MessageChecker {
 public:
  /// Keeps a reference to `spec`.
  explicit MessageChecker(const NicSpec& spec);

  void promise_order(bool promised) { in_order_ = promised; }
  /// It takes packets for that address too.
  void join_group(int address) { groups_.insert(address); }
  /// The fabric has lost packets, so a message may be left unfinished.
  void excuse_losses() { has_losses_ = true; }

  void posted(const Post& post);
  void shortened(std::uint16_t connection, std::uint64_t bytes) {
    outgoing_[connection].post.bytes -= bytes;
  }
  void departed(const Header& packet);
  void sent(const Sent& report);
  void arrived(const Header& packet);
  /// For a data packet that has arrived. False if it was kept before, as DCP allows.
  bool kept(const Header& packet);
  void received(const Received& completion);

  /// Throws unless every message balances. The fabric must have drained.
  void audit() const;

  void prefetch() const {
    if (outgoing_.size() + incoming_.size() <= 8) prefetch_items(outgoing_, incoming_);
  }

 private:
  struct Outgoing {
    Post post;
    MessageTally tally;
    std::uint32_t departed = 0;
    std::uint32_t acknowledged = 0;
    bool on_wire = true;   // every packet has left
    bool reported = true;  // the host has been told
    bool abandoned = false;
  };
  struct Incoming {
    MessageTally tally;
    std::optional<std::uint8_t> message;  // with recovery
    bool completed = false;
  };

  void note_acknowledgement(const Header& ack);

  const NicSpec& spec_;
  bool reliable_;
  bool acknowledged_;
  bool counts_retries_;  // a whole message may wait for a retry that repeats packets
  bool keeps_no_gaps_;
  bool in_order_ = false;
  bool has_losses_ = false;
  std::set<int> groups_;
  std::vector<Outgoing> outgoing_;  // by connection
  std::vector<Incoming> incoming_;  // by connection
  Ring<Received> whole_;            // and not yet completed
};

}  // namespace weft
