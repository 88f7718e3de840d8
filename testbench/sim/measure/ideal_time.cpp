#include "measure/ideal_time.hpp"

#include <algorithm>
#include <boost/container/flat_map.hpp>

#include "plan/idle_path.hpp"
#include "routing/routing.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

/// A flow's packets, with their lengths on the wire.
struct Train {
  std::int64_t full_packets;  // before the last
  int full;
  int last;
};

/// When a train's packets begin to come to a device, if they all keep to one path.
struct Passage {
  Time first = kNever;   // a full one
  Time before = kNever;  // the full one before the last
  Time last = kNever;
  Time end = kNever;  // the last bit

  void keep_earlier(const Passage& other) {
    *this = {std::min(first, other.first), std::min(before, other.before),
             std::min(last, other.last), std::min(end, other.end)};
  }
};

/// Each packet starts when it is ready, and the link has sent those before it.
Passage over_link(const Train& train, const Passage& ready, const LinkSpec& link, Rate rate) {
  const std::int64_t full = link.padded(train.full);
  Passage on = ready;
  if (train.full_packets > 0) {
    on.before = std::max(on.before, on.first + rate.time_of((train.full_packets - 1) * full));
    on.last = std::max(on.last, on.before + rate.time_of(full));
  }
  return {on.first + link.delay, on.before + link.delay, on.last + link.delay,
          on.last + link.delay + rate.time_of(link.padded(train.last))};
}

/// A switch stores a packet whole if it comes more slowly than it will leave.
Passage through_switch(const Train& train, const Passage& in, const SwitchSpec& spec, Rate rate,
                       const LinkSpec& out) {
  const bool whole = !spec.cut_through || rate.mbps() < out.slowest().mbps();
  const auto wait = [&](int length) {
    return spec.latency +
           rate.time_of(whole ? length : std::min(length, spec.header_beats() * spec.beat_bytes()));
  };
  return {in.first + wait(train.full), in.before + wait(train.full), in.last + wait(train.last)};
}

/// By device, and the rate into it.
using Fronts = boost::container::flat_map<std::pair<int, Rate>, Passage>;

void add(Fronts& fronts, int device, Rate rate, const Passage& passage) {
  fronts[{device, rate}].keep_earlier(passage);
}

/// The end of the train, on the quickest branch of one route.
Time follow_route(const Plan& plan, const Train& train, Fronts here, int to, SourceRoute route,
                  Span span) {
  const Topology& topology = plan.topology;
  Time end = kNever;
  for (; !here.empty(); route = route.after_hop()) {
    Fronts next;
    for (const auto& front : here) {
      const int device = front.first.first;
      if (device == to) {
        end = std::min(end, front.second.end);
        continue;
      }
      for_each_unlike_output(plan, device, to, route, [&](int port) {
        const LinkSpec& link = topology.link_at(device, port);
        const Rate rate = best_rate(link, span);
        const Passage ready = through_switch(train, front.second, plan.switch_spec_at(device),
                                             front.first.second, link);
        add(next, topology.device(device).ports[port].device, rate,
            over_link(train, ready, link, rate));
      });
    }
    here = std::move(next);
  }
  return end;
}

Time on_one_path(const Plan& plan, const Flow& flow, const Train& train, Span span) {
  const Topology& topology = plan.topology;
  Fronts entries;
  for (const int port : plan.routes[flow.from].to(topology.address(flow.to)).ports) {
    const LinkSpec& link = topology.link_at(flow.from, port);
    const Rate rate = best_rate(link, span);
    add(entries, topology.device(flow.from).ports[port].device, rate,
        over_link(train, {Time{}, Time{}, Time{}}, link, rate));
  }
  Time end = kNever;
  for (const auto& entry : entries) {
    for (const SourceRoute route : routes_from(plan, entry.first.first, flow.to))
      end = std::min(end, follow_route(plan, train, {entry}, flow.to, route, span));
  }
  return end;
}

/// No less than all its paths need for all its bytes, nor than a port needs for its share of
/// packets.
Time on_many_paths(const Plan& plan, const Flow& flow, const Train& train, Span span) {
  const Topology& topology = plan.topology;
  const std::vector<int>& ports = plan.routes[flow.from].to(topology.address(flow.to)).ports;
  Rate fastest(1);
  for (const int port : ports)
    fastest = std::max(fastest, best_rate(topology.link_at(flow.from, port), span));
  const NicSpec& nic = plan.nic_spec_between(flow.from, flow.to);
  const bool keeps_to_a_port = Sprayers::get(nic.spray).keeps_order();
  const std::int64_t full_packets = train.full_packets + (train.last == train.full ? 1 : 0);
  const std::int64_t used = keeps_to_a_port ? 1 : std::ssize(ports);
  // The ports begin one after another. Either the last of the fullest is so much later than the
  // first, or some port takes one more packet.
  const Time stagger = std::min(nic.clock.time_of(kRequeue * ((full_packets - 1) % used)),
                                fastest.time_of(train.full));
  const Time by_port = stagger + fastest.time_of((divide_up(full_packets, used) - 1) * train.full) +
                       on_one_path(plan, flow, {0, train.full, train.full}, span);

  const PathBounds bounds = path_bounds(plan, flow.from, flow.to, train.last, span);
  const Rate together = keeps_to_a_port ? std::min(fastest, Rate(bounds.bits_per_second))
                                        : Rate(bounds.bits_per_second);
  return std::max(
      {by_port, bounds.quickest + together.time_of(train.full_packets * train.full + train.last)});
}

}  // namespace

Time ideal_time(const Plan& plan, const Flow& flow, Span span) {
  const NicSpec& nic = plan.nic_spec_between(flow.from, flow.to);
  const std::int64_t full_packets = (flow.bytes - 1) / nic.payload;
  const Train train{
      full_packets, nic.largest_packet(),
      wire_length(static_cast<int>(flow.bytes - full_packets * nic.payload), nic.overhead)};
  const bool has_one_path =
      full_packets == 0 || plan.keeps_order(plan.network_between(flow.from, flow.to));
  const Time by_links =
      has_one_path ? on_one_path(plan, flow, train, span) : on_many_paths(plan, flow, train, span);
  // A connection sends again only once it has been round the engine.
  const Time last_cut = nic.clock.time_of(kRequeue * full_packets);
  if (last_cut == Time{}) return nic.idle_time() + by_links;
  return nic.idle_time() +
         std::max(by_links, last_cut + on_one_path(plan, flow, {0, train.last, train.last}, span));
}

}  // namespace weft
