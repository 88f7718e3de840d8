#pragma once

// What a device's set-up takes from its links, whether those are bound to a module or only planned.

#include <algorithm>
#include <span>

#include "weft/link/wire.hpp"
#include "weft/policy/sprayer.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// Each port's link; null where there is none.
using PortLinks = std::span<const LinkSpec* const>;

/// `changes` are those that its routes will go through.
inline void take_links(SwitchSetup& setup, PortLinks links, std::span<const RouteChange> changes) {
  setup.fastest_port = Rate(1'000'000);
  for (int port = 0; port < std::ssize(links); ++port) {
    setup.port_rates.push_back(links[port] != nullptr ? links[port]->rate : Rate());
    if (links[port] == nullptr) continue;
    setup.retrying.set(port, links[port]->retries);
    setup.fastest_port = std::max(setup.fastest_port, links[port]->fastest());
  }
  // An entry that will change cannot be shared by its segment.
  for (const RouteChange& change : changes) setup.routes.separate(change.destination);
}

inline void take_links(NicSetup& setup, PortLinks links) {
  std::uint64_t all = 0;
  std::uint64_t fastest = 0;
  for (const LinkSpec* link : links) {
    if (link == nullptr) continue;
    all += link->rate.bits_per_second();
    fastest = std::max(fastest, link->rate.bits_per_second());
  }
  if (all == 0) return;
  setup.line_rate = Rate(all);
  setup.connection_rate = Rate(Sprayers::get(setup.spec.spray).keeps_order() ? fastest : all);
}

}  // namespace weft
