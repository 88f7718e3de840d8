#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/spec/nic_spec.hpp"

namespace weft {

/// A NIC's receiving side. Packets come in any order, each once, so a message is whole when its
/// two ends have come and the count equals the distance between them.
class Receiver {
 public:
  struct Outcome {
    Received received;  ///< valid if the message is now whole
    std::optional<Header> ack;
  };

  /// Keeps a reference to `spec`.
  explicit Receiver(const NicSpec& spec) : spec_(spec) {}

  Outcome accept(const Header& packet);

 private:
  struct Message {
    std::uint64_t bytes = 0;
    std::uint32_t packets = 0;
    std::uint32_t span = 0;  // last serial + 1 - first serial, once both have come
    bool opened = false;
    bool closed = false;
  };

  Header acknowledgement(const Header& packet, std::uint32_t packets) const;

  const NicSpec& spec_;
  std::vector<Message> messages_;  // by connection
};

}  // namespace weft
