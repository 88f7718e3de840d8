#include "topology/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "input/spelling.hpp"
#include "weft/base/port_set.hpp"
#include "weft/spec/nic_spec.hpp"

namespace weft {

namespace {

/// Passive copper reaches about 5 m.
constexpr Time kLongestCopper = std::chrono::nanoseconds(25);

}  // namespace

Topology::Cable Topology::Cable::at_levels(int there, int back) const {
  Cable cable = *this;
  cable.levels = {static_cast<std::uint16_t>(there), static_cast<std::uint16_t>(back)};
  return cable;
}

Topology::Cable Topology::Cable::made_of(Section& section, const ChoiceKey& key) const {
  Cable cable = *this;
  if (section.has(key)) cable.medium = static_cast<Medium>(1 + section.read_index(key, 0));
  return cable;
}

Topology::Cable Topology::Cable::delayed(Section& section, const TimeKey& key) const {
  if (!section.has(key) && !key.usual) return *this;
  Cable cable{
      .spec = spec, .delay_section = &section, .delay_key = key, .serdes_rate = serdes_rate};
  cable.spec.delay = section.read(key);
  return cable;
}

bool Topology::Rings::go_round(const std::vector<int>& hosts) const {
  for (int place = 0; place < std::ssize(hosts); ++place) {
    if (hosts[place] != hosts.front() + place * spacing) return false;
  }
  return std::ssize(hosts) == size && place_of(hosts.front()) == 0;
}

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
  if (number == kMaxDevices) {
    throw InputError(where,
                     fmt::format("the topology has more than {} devices, the limit", kMaxDevices));
  }
  devices_.push_back({name, role, where, {}});
  if (role == Role::host) set_address(number, number);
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
  Link link{cable, one, other, 0};
  for (const int end : {one, other}) {
    const Device& device = devices_[end];
    const std::size_t most = device.role == Role::host ? kMaxNicPorts : kMaxPorts;
    if (device.ports.size() == most) {
      throw InputError(where,
                       fmt::format("{} has more than {} ports, the limit", device.name, most));
    }
    if (device.role != Role::host && !device.ports.empty() && network_at(end, 0) != cable.network) {
      throw InputError(
          where,
          fmt::format("{} has links of two networks, which only a host can have", device.name));
    }
    if (device.role == Role::router) link.spec.pad_to = kUbFlitBytes;
  }

  Device& node = devices_[std::max(one, other)];
  if (std::min(one, other) < hosts_ && node.role == Role::router && !cable.leaves_chip) {
    link.medium = Medium::chip;
    link.spec.bit_error_rate = 0;
    if (node.chip == Chip::lrs) node.chip = Chip::npu;
  }
  if (!link.medium)
    link.medium = link.spec.delay <= kLongestCopper ? Medium::copper : Medium::optical;

  std::vector<Neighbour>& near = devices_[one].ports;
  std::vector<Neighbour>& far = devices_[other].ports;
  const auto number = static_cast<int>(links_.size());
  link.index = static_cast<int>(std::ranges::count(near, other, &Neighbour::device));
  links_.push_back(std::move(link));
  near.push_back(
      {other, static_cast<int>(far.size()), number, number_among_neighbours(one, other)});
  far.push_back(
      {one, static_cast<int>(near.size()) - 1, number, number_among_neighbours(other, one)});
}

void Topology::refuse_unlinked() const {
  for (const Device& device : devices_) {
    if (device.ports.empty())
      throw InputError(device.where, device.name + " has no link; give it one, or remove it");
  }
}

Rate Topology::rate_of(int device) const {
  std::uint64_t bits = 0;
  for (const Neighbour& port : devices_[device].ports)
    bits += links_[port.link].spec.rate.bits_per_second();
  return Rate(bits);
}

Rate Topology::rate_of(int device, int network) const {
  std::uint64_t bits = 0;
  for (const Neighbour& port : devices_[device].ports) {
    const Link& link = links_[port.link];
    bits += link.network == network ? link.spec.rate.bits_per_second() : 0;
  }
  return Rate(bits);
}

std::vector<int> Topology::networks_of(int device) const {
  std::vector<int> all = span_of(0, static_cast<int>(networks.size()));
  std::erase_if(all, [&](int network) { return ports_on(device, network).empty(); });
  return all;
}

std::vector<int> Topology::ports_on(int device, int network) const {
  std::vector<int> ports = span_of(0, static_cast<int>(devices_[device].ports.size()));
  std::erase_if(ports, [&](int port) { return network_at(device, port) != network; });
  return ports;
}

int Topology::network_named(const std::string& name) {
  const auto number = std::ranges::find(networks, name) - networks.begin();
  if (number == std::ssize(networks)) networks.push_back(name);
  return static_cast<int>(number);
}

int Topology::number_among_neighbours(int device, int neighbour) const {
  int unused = 0;
  for (const Neighbour& port : devices_[device].ports) {
    if (port.device == neighbour) return port.number;
    unused = std::max(unused, port.number + 1);
  }
  return unused;
}

void Topology::set_address(int host, int address) {
  devices_[host].address = address;
  if (address >= addresses()) hosts_by_address_.resize(address + 1);
  hosts_by_address_[address] = host;
}

std::vector<std::vector<int>> Topology::hosts_by_segment() const {
  std::vector<std::vector<int>> segments(divide_up(addresses(), kSegmentSize));
  for (int host = 0; host < hosts_; ++host) segments[segment_of(address(host))].push_back(host);
  std::erase_if(segments, [](const std::vector<int>& hosts) { return hosts.empty(); });
  return segments;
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

int Topology::host_named(const std::string& name, const Location& where) const {
  const int number = device_named(name, where);
  if (number < hosts_) return number;
  throw InputError(where,
                   fmt::format("{} should be a host, such as {}", name, devices_.front().name));
}

int Topology::read_host(Section& section, const std::string& key,
                        const std::optional<std::string>& fallback) const {
  return host_named(section.text(key, fallback), section.where(key));
}

// Names may hold dashes, so every split is tried.
std::vector<std::pair<int, int>> Topology::ports_named(const std::string& link) const {
  std::vector<std::pair<int, int>> ports;
  for (std::size_t dash = link.find('-'); dash != std::string::npos;
       dash = link.find('-', dash + 1)) {
    const std::optional<int> device = find(link.substr(0, dash));
    for (int port = 0; device && port < std::ssize(devices_[*device].ports); ++port) {
      const std::string name = link_name(*device, port);
      if (name == link || name.substr(0, name.rfind('/')) == link)
        ports.emplace_back(*device, port);
    }
  }
  return ports;
}

std::optional<std::vector<int>> Topology::devices_of_kind(const std::string& kind) const {
  const std::map<std::string, Role> roles{
      {"switch", Role::switch_}, {"router", Role::router}, {"nic", Role::host}};
  if (!roles.contains(kind)) return std::nullopt;
  std::vector<int> numbers = span_of(0, static_cast<int>(devices_.size()));
  std::erase_if(numbers, [&](int number) { return devices_[number].role != roles.at(kind); });
  return numbers;
}

std::string Topology::link_name(int device, int port) const {
  const Neighbour& neighbour = devices_[device].ports[port];
  return fmt::format("{}-{}/{}", devices_[device].name, devices_[neighbour.device].name,
                     links_[neighbour.link].index);
}

std::string Topology::link_name(int link) const {
  const std::vector<Neighbour>& ports = devices_[links_[link].one].ports;
  return link_name(
      links_[link].one,
      static_cast<int>(std::ranges::find(ports, link, &Neighbour::link) - ports.begin()));
}

std::vector<std::string> topology_kinds() {
  std::vector<std::string> kinds = Topologies::names();
  kinds.emplace_back("topoopt");
  return kinds;
}

std::vector<int> span_of(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace weft
