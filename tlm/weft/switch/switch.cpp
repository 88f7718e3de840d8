#include "weft/switch/switch.hpp"

#include <algorithm>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

/// Longer than any path without a loop.
constexpr int kMostHops = 65536;

BufferSpec checked_buffer(const SwitchSpec& spec) {
  spec.validate();
  return spec.buffer();
}

}  // namespace

Switch::Switch(const sc_core::sc_module_name& name, const SwitchSpec& spec)
    : Device(name, spec.ports, checked_buffer(spec)),
      latency_(spec.clock.time_of(spec.clock.cycle_at(spec.latency))),
      header_bytes_(spec.header_beats() * spec.beat_bytes()),
      waiting_(spec.ports) {
  setup_.spec = spec;
}

void Switch::start() {
  require_line_rate(spec().clock, beat_bytes());
  setup_.peers = peer_buffers();
  setup_.seed = own_seed();
  setup_.fastest_port = Rate(1'000'000);
  for (int index = 0; index < port_count(); ++index) {
    if (!port(index).attached()) continue;
    setup_.fastest_port = std::max(setup_.fastest_port, port(index).link().fastest());
  }
}

Departure Switch::forward(int output, Ticket ticket, bool mark, Time earliest) {
  auto& [arrival, input] = transit_.claim(ticket);
  Packet& packet = arrival.packet;
  const Header& header = packet.header;
  if (!setup_.routes.allows(header.destination, output)) {
    throw Failure(to_string(header) + " leaves by port " + std::to_string(output) +
                  ", which is not on its route");
  }
  packet.header.marked |= mark;
  if (++packet.journey.hops > kMostHops) throw Failure(to_string(header) + " goes round in a loop");

  Port& out = port(output);
  const Time start = out.wire().start_for(earliest);
  Rate rate = out.link().rate_at(start);
  // A packet that is being cut through when its link gets faster keeps to the rate it came at.
  if (rate > arrival.rate && start < arrival.tail + latency_ &&
      out.link().changes_within(arrival.head, start)) {
    rate = arrival.rate;
  }
  const Time idle_start = forwardable_at(arrival, waits_for_tail(arrival, rate)) + latency_;
  if (start < idle_start) throw Failure(to_string(header) + " leaves sooner than it could");
  const Departure departure = out.send(packet, earliest, rate);

  const Time waited = start - idle_start;
  waiting_[output].total_ps += static_cast<Wide>(waited.count());
  waiting_[output].longest = std::max(waiting_[output].longest, waited);
  if (header.kind == Kind::data) {
    ++packet_hops_;
    flit_hops_ += divide_up<std::uint32_t>(header.length, spec().flit_bytes);
  }
  if (observer_) observer_({header, input, output, arrival.head, start, waited});
  transit_.leave(ticket);
  return departure;
}

void Switch::audit() {
  transit_.for_each_resident([&](const TransitChecker::Resident& resident) {
    fail(horizon(), to_string(resident.arrival.packet.header) + " came in by port " +
                        std::to_string(resident.input) + " and never left");
  });
  Device::audit();
}

}  // namespace weft
