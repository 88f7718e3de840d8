#include "real_hosts/work_readers.hpp"

#include "topology/host_list.hpp"

namespace weft {

std::vector<int> read_far_hosts(Section& section, const std::string& key, const Topology& topology,
                                const HostPlan& hosts) {
  if (section.peek(key) != "pool" || topology.find("pool"))
    return read_host_list(section, key, topology);
  section.text(key, kRequired);
  if (hosts.pool.empty()) section.refuse(key, "is pool, and there is none; see host.pool");
  return hosts.pool;
}

void refuse_pooled(Section& section, const std::string& key, int host, const Topology& topology,
                   const HostPlan& hosts) {
  if (hosts.machines[host].is_pooled)
    section.refuse(
        key, "has " + topology.device(host).name + ", which is in the pool and has no processor");
}

std::string read_name(Section& section, const std::string& usual, std::set<std::string>& taken) {
  std::string name = section.text("name", usual);
  if (!taken.insert(name).second) section.refuse("name", "'" + name + "' is taken by another");
  return name;
}

}  // namespace weft
