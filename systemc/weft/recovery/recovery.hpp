#pragma once

// A kind of recovery has two halves, of which each connection has its own.

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "weft/base/registry.hpp"
#include "weft/protocol/psn.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

/// A sender's account of one message.
struct Ledger {
  Psn base = kFirstPsn;       ///< all before it have arrived
  Psn high = kFirstPsn;       ///< the first never sent
  std::uint32_t flight = 0;   ///< packets that count against the window
  std::uint32_t pending = 0;  ///< packets to send again
  std::uint8_t retries = 0;
  Cause cause = Cause::none;  ///< the latest reason to send again

  std::uint32_t outstanding() const { return steps(base, high); }
};

/// The sender's half: what has arrived, and what to send again.
class Resender {
 public:
  struct Heard {
    std::uint32_t arrived = 0;  ///< packets newly known to have
    bool is_news = false;       ///< it restarts the time-out
  };

  virtual ~Resender() = default;

  /// Forgets the last message, before a new one.
  virtual void reset() {}
  /// An acknowledgement, a NAK or a returned header.
  virtual Heard hear(Ledger& ledger, const Header& reply) = 0;
  /// After `hear`, but for a returned header. Both times are cycles: the core's timer, and the
  /// longest round trip that the connection's context has seen.
  virtual void find_gaps(Ledger& /*ledger*/, const Header& /*reply*/, std::uint32_t /*timer*/,
                         std::uint32_t /*longest_trip*/) {}
  virtual void time_out(Ledger& /*ledger*/) {}
  /// Takes the next pending packet. The caller then counts it in the ledger.
  virtual Psn take_pending(Ledger& ledger) { return ledger.base; }
  virtual std::uint8_t retry_of(const Ledger& /*ledger*/, Psn /*serial*/) const { return 0; }
};

/// The receiver's half: what has arrived, and what to say of it.
class Tracker {
 public:
  struct Reply {
    Kind kind = Kind::ack;
    Psn serial = 0;
    std::uint16_t detail = 0;
    std::optional<std::uint16_t> sack;
  };
  struct Outcome {
    bool kept = false;
    std::optional<std::uint64_t> whole;  ///< the bytes of a message that this packet completes
    std::optional<Reply> reply;
  };

  virtual ~Tracker() = default;

  /// A data packet or a trimmed header.
  virtual Outcome accept(const Header& packet) = 0;
};

/// A way to recover from loss, as its entry in the registry.
struct Recovery {
  RecoveryCode code;  ///< selects its twins in the RTL
  /// Both keep a reference to `spec`.
  std::unique_ptr<Resender> (*make_resender)(const NicSpec& spec);
  std::unique_ptr<Tracker> (*make_tracker)(const NicSpec& spec);
  bool has_reach = false;  ///< it can track only `NicSpec::reach` packets
};

using Recoveries = Registry<Recovery>;

/// The most packets from the first missing to the last sent.
inline std::uint32_t reach_of(const NicSpec& spec) {
  return Recoveries::get(spec.recovery).has_reach ? spec.reach : kMaxWindow;
}

template <class Half, class Variant>
std::unique_ptr<Half> make_half(const NicSpec& spec) {
  if constexpr (std::is_constructible_v<Variant, const NicSpec&>) {
    return std::make_unique<Variant>(spec);
  } else {
    return std::make_unique<Variant>();
  }
}

}  // namespace weft
