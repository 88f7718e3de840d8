#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "resolve/run/stage.hpp"

namespace weft {
namespace {

/// Null if nothing does.
const char* what_needs_every_packet(const Plan& plan) {
  if (plan.traffic.open_loop) return "open-loop traffic has no transfers to skip";
  if (!plan.hosts.is_ideal()) return "real hosts move every byte";
  if (!plan.watch.ports.empty()) return "a watch needs every packet";
  if (plan.path_policy && plan.path_policy->strategy == Strategy::ugal)
    return "UGAL chooses each packet's path by the queues";
  const auto samples = [](const SwitchClass& switches) {
    return !switches.devices.empty() && balancer_of(switches.spec).load == PortLoad::sampled;
  };
  if (std::ranges::any_of(plan.switch_classes, samples)) return "sampled loads count every packet";
  const auto is_clocked = [](Fidelity fidelity) { return fidelity != Fidelity::tlm; };
  return std::ranges::any_of(plan.fidelities, is_clocked) ? "only tlm can skip" : nullptr;
}

}  // namespace

void read_fast_forward(Section& root, Plan& plan) {
  if (!root.read(keys::scenario::kFastForward)) return;
  const char* why_not = what_needs_every_packet(plan);
  if (why_not != nullptr) root.ignore(keys::scenario::kFastForward, why_not);
  plan.fast_forward = why_not == nullptr;
}

}  // namespace weft
