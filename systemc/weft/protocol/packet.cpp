#include "weft/protocol/packet.hpp"

#include <fmt/format.h>

#include <array>

#include "weft/base/failure.hpp"

namespace weft {

const char* name_of(Kind kind) {
  constexpr std::array kNames{"data",   "trimmed", "ack",   "nak", "returned",
                              "notify", "request", "grant", "bad"};
  const auto index = static_cast<std::size_t>(kind);
  return index < kNames.size() ? kNames[index] : "unknown";
}

std::string to_string(const Header& header) {
  return fmt::format("{} {} from host {} to host {}, connection {}",
                     header.kind == Kind::data ? "packet" : name_of(header.kind), header.serial,
                     header.source, header.destination, header.connection);
}

void fail_on(const Header& packet, const char* what, int first, int second) {
  throw Failure(to_string(packet) + ' ' + fmt::format(fmt::runtime(what), first, second));
}

}  // namespace weft
