#include "verify/switch_corners.hpp"

#include <set>

namespace weft {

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
  if (limits_.byte_step == 1 && limits_.beat_bytes > 1)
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
