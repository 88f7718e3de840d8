#include "resolve/devices/classes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "keys/scenario_keys.hpp"
#include "topology/selection.hpp"

namespace weft {
namespace {

using keys::refinement::kFor;
using keys::refinement::kInherits;

/// A class, and the map that it is to be read from.
struct Draft : DeviceClass {
  Node settings;
};

const Key& key_of(Role role) {
  if (role == Role::host) return keys::scenario::kNic;
  return role == Role::router ? keys::scenario::kRouter : keys::scenario::kSwitch;
}

Node without_presets(Node map) {
  std::erase_if(map.children, [](const Node& child) { return !child.preset.empty(); });
  for (Node& child : map.children) child = without_presets(std::move(child));
  return map;
}

void mark_inherited(Node& node) {
  node.is_inherited = true;
  if (node.kind == Node::Kind::map)
    std::erase_if(node.children, [](const Node& child) { return child.kind == Node::Kind::null; });
  for (Node& child : node.children) mark_inherited(child);
}

/// The entry of that word, with what it inherits.
Node refined(Section& entries, const std::string& word, Node parent) {
  Node entry = entries.has(word) ? *entries.raw(word)
                                 : Node{.kind = Node::Kind::map, .where = entries.where(word)};
  const Node* inherits = entry.find(kInherits.name());
  if (inherits != nullptr && inherits->text == "false") return entry;
  std::erase_if(parent.children, [](const Node& child) {
    return child.key == kFor.name() || child.key == kInherits.name();
  });
  mark_inherited(parent);
  add_missing(entry, parent);
  return entry;
}

/// A preset's stack is for the main network, so another inherits only what the user gives. Where
/// there is no main network, that also overrides a preset's own entry.
Node settings_of_network(Section& entries, const std::string& name, const Node& section,
                         bool is_alone) {
  const Node given = without_presets(section);
  if (!is_alone || !entries.has(name)) return refined(entries, name, given);
  Node users = without_presets(entries.node());
  std::vector<std::string> no_warnings;
  Section users_entries(users, entries.path_of(""), no_warnings);
  Node entry = refined(users_entries, name, given);
  add_missing(entry, *entries.raw(name));
  return entry;
}

std::vector<int> of_role(const Topology& topology, Role role, std::vector<int> devices) {
  std::erase_if(devices, [&](int device) { return topology.device(device).role != role; });
  return devices;
}

std::vector<Draft> drafts_by_network(Section& section, Role role, const Topology& topology) {
  std::vector<Draft> drafts;
  for (int network = 0; const std::string& name : topology.networks) {
    std::vector<int> devices = span_of(0, static_cast<int>(topology.devices().size()));
    std::erase_if(devices, [&](int device) {
      return topology.device(device).role != role || topology.ports_on(device, network).empty();
    });
    Draft draft{{name, role, network, std::move(devices)}, section.node()};
    if (network++ != kMainNetwork && !draft.devices.empty()) {
      draft.settings = settings_of_network(section.section(kFor), name, section.node(),
                                           drafts.front().devices.empty());
    }
    drafts.push_back(std::move(draft));
  }
  return drafts;
}

/// Takes some devices out of the class that they are in, for one that refines it.
void split_off(Section& entries, const std::string& word, const Selection& selection,
               std::vector<Draft>& drafts) {
  const auto parent = std::ranges::find_if(drafts, [&](const Draft& draft) {
    return draft.network == selection.network &&
           std::ranges::includes(draft.devices, selection.devices);
  });
  if (parent == drafts.end()) {
    entries.refuse(word,
                   "has devices that other entries give different settings; divide it as they do");
  }
  std::erase_if(parent->devices,
                [&](int device) { return std::ranges::binary_search(selection.devices, device); });
  drafts.push_back({{word, parent->role, selection.network, selection.devices},
                    refined(entries, word, parent->settings)});
}

void split_by_entries(Section& entries, Role role, const Topology& topology,
                      bool takes_only_networks, std::vector<Draft>& drafts) {
  std::vector<std::pair<std::string, Selection>> narrower;
  for (const std::string& word : entries.keys()) {
    if (!entries.has(word)) continue;
    Selection selection = select(topology, word, entries.where(word));
    const bool is_network = selection.way == Selection::Way::network;
    if (takes_only_networks && !is_network)
      entries.refuse(word, "should be a network: packets have one size from end to end");
    const std::size_t named = selection.devices.size();
    selection.devices = of_role(topology, role, std::move(selection.devices));
    if (selection.way == Selection::Way::name && selection.devices.size() < named)
      entries.refuse(word, "names a device that is not a " + key_of(role).name());
    if (selection.devices.empty()) {
      entries.ignore(word, "the topology has no such " + key_of(role).name());
    } else if (!is_network) {
      narrower.emplace_back(word, std::move(selection));
    }
  }
  std::ranges::stable_sort(narrower, {}, [](const auto& entry) {
    return std::pair(entry.second.way, -std::ssize(entry.second.devices));
  });
  for (const auto& [word, selection] : narrower) split_off(entries, word, selection, drafts);
}

std::vector<DeviceClass> read_section(Section& section, Role role, const Topology& topology,
                                      bool takes_only_networks = false) {
  std::vector<Draft> drafts = drafts_by_network(section, role, topology);
  Section& entries = section.section(kFor);
  split_by_entries(entries, role, topology, takes_only_networks, drafts);
  std::vector<DeviceClass> classes;
  for (Draft& draft : drafts) {
    if (draft.devices.empty()) continue;
    classes.push_back(draft);
    if (draft.name.empty()) continue;
    Section& entry = entries.replace(draft.name, std::move(draft.settings));
    entry.read(kInherits);
    // Its record has every setting.
    entry.record_literal(kInherits, "false");
  }
  if (std::ranges::all_of(classes, &std::string::empty, &DeviceClass::name)) section.forget(kFor);
  return classes;
}

bool is_same(const Node& one, const Node& other) {
  return one.key == other.key && one.text == other.text &&
         std::ranges::equal(one.children, other.children, is_same);
}

void record_in_place(Section& unused, const Section& first) {
  if (&unused == &first) return;
  for (const Node& given : unused.node().children) {
    if (given.key == kFor.name() || !unused.has(given.key) || !given.preset.empty()) continue;
    const Node* in_force = first.node().find(given.key);
    if (in_force == nullptr || (!in_force->is_inherited && !is_same(given, *in_force)))
      unused.warn(given.key,
                  "has no effect: every device has its own, under " + unused.path_of(kFor));
  }
  for (const Node& setting : first.settings().children) {
    if (setting.key != kInherits.name()) unused.record_node(setting.key, setting);
  }
}

std::vector<const DeviceClass*> classes_of(const Devices& plan, Role role) {
  std::vector<const DeviceClass*> all;
  all.reserve(plan.nic_classes.size() + plan.switch_classes.size());
  for (const NicClass& nics : plan.nic_classes) all.push_back(&nics);
  for (const SwitchClass& switches : plan.switch_classes) all.push_back(&switches);
  std::erase_if(all, [&](const DeviceClass* devices) { return devices->role != role; });
  return all;
}

}  // namespace

void read_classes(Section& root, Devices& plan) {
  const Topology& topology = plan.topology;
  plan.classes.assign(topology.networks.size(), std::vector<int>(topology.devices().size()));
  const auto add = [&](auto& classes, const DeviceClass& added) {
    for (const int device : added.devices)
      plan.classes[added.network][device] = static_cast<int>(classes.size());
    classes.push_back({added});
  };
  read_section(root.section(keys::scenario::kPacket), Role::host, topology, true);
  for (const DeviceClass& nics :
       read_section(root.section(key_of(Role::host)), Role::host, topology))
    add(plan.nic_classes, nics);
  for (const Role role : {Role::switch_, Role::router}) {
    for (const DeviceClass& switches : read_section(root.section(key_of(role)), role, topology))
      add(plan.switch_classes, switches);
    if (!topology.has(role))
      add(plan.switch_classes, {.role = role, .network = plan.nic_classes.front().network});
  }
}

void record_unused_sections(Section& root, const Devices& plan) {
  for (const Role role : {Role::host, Role::switch_, Role::router})
    record_in_place(root.section(key_of(role)), section_of(root, *classes_of(plan, role).front()));
  const int first = std::ranges::min(plan.nic_classes, {}, &NicClass::network).network;
  record_in_place(root.section(keys::scenario::kPacket), packet_section(root, plan, first));
}

Section& section_of(Section& root, const DeviceClass& devices) {
  Section& section = root.section(key_of(devices.role));
  return devices.name.empty() ? section : section.section(kFor).section(devices.name);
}

Section& packet_section(Section& root, const Devices& plan, int network) {
  Section& section = root.section(keys::scenario::kPacket);
  if (network == kMainNetwork) return section;
  return section.section(kFor).section(plan.topology.networks[network]);
}

std::vector<SwitchSection> switch_sections(Section& root, Devices& plan) {
  std::vector<SwitchSection> all;
  all.reserve(plan.switch_classes.size());
  for (SwitchClass& each : plan.switch_classes)
    all.push_back({each.role, !each.devices.empty(), section_of(root, each), each.spec, each});
  return all;
}

std::vector<NicSection> nic_sections(Section& root, Devices& plan) {
  std::vector<NicSection> all;
  all.reserve(plan.nic_classes.size());
  for (NicClass& each : plan.nic_classes) all.push_back({section_of(root, each), each.spec, each});
  return all;
}

Section& section_for_all(Section& root, const Devices& plan, Role role, const Key& key) {
  std::vector<Section*> sections;
  for (const DeviceClass* devices : classes_of(plan, role))
    sections.push_back(&section_of(root, *devices));
  const auto giver = std::ranges::find_if(sections, [&](Section* each) { return each->has(key); });
  Section& chosen = giver != sections.end() ? **giver : *sections.front();
  for (Section* other : sections) {
    if (!other->has(key) || other->peek(key) == chosen.peek(key)) continue;
    other->refuse(
        key, fmt::format("should equal {}: it holds for the whole fabric", chosen.path_of(key)));
  }
  return chosen;
}

}  // namespace weft
