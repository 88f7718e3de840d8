#include "topology/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/spelling.hpp"

namespace weft {
namespace {

constexpr std::array kTiers{"host", "leaf", "aggregation", "spine"};
/// In the order of `Chip`.
constexpr std::array kChips{"npu", "cpu", "lrs", "hrs"};

/// By device: its links from the nearest host, or -1 outside the main network. A host's own router
/// counts as part of it.
std::vector<int> distances_from_hosts(const Topology& topology) {
  std::vector<int> distances(topology.devices().size(), -1);
  std::vector<int> reached = span_of(0, topology.hosts());
  std::fill_n(distances.begin(), topology.hosts(), 0);
  for (const Topology::Link& link : topology.links()) {
    const int router = std::max(link.one, link.other);
    if (link.medium == Medium::chip && std::exchange(distances[router], 0) < 0)
      reached.push_back(router);
  }
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const int device = reached[next];
    for (const Topology::Neighbour& far : topology.device(device).ports) {
      if (distances[far.device] >= 0 || topology.links()[far.link].network != kMainNetwork)
        continue;
      distances[far.device] = distances[device] + 1;
      reached.push_back(far.device);
    }
  }
  return distances;
}

std::vector<int> devices_in_role(const Topology& topology, const std::string& role) {
  const std::vector<int> distances = distances_from_hosts(topology);
  const int top = std::ranges::max(distances);
  std::vector<int> devices = span_of(0, static_cast<int>(distances.size()));
  std::erase_if(devices, [&](int number) {
    const Topology::Device& device = topology.device(number);
    if (topology.ports_on(number, kMainNetwork).empty()) return true;
    if (device.role == Role::router && role == kChips[static_cast<int>(device.chip)]) return false;
    const int distance = distances[number];
    if (distance <= 0) return device.role != Role::host || role != kTiers[0];
    return role != kTiers[distance == 1 ? 1 : distance < top ? 2 : 3];
  });
  return devices;
}

std::optional<int> find_network(const Topology& topology, const std::string& name) {
  const auto found = std::ranges::find(topology.networks, name);
  if (name.empty() || found == topology.networks.end()) return std::nullopt;
  return static_cast<int>(found - topology.networks.begin());
}

void refuse_misspelt_role(const Topology& topology, const std::string& word,
                          const Location& where) {
  std::vector<std::string> words(kTiers.begin(), kTiers.end());
  words.emplace_back(kInServer);
  words.insert(words.end(), topology.networks.begin(), topology.networks.end());
  // Devices' names have digits.
  if (word.find_first_of("0123456789") != std::string::npos) return;
  if (const std::string guess = nearest(word, words); 2 * edit_distance(word, guess) < guess.size())
    throw InputError(where, fmt::format("there is no '{}'; did you mean '{}'?", word, guess));
}

Selection keeping_to(int network, Selection::Way way, std::vector<int> devices,
                     const Topology& topology) {
  std::erase_if(devices, [&](int device) { return topology.ports_on(device, network).empty(); });
  return {way, std::move(devices), network};
}

}  // namespace

bool is_role(const std::string& word) {
  return std::ranges::count(kTiers, word) + std::ranges::count(kChips, word) > 0;
}

Selection select(const Topology& topology, const std::string& word, const Location& where) {
  using Way = Selection::Way;
  if (const std::optional<int> device = topology.find(word))
    return {Way::name, {*device}, topology.networks_of(*device).front()};
  if (const std::optional<int> network = find_network(topology, word)) {
    return keeping_to(*network, Way::network,
                      span_of(0, static_cast<int>(topology.devices().size())), topology);
  }
  if (word == kInServer) return {Way::network};
  if (is_role(word)) return {Way::role, devices_in_role(topology, word)};
  refuse_misspelt_role(topology, word, where);

  const std::size_t at = word.rfind('@');
  const std::optional<int> named =
      at == std::string::npos ? std::nullopt : find_network(topology, word.substr(at + 1));
  std::vector<int> devices = devices_named(topology, named ? word.substr(0, at) : word, where);
  const int network = named.value_or(topology.networks_of(devices.front()).front());
  for (const int device : devices) {
    if (!topology.ports_on(device, network).empty()) continue;
    throw InputError(where,
                     fmt::format("'{}' should keep to one network, and {} is not on that one", word,
                                 topology.device(device).name));
  }
  return {Way::name, std::move(devices), network};
}

std::vector<int> devices_named(const Topology& topology, const std::string& word,
                               const Location& where) {
  const std::size_t dots = word.find("..");
  if (dots == std::string::npos || topology.find(word)) return {topology.device_named(word, where)};
  const std::size_t colon = std::min(word.find(':', dots), word.size());
  const int first = topology.device_named(word.substr(0, dots), where);
  const int last = topology.device_named(word.substr(dots + 2, colon - dots - 2), where);
  const auto step =
      parse_whole(colon == word.size() ? "1" : word.substr(colon + 1), {1, kMaxHosts});
  if (last < first || !step) {
    throw InputError(
        where, fmt::format("'{}' should be a rising range, such as H0..H7 or H0..H63:8", word));
  }
  std::vector<int> devices;
  for (int device = first; device <= last; device += static_cast<int>(*step))
    devices.push_back(device);
  return devices;
}

std::string nic_name(const Topology& topology, int host, int network) {
  const std::string& name = topology.device(host).name;
  if (topology.networks.size() == 1 || network == topology.networks_of(host).front()) return name;
  return name + '@' + topology.networks[network];
}

}  // namespace weft
