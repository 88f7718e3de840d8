#include <algorithm>

#include "input/refusal.hpp"
#include "keys/scenario_keys.hpp"
#include "resolve/presets.hpp"
#include "resolve/run/stage.hpp"
#include "resolve/topoopt_reader.hpp"

namespace weft {
namespace {

void require_sections(Section& root, Purpose purpose) {
  for (const Key* key : keys::scenario::kTable.keys()) root.has(*key);
  root.refuse_unknown_keys();
  if (!root.has(keys::scenario::kTopology))
    root.refuse(keys::scenario::kTopology, "is missing; try {kind: star, hosts: 4}");
  if (!root.has(keys::scenario::kTraffic) && purpose == Purpose::run) {
    root.refuse(keys::scenario::kTraffic, "is missing; try {pattern: permutation, flow_size: 2MB}");
  }
}

/// Whether one file gives exactly the settings in force, as a result's `scenario` does.
bool is_record_of(const Node& given, const Node& settings, const Location& file) {
  if (given.where.file != file.file || given.kind != settings.kind || given.text != settings.text ||
      given.children.size() != settings.children.size()) {
    return false;
  }
  for (std::size_t index = 0; index < given.children.size(); ++index) {
    const Node& child = given.children[index];
    const Node* setting =
        given.kind == Node::Kind::map ? settings.find(child.key) : &settings.children[index];
    if (setting == nullptr || !is_record_of(child, *setting, file)) return false;
  }
  return true;
}

Plan resolve_stages(const Node& given, Purpose purpose, std::vector<std::string>& warnings) {
  std::optional<Node> expanded = apply_presets(given);
  std::optional<SearchRecord> search;
  if (asks_for_topoopt(given))
    search = apply_topoopt(expanded ? *expanded : expanded.emplace(given));
  Section root(expanded ? *expanded : given, "", warnings);
  require_sections(root, purpose);

  Network network = resolve_network(root);
  Devices devices = resolve_devices(root, std::move(network), purpose);
  Routing routing = resolve_routing(root, std::move(devices));
  SizedFabric fabric = resolve_sizes(root, std::move(routing));
  Plan plan = resolve_run(root, std::move(fabric), purpose);

  record_unused_sections(root, plan);
  if (!plan.topology.has(Role::switch_))
    root.ignore(keys::scenario::kSwitch, "the topology has no switch");
  if (!plan.topology.has(Role::router))
    root.ignore(keys::scenario::kRouter, "the topology has no router");
  root.refuse_unknown_keys();
  plan.topoopt = std::move(search);
  plan.settings = root.settings();
  // The run that made the record has given its advice.
  if (!is_record_of(given, plan.settings, given.where)) plan.warnings = warnings;
  return plan;
}

}  // namespace

Plan resolve(const Node& document, Purpose purpose) {
  std::vector<std::string> warnings;
  Plan plan;
  keeping(warnings, [&] { plan = resolve_stages(document, purpose, warnings); });
  return plan;
}

}  // namespace weft
