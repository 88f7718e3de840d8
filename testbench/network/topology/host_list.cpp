#include "topology/host_list.hpp"

#include <fmt/format.h>

#include <set>

namespace weft {
namespace {

void add_hosts(const Topology& topology, const Node& item, std::vector<int>& hosts) {
  const std::string& text = item.text;
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos || topology.find(text))
    return hosts.push_back(topology.host_named(text, item.where));
  const std::size_t colon = std::min(text.find(':', dots), text.size());
  const int first = topology.host_named(text.substr(0, dots), item.where);
  const int last = topology.host_named(text.substr(dots + 2, colon - dots - 2), item.where);
  const auto step =
      parse_whole(colon == text.size() ? "1" : text.substr(colon + 1), {1, kMaxHosts});
  if (last < first || !step) {
    throw InputError(
        item.where,
        fmt::format("'{}' should be a rising range, such as H0..H7 or H0..H63:8", text));
  }
  for (int host = first; host <= last; host += static_cast<int>(*step)) hosts.push_back(host);
}

}  // namespace

std::vector<int> read_host_list(Section& section, const std::string& key,
                                const Topology& topology) {
  std::vector<int> hosts;
  std::set<int> seen;
  for (const Node& item : section.one_or_more(key)) {
    const std::size_t before = hosts.size();
    add_hosts(topology, item, hosts);
    for (const int host : std::span(hosts).subspan(before)) {
      if (!seen.insert(host).second)
        section.refuse(key, fmt::format("has {} twice", topology.device(host).name));
    }
  }
  if (hosts.empty()) section.refuse(key, "should name a host or more, as in [H0, H2] or H0..H7");
  return hosts;
}

}  // namespace weft
