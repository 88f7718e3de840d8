#pragma once

#include "weft/recovery/recovery.hpp"

namespace weft {

/// What receivers with recovery share: which message is current, how far it is whole, and where it
/// ends. They remember a whole message, to acknowledge its duplicates.
class ReliableTracker : public Tracker {
 public:
  Outcome accept(const Header& packet) final;

 protected:
  enum class Answer : std::uint8_t { nothing, if_asked, ack, nak, header };
  struct Placement {
    Answer answer = Answer::nothing;
    bool kept = false;
    std::uint32_t advance = 0;  ///< of the first missing packet
    std::uint16_t detail = 0;
    std::optional<std::uint16_t> sack;
  };

  explicit ReliableTracker(const NicSpec& spec) : payload_(spec.payload) {}

  /// Forgets the last message, before a new one.
  virtual void reset() = 0;
  /// `offset` is from the first missing packet, and may be backward. `left` packets lie from there
  /// to the message's end; more than any reach if that is not yet known.
  virtual Placement place(const Header& packet, std::uint32_t offset, std::uint32_t left) = 0;

 private:
  struct Message {
    std::uint64_t bytes = 0;  // as if every packet before `base` were full
    Psn base = kFirstPsn;
    std::optional<Psn> end;
    int shortfall = 0;  // of the last packet
  };

  int payload_;
  std::optional<std::uint8_t> number_;
  Message message_;
};

}  // namespace weft
