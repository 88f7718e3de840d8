#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "weft/host/transaction.hpp"
#include "weft/protocol/psn.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

/// What a `DmaEngine` is asked to send.
struct DmaMessage {
  Post post;  ///< its `bytes` may be 0
  Transaction transaction;
  std::optional<std::uint64_t> source;  ///< in memory; otherwise the bytes are `data`
  Bytes data;
  bool repeats_source = false;   ///< every packet is read from that one address
  std::uint8_t fault = WEFT_OK;  ///< the status of a packet that could not be read
  int stream = 0;                ///< those of one stream are read in order
};

/// A message on its way from memory to the link, with the bodies of the packets that the NIC may
/// still ask for.
class Outgoing {
 public:
  struct Blank {
    std::uint64_t number;
    std::shared_ptr<Bytes> body;  ///< with its transaction, and room for its data

    std::span<std::byte> data() const { return std::span(*body).subspan(kTransactionBytes); }
  };

  Outgoing(DmaMessage message, const NicSpec& nic);

  const DmaMessage& message() const { return message_; }
  int stream() const { return message_.stream; }

  // From memory.
  std::int64_t next_bytes() const;
  bool is_next_last() const { return begun_ + 1 == packets_; }
  Blank begin_packet();
  void fill(const Blank& packet, bool is_sound);
  /// How much has come from memory, counted from the start up to the first gap.
  std::uint64_t filled() const { return filled_; }
  bool is_filled() const { return filled_ == packets_; }

  // To the NIC.
  /// Null if it is no longer kept.
  Body body_of(Psn serial) const;
  void depart(const Header& packet);
  bool has_departed() const { return departed_ == packets_; }
  /// Drops the bodies before this one.
  void acknowledge(Psn first_missing);
  /// The packets that the NIC may cut, beyond those that it has been allowed so far.
  std::uint32_t take_allowance();

  std::int64_t held = 0;  ///< of the send buffer
  bool is_posted = false;
  std::optional<Sent> report;

 private:
  std::uint32_t place_of(Psn serial) const {
    return steps(advanced(kFirstPsn, static_cast<Psn>(dropped_)), serial);
  }

  DmaMessage message_;
  std::int64_t payload_;
  bool reliable_;
  std::uint64_t packets_;
  std::uint64_t begun_ = 0;
  std::uint64_t filled_ = 0;
  std::uint64_t departed_ = 0;
  std::uint64_t dropped_ = 0;
  std::deque<Body> bodies_;  // from there to the last that is begun

  bool is_open_ = false;  // at the NIC, which until then would ignore a command
  std::uint64_t resent_ = 0;
  std::uint64_t allowed_ = kFirstDmaAllowance;
};

}  // namespace weft
