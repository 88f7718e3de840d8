#include "collective/shape.hpp"

#include <algorithm>

namespace weft {
namespace {

/// The length of the runs of hosts that `unit_of` puts together; 0 unless all have one.
int common_run(const std::vector<int>& hosts, auto unit_of) {
  const auto members = static_cast<int>(hosts.size());
  int run = 1;
  while (run < members && unit_of(hosts[run]) == unit_of(hosts.front())) ++run;
  for (int member = 1; member < members; ++member) {
    if ((unit_of(hosts[member]) != unit_of(hosts[member - 1])) != (member % run == 0)) return 0;
  }
  return members % run == 0 ? run : 0;
}

/// Whether the lines of members `step` apart differ only in the level whose units have `below`
/// hosts.
bool is_aligned(const std::vector<int>& hosts, int step, int size, int below) {
  for (int member = step; member < std::ssize(hosts); ++member) {
    if (member / step % size != 0 && hosts[member] % below != hosts[member - step] % below)
      return false;
  }
  return true;
}

Shape by_levels(const std::vector<Topology::Level>& levels, const std::vector<int>& hosts) {
  Shape shape;
  int below = 1;         // hosts in a unit of the level before
  bool is_whole = true;  // the axes so far have taken all that lies below
  for (const Topology::Level& level : levels) {
    const int step = members_of(shape);
    const int run = common_run(hosts, [&](int host) { return host / (below * level.size); });
    if (run > step && run % step == 0) {
      const bool is_line = is_whole && is_aligned(hosts, step, run / step, below);
      shape.push_back({run / step, level.is_mesh && is_line});
      if (level.is_ring && is_line && run / step == level.size) shape.back().strides = {1};
    }
    is_whole = run == members_of(shape);
    below *= level.size;
  }
  return shape;
}

/// Nothing if the hosts are in one server, or have each their own.
std::vector<int> first_in_each_server(const std::vector<int>& hosts, int server_size) {
  std::vector<int> firsts{0};
  for (int member = 1; member < std::ssize(hosts); ++member) {
    if (hosts[member] / server_size != hosts[member - 1] / server_size) firsts.push_back(member);
  }
  if (firsts.size() == 1 || firsts.size() == hosts.size()) firsts.clear();
  return firsts;
}

}  // namespace

Shape shape_of(const Topology& topology, const std::vector<int>& hosts) {
  const auto members = static_cast<int>(hosts.size());
  for (const Topology::Rings& rings : topology.rings) {
    if (rings.go_round(hosts)) return {{.size = members, .strides = rings.strides}};
  }
  Shape shape = by_levels(topology.levels, hosts);
  if (topology.levels.empty()) {
    const auto first_switch = [&](int host) { return topology.device(host).ports.front().device; };
    if (const int run = common_run(hosts, first_switch); run > 1) shape.push_back({run});
  }
  if (topology.server_size > 0 && !shape.empty())
    shape.front().has_rails = shape.front().size < members;
  if (members_of(shape) < members) shape.push_back({members / members_of(shape)});
  if (topology.server_size > 0 && shape.size() == 1)
    shape.front().uneven_servers = first_in_each_server(hosts, topology.server_size);
  return shape;
}

int members_of(const Shape& shape) {
  int members = 1;
  for (const GroupAxis& axis : shape) members *= axis.size;
  return members;
}

int rails_of(const Shape& shape) {
  const GroupAxis& axis = shape.front();
  const std::vector<int>& firsts = axis.uneven_servers;
  if (firsts.empty()) return axis.has_rails ? axis.size : 1;
  int fewest = axis.size - firsts.back();
  for (std::size_t server = 1; server < firsts.size(); ++server)
    fewest = std::min(fewest, firsts[server] - firsts[server - 1]);
  return fewest;
}

}  // namespace weft
