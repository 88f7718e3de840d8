// Two binary trees under the root, each with half of the data. No member has children in both.
// Servers on rails are the trees' nodes, and each is a chain.

#include <bit>

#include "collective/algorithm.hpp"

namespace weft {
namespace {

/// Nodes 1 to `last` in order, under node 0. A node's lowest bit gives its height, so odd ones are
/// leaves, and a subtree is a run of neighbours.
struct Tree {
  int last;

  int parent(int node) const {
    const int bit = node & -node;
    const int above = (node ^ bit) | 2 * bit;
    return above <= last ? above : node ^ bit;
  }
  void for_each_child(int node, auto visit) const {
    if (node == 0) return visit(static_cast<int>(std::bit_floor(static_cast<unsigned>(last))));
    int reach = (node & -node) / 2;
    if (reach > 0) visit(node - reach);
    while (node + reach > last) reach /= 2;
    if (reach > 0) visit(node + reach);
  }
};

void towards_root(const OwnPlace& place, int round, Round<Move>& moves) {
  const Tree tree{place.size() - 1};
  // The second tree is one place further on, so its inner nodes are the first one's leaves.
  const auto moved = [&](int node, int by) {
    return node == 0 ? 0 : 1 + (node - 1 + by + tree.last) % tree.last;
  };
  const int node = moved(place.own, -place.variant);
  if (round == 0) {
    tree.for_each_child(
        node, [&](int child) { moves.receives.push_back({moved(child, place.variant)}); });
  } else if (node != 0) {
    moves.sends.push_back({moved(tree.parent(node), place.variant)});
  }
}

int depth_of(const GroupAxis& axis) { return std::bit_width(static_cast<unsigned>(axis.size - 1)); }

const bool kAdded = Algorithms::add(
    "tree", {.arrange = by_servers, .reduce = &kTree, .in_server = &kChain, .variants = 2});

}  // namespace

const Pattern kTree{[](const GroupAxis&) { return 2; }, towards_root, depth_of};

Shape by_servers(const Shape& shape) {
  const GroupAxis& first = shape.front();
  return first.has_rails ? Shape{first, {members_of(shape) / first.size}} : as_one_line(shape);
}

}  // namespace weft
