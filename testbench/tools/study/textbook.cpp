#include "study/textbook.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plan/idle_path.hpp"

namespace weft {
namespace {

double bytes_in(Time time, std::uint64_t bits_per_second) {
  return std::chrono::duration<double>(time).count() * static_cast<double>(bits_per_second) / 8;
}

/// Over the links into some switches: the most bytes in a round trip and `more`.
double most_in_flight(const Plan& plan, const SwitchClass& switches, Time more) {
  double most = 0;
  switches.for_each_port(plan.topology, [&](int device, int port) {
    const LinkSpec& link = plan.topology.link_at(device, port);
    most = std::max(most, bytes_in(2 * link.delay + more, link.rate_at(Time{}).bits_per_second()));
  });
  return most;
}

std::optional<Textbook> of_switch(const Plan& plan, const SwitchClass& switches,
                                  const std::string& key) {
  const SwitchSpec& spec = switches.spec;
  const double packet = spec.largest_packet;
  if (key == "pfc.headroom")
    return Textbook{most_in_flight(plan, switches, spec.pfc.response) + 2 * packet,
                    "a round trip and the response at the link's rate, and a packet each way"};
  if (!spec.uses_credit() || (key != "buffer" && key != "credits")) return std::nullopt;
  const BufferSpec buffer = spec.buffer();
  const double packets = most_in_flight(plan, switches, spec.latency) / packet +
                         (spec.cut_through ? 1 : 2) + spec.lanes.data - 1;
  return Textbook{packets * buffer.reserve * (key == "buffer" ? buffer.cell_bytes : 1),
                  "the credit's round trip at the link's rate, and a packet"};
}

std::optional<Textbook> of_nic(const Plan& plan, const NicClass& nics, const std::string& key) {
  const NicSpec& nic = nics.spec;
  double trip = 0;  // these two in packets
  double skew = 0;
  const auto consider = [&](int from, int to, Time start) {
    if (plan.network_between(from, to) != nics.network ||
        !std::ranges::binary_search(nics.devices, from))
      return;
    const PathBounds there = path_bounds(plan, from, to, nic.largest_packet(), {start, start});
    const PathBounds back =
        path_bounds(plan, to, from, wire_length(0, nic.overhead), {start, start});
    const auto packets_in = [&](Time time) {
      return bytes_in(time, there.bits_per_second) / nic.largest_packet();
    };
    // Acknowledgements are cumulative, so the quickest way back will do.
    trip = std::max(trip, packets_in(there.slowest + back.quickest + 2 * nic.latency) + 1);
    skew = std::max(skew, packets_in(there.slowest - there.quickest));
  };
  for (const Flow& flow : plan.traffic.flows) consider(flow.from, flow.to, flow.start);
  for (const QueuePair& pair : plan.traffic.workload.queue_pairs)
    consider(pair.from, pair.to, Time{});
  if (trip == 0) return std::nullopt;
  if (key == "window")
    return Textbook{trip * nic.payload, "the bandwidth-delay product, and a packet"};
  if (key == "bitmap")
    return Textbook{trip, "the packets sent in a round trip of the slowest path"};
  if (key == "reorder_tolerance")
    return Textbook{skew, "the packets sent in the time between the quickest path and the slowest"};
  return std::nullopt;
}

}  // namespace

KeyOfDevices devices_of_key(const Plan& plan, const std::string& key) {
  KeyOfDevices found;
  // A section's own key is for its first class, unless it goes on to name another.
  const auto take = [&](const char* section, const DeviceClass& devices, bool is_first) {
    const std::string entry = fmt::format("{}.for.{}.", section, devices.name);
    const std::string start =
        is_first && !key.starts_with(entry) ? section + std::string(".") : entry;
    if (key.starts_with(start)) found.rest = key.substr(start.size());
    return key.starts_with(start);
  };
  for (const SwitchClass& each : plan.switch_classes) {
    if (take(each.role == Role::router ? "router" : "switch", each,
             &each == &plan.first_class(each.role)))
      found.switches = &each;
  }
  for (const NicClass& each : plan.nic_classes) {
    if (take("nic", each, &each == &plan.nic_classes.front())) found.nics = &each;
  }
  return found;
}

std::optional<Textbook> textbook_value(const Plan& plan, const std::string& key) {
  const auto [switches, nics, rest] = devices_of_key(plan, key);
  if (switches != nullptr) return of_switch(plan, *switches, rest);
  return nics != nullptr ? of_nic(plan, *nics, rest) : std::nullopt;
}

}  // namespace weft
