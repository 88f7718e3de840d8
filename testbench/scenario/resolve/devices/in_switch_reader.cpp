// A copy or a sum has no one sender to resend it, or to be acknowledged. So only a network that
// loses nothing, and whose NICs wait for nothing, can multicast and reduce.

#include <algorithm>

#include "keys/nic_keys.hpp"
#include "keys/scenario_keys.hpp"
#include "keys/switch_keys.hpp"
#include "resolve/devices/stage.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

bool is_acknowledged(const NicSection& nics) {
  const NicSpec& nic = nics.spec;
  const Sprayer& sprayer = Sprayers::get(nic.spray);
  const std::string window = nics.section.peek(keys::nic::kWindow).value_or("auto");
  return nic.reliable() || nic.congestion != "none" || sprayer.learn != nullptr ||
         sprayer.window != 0 || sprayer.is_resequenced || (window != "auto" && window != "none");
}

std::string lack_of(Section& root, Devices& plan, int network) {
  for (const SwitchClass& switches : plan.switches_on(network)) {
    if (switches.role == Role::router) return "it has routers";
    if (!switches.spec.uses_credit()) return "its switches give no credit";
  }
  for (const NicSection& nics : nic_sections(root, plan)) {
    if (nics.devices.network == network && is_acknowledged(nics))
      return "its NICs have a window, a recovery or a congestion control";
  }
  if (plan.has_outages(network) || plan.worst_link_loss(network) > 0)
    return "its links lose packets";
  if (!plan.hosts.is_ideal()) return "its hosts have a `host` section";
  if (root.has(keys::scenario::kDesign)) return "it has a design of your own";
  const bool fires_when_sent = std::ranges::any_of(
      plan.traffic.flows, [](const Flow& flow) { return flow.fires_when_sent != kNoTrigger; });
  return fires_when_sent ? "a flow's trigger needs acknowledgements" : "";
}

}  // namespace

void read_in_switch(Section& root, Devices& plan) {
  for (const SwitchSection& switches : switch_sections(root, plan)) {
    switches.spec.reduction_bytes = switches.section.read(keys::switch_::kReductionBuffer);
    if (switches.section.has(keys::switch_::kReductionRate))
      switches.spec.reduction_rate =
          switches.section.read(keys::switch_::kReductionRate, kRequired);
  }
  for (int network = 0; network < std::ssize(plan.topology.networks); ++network)
    plan.lacks_in_switch.push_back(plan.nics_on(network).empty() ? "it has no host"
                                                                 : lack_of(root, plan, network));
}

}  // namespace weft
