#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "keys/scenario_keys.hpp"
#include "resolve/network/stage.hpp"

namespace weft {
namespace {

int read_link_name(Section& fault, const Topology& topology) {
  const std::string name = fault.read(keys::fault::kLink);
  const std::vector<std::pair<int, int>> ports = topology.ports_named(name);
  if (ports.size() == 1) return topology.device(ports[0].first).ports[ports[0].second].link;
  const std::optional<int> near = topology.find(name.substr(0, name.find('-')));
  const std::string example =
      near ? topology.link_name(*near, static_cast<int>(topology.device(*near).ports.size()) - 1)
           : topology.link_name(static_cast<int>(topology.links().size()) - 1);
  fault.refuse(keys::fault::kLink,
               fmt::format("is '{}', which names {}; a link looks like {}", name,
                           ports.empty() ? "no link" : "several links", example));
}

/// A router and its host are one chip, and fail together, if neither has another of the other.
std::set<int> chip_of(const Topology& topology, int device) {
  const auto partners = [&](int one) {
    std::set<int> all;
    for (const Topology::Neighbour& far : topology.device(one).ports) {
      if (topology.links()[far.link].medium == Medium::chip) all.insert(far.device);
    }
    return all;
  };
  const std::set<int> others = partners(device);
  if (others.size() != 1 || partners(*others.begin()).size() != 1) return {device};
  return {device, *others.begin()};
}

Rate read_new_rate(Section& fault, const Topology::Link& link) {
  if (!fault.has(keys::fault::kSerdesLanes)) return fault.read(keys::fault::kRate);
  if (fault.has(keys::fault::kRate))
    fault.refuse(keys::fault::kRate, "cannot go with serdes_lanes; keep one of them");
  if (link.medium == Medium::chip)
    fault.refuse(keys::fault::kSerdesLanes, "is for a link on a chip, which has no SerDes");
  const int lanes = link.serdes_lanes(link.spec.rate);
  const int left = fault.read_within(keys::fault::kSerdesLanes, {1, lanes});
  return Rate(std::max<std::uint64_t>(link.spec.rate.bits_per_second() * left / lanes, 1'000'000));
}

/// When each link is down, which is while it, or a device at either end, is.
class Outages {
 public:
  /// `cause` is a device, or -1 for the link itself.
  void add(int link, int cause, Time at, bool down) { flips_.emplace(at, Flip{link, cause, down}); }

  void apply_to(Topology& topology) const {
    std::map<int, std::set<int>> causes;
    for (const auto& [at, flip] : flips_) {
      std::set<int>& own = causes[flip.link];
      const bool was_down = !own.empty();
      if (flip.down) own.insert(flip.cause);
      if (!flip.down) own.erase(flip.cause);
      std::vector<Outage>& outages = topology.links()[flip.link].spec.outages;
      if (!was_down && !own.empty()) outages.push_back({at});
      if (was_down && own.empty()) outages.back().to = at;
      if (!outages.empty() && outages.back().to == outages.back().from) outages.pop_back();
    }
  }

 private:
  struct Flip {
    int link;
    int cause;
    bool down;
  };

  std::multimap<Time, Flip> flips_;
};

void read_device_fault(Section& fault, Network& plan, Outages& outages) {
  const Topology& topology = plan.topology;
  if (fault.has(keys::fault::kLink))
    fault.refuse(keys::fault::kLink, "cannot go with device; keep one of them");
  const int named =
      topology.device_named(fault.read(keys::fault::kDevice), fault.where(keys::fault::kDevice));
  const Time at = fault.read(keys::fault::kAt);
  if (!fault.has(keys::fault::kDown))
    fault.refuse(keys::fault::kDown,
                 "is missing; a device goes down: true, or comes back with down: false");
  const bool down = fault.read(keys::fault::kDown, true);
  for (const int device : chip_of(topology, named)) {
    for (const Topology::Neighbour& far : topology.device(device).ports)
      outages.add(far.link, device, at, down);
    if (down && device < topology.hosts()) plan.host_failures.push_back({device, at});
  }
}

void read_link_fault(Section& fault, Network& plan, Outages& outages) {
  const int number = read_link_name(fault, plan.topology);
  Topology::Link& link = plan.topology.links()[number];
  const Time at = fault.read(keys::fault::kAt);
  if (fault.has(keys::fault::kDown))
    outages.add(number, -1, at, fault.read(keys::fault::kDown, false));
  const bool has_lanes = fault.has(keys::fault::kSerdesLanes);
  if (!fault.has(keys::fault::kRate) && !has_lanes) {
    if (fault.has(keys::fault::kDown)) return;
    fault.refuse_unknown_keys();
    fault.refuse(keys::fault::kLink, "needs what happens to it: down, rate or serdes_lanes");
  }

  std::vector<RateChange>& changes = link.spec.changes;
  const Rate rate = read_new_rate(fault, link);
  changes.insert(std::ranges::upper_bound(changes, at, {}, &RateChange::at), {at, rate});
}

}  // namespace

void read_faults(Section& root, Network& plan) {
  if (root.peek(keys::scenario::kFaults) == "none") return;
  Outages outages;
  for (Section* fault : root.sections(keys::scenario::kFaults)) {
    (fault->has(keys::fault::kDevice) ? read_device_fault : read_link_fault)(*fault, plan, outages);
  }
  outages.apply_to(plan.topology);
  std::ranges::stable_sort(plan.host_failures, {}, &HostFailure::at);
}

}  // namespace weft
