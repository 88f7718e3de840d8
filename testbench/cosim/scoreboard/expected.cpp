#include "scoreboard/expected.hpp"

#include <fmt/ranges.h>

#include <map>
#include <optional>
#include <ranges>

#include "weft/base/port_set.hpp"

namespace weft {
namespace {

using Data = std::span<const std::byte>;

/// Fewer bytes can match by chance.
constexpr std::size_t kTellingBytes = 2;

/// Where a beat lies in a packet, at a multiple of its own size.
std::optional<std::size_t> place_in(const Expected& packet, Data beat) {
  if (beat.size() < kTellingBytes) return std::nullopt;
  for (std::size_t offset = 0; offset < packet.bytes.size(); offset += beat.size()) {
    const Data part = beat.first(std::min(beat.size(), packet.bytes.size() - offset));
    if (part.size() >= kTellingBytes && packet.has_at(offset, part)) return offset;
  }
  return std::nullopt;
}

std::string first_wrong_byte(const Expected& packet, std::size_t offset, Data beat) {
  const auto [found, wanted] = std::ranges::mismatch(beat, Data(packet.bytes).subspan(offset));
  return fmt::format("{} is not intact: byte {} went in as 0x{:02x}, and comes out as 0x{:02x}",
                     packet.text(), offset + (found - beat.begin()), std::to_integer<int>(*wanted),
                     std::to_integer<int>(*found));
}

std::size_t bytes_alike(const Expected& packet, Data beat) {
  std::size_t alike = 0;
  for (std::size_t at = 0; at < std::min(beat.size(), packet.bytes.size()); ++at)
    alike += beat[at] == packet.bytes[at] ? 1 : 0;
  return alike;
}

/// A beat that starts with all of the packet's last bytes, and goes on.
bool overruns(const Expected& packet, std::size_t offset, Data beat) {
  const std::size_t left = packet.bytes.size() - offset;
  return beat.size() > left && packet.has_at(offset, beat.first(left));
}

std::optional<std::string> wrong_length(const Expected& packet, std::size_t offset, Data beat,
                                        bool is_last) {
  const std::size_t end = offset + beat.size();
  if (!packet.has_at(offset, beat) && !overruns(packet, offset, beat)) return std::nullopt;
  if (!is_last || offset == packet.bytes.size())
    return packet.text() + " does not end after its last byte: `last` is missing";
  return fmt::format("{} comes out with {} B: {}", packet.text(), end,
                     end > packet.bytes.size()
                         ? "its last beat keeps bytes that are not part of it"
                         : "`last` comes too soon, or its last beat keeps too few bytes");
}

}  // namespace

std::string Expected::text() const {
  return fmt::format("{} ({} B, in by port {} at cycle {})", name, bytes.size(), input, entered);
}

std::string Expected::way_out() const {
  std::vector<int> ports;
  for_each_bit(outputs, [&](int port) { ports.push_back(port); });
  return fmt::format("port{} {}", ports.size() > 1 ? "s" : "", fmt::join(ports, ", "));
}

std::string explain_stranger(const PacketHistory& history, Data beat) {
  for (const Expected& packet : history.inside) {
    if (overruns(packet, 0, beat)) return *wrong_length(packet, 0, beat, true);
  }
  for (const Expected& packet : history.wiped) {
    if (packet.has_at(0, beat) || place_in(packet, beat))
      return "it sends part of " + packet.text() +
             ", from before the reset: some state is not reset";
  }
  for (const Expected& packet : std::views::reverse(history.gone)) {
    if (!packet.has_at(0, beat) && !place_in(packet, beat)) continue;
    return fmt::format("it sends {}{} a second time: that left by port {} at cycle {}",
                       packet.has_at(0, beat) ? "" : "a beat of ", packet.text(), packet.left_by,
                       packet.left);
  }
  for (const Expected& packet : history.inside) {
    if (const auto offset = place_in(packet, beat))
      return fmt::format(
          "it starts {} at byte {}: the beats before are lost, or went by another port",
          packet.text(), *offset);
  }
  const auto closest = std::ranges::max_element(
      history.inside, {}, [&](const Expected& packet) { return bytes_alike(packet, beat); });
  if (closest != history.inside.end() && 2 * bytes_alike(*closest, beat) > beat.size())
    return first_wrong_byte(*closest, 0, beat);
  return history.inside.empty() ? "it sends a beat, though no packet is inside"
                                : "it sends a beat that is part of no packet inside";
}

std::string explain_damage(const PacketHistory& history, const Expected& packet, std::size_t offset,
                           Data beat, bool is_last) {
  if (const auto text = wrong_length(packet, offset, beat, is_last)) return *text;
  if (const auto place = place_in(packet, beat); place && *place != offset) {
    return *place < offset
               ? fmt::format("it repeats the beat at byte {} of {}", *place, packet.text())
               : fmt::format("it skips bytes {} to {} of {}: a beat is lost", offset, *place - 1,
                             packet.text());
  }
  for (const Expected& other : history.inside) {
    if (&other == &packet || !place_in(other, beat)) continue;
    return fmt::format("at byte {} of {} it sends a beat of {}: {}", offset, packet.text(),
                       other.text(),
                       other.input == packet.input ? "the rest of the first is lost"
                                                   : "the output changes its input before `last`");
  }
  return first_wrong_byte(packet, offset, beat);
}

std::string explain_wait(const PacketHistory& history, const Expected& packet) {
  std::map<int, int> sent_by_input;
  for (const Expected& other : history.gone) {
    if (other.left < packet.entered || !packet.may_leave_by(other.left_by)) continue;
    if (other.input == packet.input && other.number > packet.number && other.lane == packet.lane)
      return fmt::format("{} has left since, so it is lost or overtaken", other.text());
    ++sent_by_input[other.input];
  }
  if (sent_by_input.empty()) return packet.way_out() + " has sent nothing since";
  std::vector<std::string> shares;
  shares.reserve(sent_by_input.size());
  for (const auto& [input, count] : sent_by_input)
    shares.push_back(fmt::format("{} from port {}", count, input));
  return fmt::format("meanwhile {} has sent {}{}", packet.way_out(), fmt::join(shares, ", "),
                     sent_by_input.contains(packet.input)
                         ? ""
                         : fmt::format(", and none from port {}", packet.input));
}

}  // namespace weft
