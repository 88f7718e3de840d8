#include "traffic/flow_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <charconv>

#include "traffic/traffic_keys.hpp"

namespace weft {
namespace {

/// Finds the host that a file's name or number means.
class HostFinder {
 public:
  explicit HostFinder(const Topology& topology) : topology_(topology) {
    for (int host = 0; host < topology.hosts(); ++host)
      in_capitals_.emplace(boost::to_upper_copy(topology.device(host).name), host);
  }

  /// Number n is Hn or, where hosts have other names, the one in that place.
  int find(const FlowList::End& end) const {
    if (topology_.find(end.name)) return topology_.host_named(end.name, end.where);
    const std::optional<int> number = host_number(end.name);
    const std::string name = number ? fmt::format("H{}", *number) : end.name;
    const std::string capitals = boost::to_upper_copy(name);
    if (in_capitals_.count(capitals) == 1) return in_capitals_.find(capitals)->second;
    if (!number) return topology_.host_named(name, end.where);
    const std::string& first = topology_.device(0).name;
    if (!host_number(first) && *number < topology_.hosts() &&
        std::isdigit(static_cast<unsigned char>(end.name.front())) != 0)
      return *number;
    throw InputError(end.where, fmt::format("the topology has no host {}; its {} go from {} to {}",
                                            name, topology_.hosts(), first,
                                            topology_.device(topology_.hosts() - 1).name));
  }

 private:
  const Topology& topology_;
  std::multimap<std::string, int> in_capitals_;
};

int find_link(const FlowList::FailedLink& failed, const Topology& topology) {
  if (!topology.find("T0"))
    throw InputError(failed.where,
                     "a failure needs a topology of leaves and spines, or a fat tree");
  const char* prefix = failed.tier == 0 ? "T" : failed.tier == 1 && topology.find("A0") ? "A" : "S";
  const int device =
      topology.device_named(fmt::format("{}{}", prefix, failed.device), failed.where);
  std::vector<Topology::Neighbour> ports = topology.device(device).ports;
  const auto goes_down = [&](const Topology::Neighbour& far) { return far.device < device; };
  if (!std::ranges::all_of(ports, goes_down)) std::erase_if(ports, goes_down);
  if (failed.link < std::ssize(ports)) return ports[failed.link].link;
  throw InputError(failed.where, fmt::format("link_id should be below {} for {}", ports.size(),
                                             topology.device(device).name));
}

}  // namespace

Flow& FlowList::add(const std::string& from, const std::string& to, std::int64_t bytes, Time start,
                    const Location& where) {
  if (flows.size() == kMaxFlows)
    throw InputError(where, fmt::format("there are more than {} flows, the limit", kMaxFlows));
  return flows.emplace_back(Flow{fmt::format("F{}", flows.size() + 1), end(from, where),
                                 end(to, where), bytes, start, where});
}

int FlowList::end(const std::string& name, const Location& where) {
  const auto [found, is_new] = ends_by_name_.try_emplace(name, ends.size());
  if (is_new) ends.push_back({name, where});
  return found->second;
}

std::optional<FlowList> read_flow_file(Section& section, const Topology& topology, Seed seed) {
  if (!section.has(keys::traffic::kFile)) return std::nullopt;
  const std::filesystem::path path = section.read(keys::traffic::kFile);
  const std::optional<std::string> format = format_of<FlowFormats>(glimpse(path));
  if (!format) return std::nullopt;
  FlowList list = FlowFormats::get(*format).read({load_text(path), section, topology, seed});
  if (list.flows.empty()) throw InputError(Location::of(path.string()), "it has no flow");
  return list;
}

Traffic place(FlowList list, const Topology& topology) {
  const HostFinder finder(topology);
  std::vector<int> hosts;
  hosts.reserve(list.ends.size());
  for (const FlowList::End& end : list.ends) hosts.push_back(finder.find(end));

  Traffic traffic{.flows = std::move(list.flows), .triggers = std::move(list.triggers)};
  for (Flow& flow : traffic.flows) {
    flow.from = hosts[flow.from];
    flow.to = hosts[flow.to];
    if (flow.from != flow.to) continue;
    throw InputError(flow.where, fmt::format("{} sends to itself; a flow joins two hosts",
                                             topology.device(flow.from).name));
  }
  link_triggers(traffic);
  for (const FlowList::FailedLink& failed : list.failed_links)
    traffic.unusable_links.push_back(find_link(failed, topology));
  std::ranges::sort(traffic.unusable_links);
  return traffic;
}

std::optional<int> host_number(std::string_view name) {
  if (name.starts_with('H') || name.starts_with('h')) name.remove_prefix(1);
  if (name.ends_with(".0")) name.remove_suffix(2);  // from a column of floating-point numbers
  unsigned number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  if (error != std::errc() || end != name.end() || number >= kMaxDevices) return std::nullopt;
  return static_cast<int>(number);
}

}  // namespace weft
