#include "weft/protocol/packet.hpp"

#include <fmt/core.h>

#include "weft/base/random.hpp"

namespace weft {

std::uint32_t payload_word(const Header& header, std::uint32_t index) {
  const std::uint32_t sender = (std::uint32_t{header.source} << 16) | header.reply_connection;
  return xorshift(sender + header.serial + index);
}

std::string to_string(const Header& header) {
  return fmt::format("{} {} from host {} to host {}, connection {}",
                     header.kind == Kind::ack ? "acknowledgement" : "packet", header.serial,
                     header.source, header.destination, header.connection);
}

}  // namespace weft
