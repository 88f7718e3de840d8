#include "verify/switch_corners.hpp"

#include <set>

namespace weft {

Constraints switch_limits(const SwitchSetup& setup) {
  Constraints limits{.inputs = setup.spec.ports,
                     .outputs = setup.spec.ports,
                     .destinations = {},
                     .most_bytes = setup.spec.largest_packet};
  // A few addresses for each route will do, and no route then outweighs the others.
  constexpr int kAddressesForEachRoute = 2;
  std::map<std::uint64_t, int> addresses_by_route;
  for (int address = 0; address < setup.routes.destinations(); ++address) {
    const std::uint64_t ports = setup.routes.to(address).mask();
    if (ports != 0 && addresses_by_route[ports]++ < kAddressesForEachRoute)
      limits.destinations.push_back(address);
  }
  return limits;
}

Header header_for(const Feed::Numbered& numbered) {
  const Stimulus& packet = *numbered.packet;
  // A switch must carry every field, also those that it has no use for.
  Header header;
  const Seed noise = Seed(numbered.number) / "header";
  Layout<Header>::visit([&](const char* name, int /*first*/, int width, auto field) {
    header.*field = static_cast<std::remove_cvref_t<decltype(header.*field)>>(
        (noise / name).value() >> (64 - width));
  });
  header.kind = Kind::data;
  header.destination = static_cast<std::uint16_t>(packet.to);
  header.length = static_cast<std::uint16_t>(packet.bytes);
  header.lane = static_cast<std::uint8_t>(packet.lane);
  header.serial = static_cast<std::uint32_t>(numbered.number);
  return header;
}

SwitchCorners::SwitchCorners(const Constraints& limits, const RouteTable& routes)
    : limits_(limits), routes_(routes), ports_(limits.inputs) {
  std::set<int> outputs;
  for (const int address : limits.destinations) outputs.insert(routes.to(address).ports.front());
  outputs_.assign(outputs.begin(), outputs.end());
}

void SwitchCorners::watch_packet(Corners& corners, const Stimulus& packet) const {
  const auto outputs = static_cast<int>(outputs_.size());
  const auto output = std::ranges::find(outputs_, routes_.to(packet.to).ports.front());
  corners.note("each input to each route", true,
               packet.port * outputs + static_cast<int>(output - outputs_.begin()),
               limits_.inputs * outputs);
  if (limits_.lanes > 1) corners.note("each lane", true, packet.lane, limits_.lanes);
  corners.note("shortest packet", packet.bytes == limits_.least_bytes);
  corners.note("longest packet", packet.bytes == limits_.most_bytes);
  corners.note("last beat full", packet.bytes % limits_.beat_bytes == 0);
  if (limits_.byte_step < limits_.beat_bytes)
    corners.note("last beat of one byte", packet.bytes % limits_.beat_bytes == 1);
  if (limits_.errors) corners.note("bad packet", packet.is_bad);
}

void SwitchCorners::watch(Corners& corners, int index, const PortActivity& activity,
                          const Stimulus* packet) {
  Port& port = ports_[index];
  const auto& [in, out, delivered] = activity;
  if (in.is_taken && in.is_last) watch_packet(corners, *packet);
  corners.note("packets back to back", in.is_taken && in.is_first && port.has_just_ended);
  if (limits_.gaps) corners.note("gap within a packet", port.is_receiving && !in.is_offered);
  corners.note("input held back", in.is_offered && !in.is_taken);
  const bool is_stalled = out.is_offered && !out.is_taken;
  corners.note("stall on a first beat", is_stalled && out.is_first);
  corners.note("stall on a middle beat", is_stalled && !out.is_first && !out.is_last);
  corners.note("stall on a last beat", is_stalled && out.is_last);

  port.has_just_ended = in.is_taken && in.is_last;
  if (in.is_taken) port.is_receiving = !in.is_last;
  if (out.is_taken) port.is_sending = !out.is_last;
  port.wants = in.is_offered ? std::optional(routes_.to(packet->to).ports.front()) : std::nullopt;
}

void SwitchCorners::end_cycle(Corners& corners) {
  if (ports_.size() < 2) return;
  std::ptrdiff_t most = 0;
  for (const Port& port : ports_) {
    if (port.wants) most = std::max(most, std::ranges::count(ports_, port.wants, &Port::wants));
  }
  corners.note("two inputs for one output", most > 1);
  corners.note("all inputs for one output", most == std::ssize(ports_));
}

void SwitchCorners::reset(Corners& corners, bool holds_packets) {
  corners.note("reset with packets inside", holds_packets);
  corners.note("reset as a packet comes in", std::ranges::any_of(ports_, &Port::is_receiving));
  corners.note("reset as a packet goes out", std::ranges::any_of(ports_, &Port::is_sending));
  std::ranges::fill(ports_, Port{});
}

}  // namespace weft
