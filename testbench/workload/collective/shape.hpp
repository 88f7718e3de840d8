#pragma once

#include <vector>

#include "topology/topology.hpp"

namespace weft {

/// One dimension of a group. The members that differ only in it are a *line*.
struct GroupAxis {
  int size = 1;
  bool is_mesh = false;      ///< each two of a line have a link
  std::vector<int> strides;  ///< or those that are so many places apart
  /// Its lines are within servers, the group has several, and each place has a rail.
  bool has_rails = false;
  /// Of a group with more members in some servers than in others: each server's first member.
  std::vector<int> uneven_servers;

  bool has_own_links() const { return is_mesh || !strides.empty(); }
  auto operator<=>(const GroupAxis&) const = default;
};

/// A group's members as a grid, with the first axis varying fastest.
using Shape = std::vector<GroupAxis>;

/// An axis for each level of the topology that divides these hosts, in this order, evenly.
Shape shape_of(const Topology& topology, const std::vector<int>& hosts);

int members_of(const Shape& shape);
/// The rails that every server of the group has a member on, or 1.
int rails_of(const Shape& shape);

}  // namespace weft
