#include "topology/topology.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/spelling.hpp"
#include "weft/base/port_set.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

int Topology::add(const std::string& name, Role role, const Location& where) {
  const int number = static_cast<int>(devices_.size());
  if (name.empty() || name == "default") {
    throw InputError(where, fmt::format("a device cannot be named '{}'", name));
  }
  if (!numbers_.emplace(name, number).second) {
    throw InputError(where, fmt::format("two devices are named '{}'; rename one", name));
  }
  if (role == Role::host && ++hosts_ > kMaxHosts) {
    throw InputError(where,
                     fmt::format("the topology has more than {} hosts, the limit", kMaxHosts));
  }
  devices_.push_back({name, role, where, {}});
  return number;
}

int Topology::add_numbered(const std::string& prefix, int count, Role role, const Location& where) {
  const int first = static_cast<int>(devices_.size());
  for (int index = 0; index < count; ++index) add(prefix + std::to_string(index), role, where);
  return first;
}

void Topology::join(int one, int other, const Cable& cable, const Location& where) {
  if (one == other) {
    throw InputError(where, fmt::format("a link joins {} to itself", devices_[one].name));
  }
  if (links_.size() == kMaxLinks) {
    throw InputError(where,
                     fmt::format("the topology has more than {} links, the limit", kMaxLinks));
  }
  LinkSpec spec = cable.spec;
  for (const int end : {one, other}) {
    const Device& device = devices_[end];
    const std::size_t most = device.role == Role::host ? kMaxNicPorts : kMaxPorts;
    if (device.ports.size() == most) {
      throw InputError(where,
                       fmt::format("{} has more than {} ports, the limit", device.name, most));
    }
    if (device.role == Role::router) spec.pad_to = kUbFlitBytes;
  }

  std::vector<Neighbour>& near = devices_[one].ports;
  std::vector<Neighbour>& far = devices_[other].ports;
  const auto link = static_cast<int>(links_.size());
  const auto index = static_cast<int>(std::ranges::count(near, other, &Neighbour::device));
  links_.push_back({one, other, index, spec, cable.delay_section, cable.delay_key});
  near.push_back({other, static_cast<int>(far.size()), link});
  far.push_back({one, static_cast<int>(near.size()) - 1, link});
}

bool Topology::has(Role role) const {
  return std::ranges::find(devices_, role, &Device::role) != devices_.end();
}

std::optional<int> Topology::find(const std::string& name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

int Topology::device_named(const std::string& name, const Location& where) const {
  if (const auto number = find(name)) return *number;
  std::vector<std::string> names;
  names.reserve(devices_.size());
  for (const Device& device : devices_) names.push_back(device.name);
  throw InputError(where, fmt::format("there is no device '{}'; the nearest name is '{}'", name,
                                      nearest(name, names)));
}

int Topology::read_host(Section& section, const std::string& key,
                        const std::optional<std::string>& fallback) const {
  const std::string name = section.text(key, fallback);
  const int number = device_named(name, section.where(key));
  if (number >= hosts_) {
    section.refuse(
        key, fmt::format("is {}, and should be a host, such as {}", name, devices_.front().name));
  }
  return number;
}

std::string Topology::link_name(int device, int port) const {
  const Neighbour& neighbour = devices_[device].ports[port];
  return fmt::format("{}-{}/{}", devices_[device].name, devices_[neighbour.device].name,
                     links_[neighbour.link].index);
}

}  // namespace weft
