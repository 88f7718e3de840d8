#include "study/textbook.hpp"

#include <algorithm>

#include "plan/idle_path.hpp"

namespace weft {
namespace {

double bytes_in(Time time, std::uint64_t bits_per_second) {
  return std::chrono::duration<double>(time).count() * static_cast<double>(bits_per_second) / 8;
}

/// Over the links into one kind of device: the most bytes in a round trip and `more`.
double most_in_flight(const Plan& plan, Role role, Time more) {
  const Topology& topology = plan.topology;
  double most = 0;
  for (const Topology::Link& link : topology.links()) {
    if (topology.device(link.one).role == role || topology.device(link.other).role == role)
      most = std::max(
          most, bytes_in(2 * link.spec.delay + more, link.spec.rate_at(Time{}).bits_per_second()));
  }
  return most;
}

std::optional<Textbook> of_switch(const Plan& plan, Role role, const SwitchSpec& spec,
                                  const std::string& key) {
  const double packet = spec.largest_packet;
  if (key == "pfc.headroom")
    return Textbook{most_in_flight(plan, role, spec.pfc.response) + 2 * packet,
                    "a round trip and the response at the link's rate, and a packet each way"};
  if (!spec.uses_credit() || (key != "buffer" && key != "credits")) return std::nullopt;
  const BufferSpec buffer = spec.buffer();
  const double packets = most_in_flight(plan, role, spec.latency) / packet +
                         (spec.cut_through ? 1 : 2) + spec.lanes.data - 1;
  return Textbook{packets * buffer.reserve * (key == "buffer" ? buffer.cell_bytes : 1),
                  "the credit's round trip at the link's rate, and a packet"};
}

std::optional<Textbook> of_nic(const Plan& plan, const std::string& key) {
  const NicSpec& nic = plan.nic_spec;
  double trip = 0;  // these two in packets
  double skew = 0;
  const auto consider = [&](int from, int to, Time start) {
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

std::optional<Textbook> textbook_value(const Plan& plan, const std::string& key) {
  const std::string section = key.substr(0, key.find('.'));
  const std::string rest = key.substr(key.find('.') + 1);
  if (section == "switch") return of_switch(plan, Role::switch_, plan.switch_spec, rest);
  if (section == "router") return of_switch(plan, Role::router, plan.router_spec, rest);
  return section == "nic" ? of_nic(plan, rest) : std::nullopt;
}

}  // namespace weft
