#include "topology/host_list.hpp"

#include <fmt/format.h>

#include <set>

#include "topology/selection.hpp"

namespace weft {

std::vector<int> read_host_list(Section& section, const std::string& key,
                                const Topology& topology) {
  std::vector<int> hosts;
  std::set<int> seen;
  for (const Node& item : section.one_or_more(key)) {
    for (const int device : devices_named(topology, item.text, item.where)) {
      const int host =
          hosts.emplace_back(topology.host_named(topology.device(device).name, item.where));
      if (!seen.insert(host).second)
        section.refuse(key, fmt::format("has {} twice", topology.device(host).name));
    }
  }
  if (hosts.empty()) section.refuse(key, "should name a host or more, as in [H0, H2] or H0..H7");
  return hosts;
}

}  // namespace weft
