#include <fmt/format.h>

#include <algorithm>

#include "keys/switch_keys.hpp"
#include "resolve/routing/stage.hpp"

namespace weft {
namespace {

class GroupInstaller {
 public:
  GroupInstaller(Routing& plan, std::map<int, int> most_replicators)
      : plan_(plan),
        topology_(plan.topology),
        most_replicators_(std::move(most_replicators)),
        nowhere_(divide_up(topology_.addresses(), kSegmentSize) * kSegmentSize) {}

  void install(GroupAddress& group) {
    const SwitchTree& tree = plan_.traffic.workload.trees[group.tree];
    group.address = take_address(tree);
    for (const int host : tree.hosts) {
      if (group.via != Via::multicast || host == group.host)
        plan_.routes[host].set(group.address, {{tree.nodes.at(host).up}});
      if (group.via != Via::all_reduce && (group.via == Via::reduce) == (host == group.host))
        plan_.joined[host].push_back(group.address);
    }
    if (group.via == Via::all_reduce) return install_all_reduce(group, tree);
    for (const auto& [device, towards] : tree.ports_towards(topology_, group.host)) {
      std::vector<int> others = tree.nodes.at(device).ports();
      std::erase(others, towards);
      if (group.via == Via::multicast) {
        copy_to(device, group.address, others, group.tree);
        continue;
      }
      const bool has_own_share = topology_.device(device).ports[towards].device == group.host;
      add_up(device, group.address, static_cast<int>(others.size()) + (has_own_share ? 1 : 0),
             group.address);
      plan_.routes[device].set(group.address, {{towards}});
    }
  }

 private:
  /// Trees with no device in common use the same ones.
  int take_address(const SwitchTree& tree) {
    int used = 0;
    for (const auto& [device, node] : tree.nodes) used = std::max(used, used_[device]);
    ++used;
    for (const auto& [device, node] : tree.nodes) used_[device] = used;
    if (nowhere_ + used >= kMaxRtlAddresses) {
      throw InputError(plan_.traffic.workload.jobs.front().where,
                       fmt::format("the hosts and the groups that use the switches need more than "
                                   "{} addresses, the limit",
                                   kMaxRtlAddresses));
    }
    return nowhere_ + used;
  }

  /// Sums go up by one address, and the root sends the result down by another.
  void install_all_reduce(const GroupAddress& group, const SwitchTree& tree) {
    const int result = take_address(tree);
    for (const auto& [device, node] : tree.nodes) {
      if (device < topology_.hosts()) {
        plan_.joined[device].push_back(result);
        continue;
      }
      add_up(device, group.address, static_cast<int>(node.down.size()),
             device == tree.root ? result : group.address);
      if (device != tree.root) plan_.routes[device].set(group.address, {{node.up}});
      copy_to(device, result, node.down, group.tree);
    }
  }

  void add_up(int device, int address, int contributions, int result) {
    if (contributions == 1 && result == address) return;
    plan_.groups[device].nowhere = nowhere_;
    plan_.groups[device].reductions[address] = {contributions, result};
  }

  /// Copies that go up have other replicators than those that only go down, or two switches could
  /// wait for each other.
  void copy_to(int device, int address, const std::vector<int>& ports, int tree) {
    if (ports.size() == 1) return plan_.routes[device].set(address, {ports});
    const bool goes_up =
        std::ranges::count(ports, plan_.traffic.workload.trees[tree].nodes.at(device).up) != 0;
    GroupTable& table = plan_.groups[device];
    std::map<int, int>& of_trees = replicators_[{device, goes_up}];
    if (!of_trees.contains(tree)) {
      std::vector<int>& own = in_use_[{device, goes_up}];
      const int most = most_replicators_.at(device);
      const bool leaves_one = in_use_[{device, !goes_up}].empty();
      if (own.empty() || table.replicators < most - (leaves_one ? 1 : 0))
        own.push_back(table.replicators++);
      const int replicator = own[of_trees.size() % own.size()];
      of_trees[tree] = replicator;
    }
    const int output = static_cast<int>(topology_.device(device).ports.size()) + of_trees[tree];
    if (output >= kMaxPorts)
      throw InputError(topology_.device(device).where,
                       fmt::format("{} has more than {} ports with its replicators, the limit",
                                   topology_.device(device).name, kMaxPorts));
    table.copies[address] = ports;
    plan_.routes[device].set(address, {{output}});
  }

  Routing& plan_;
  const Topology& topology_;
  std::map<int, int> most_replicators_;  // by switch
  int nowhere_;
  std::map<int, int> used_;  // addresses, by device
  // These two are by switch, and by whether they copy upwards.
  std::map<std::pair<int, bool>, std::vector<int>> in_use_;
  std::map<std::pair<int, bool>, std::map<int, int>> replicators_;  // by tree
};

}  // namespace

void install_groups(Section& root, Routing& plan) {
  const std::vector<SwitchSection> sections = switch_sections(root, plan);
  std::map<int, int> most_replicators;
  for (const SwitchSection& switches : sections) {
    const int most = switches.section.read(keys::switch_::kReplicators);
    for (const int device : switches.devices.devices) most_replicators[device] = most;
  }
  GroupInstaller installer(plan, std::move(most_replicators));
  for (GroupAddress& group : plan.traffic.workload.group_addresses) installer.install(group);

  for (const SwitchSection& switches : sections) {
    const auto any_has = [&](auto GroupTable::* entries) {
      return std::ranges::any_of(switches.devices.devices, [&](int device) {
        return plan.groups.contains(device) && !(plan.groups.at(device).*entries).empty();
      });
    };
    if (!any_has(&GroupTable::copies))
      switches.section.ignore(keys::switch_::kReplicators, "no job multicasts in these switches");
    if (any_has(&GroupTable::reductions)) continue;
    for (const char* key : {"reduction_buffer", "reduction_rate"})
      switches.section.ignore(key, "no job reduces in these switches");
  }
}

}  // namespace weft
