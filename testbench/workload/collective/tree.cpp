// Two binary trees under the root, each with half of the data. No member has children in both.
// Servers on rails are the trees' nodes, and each is a chain.

#include <algorithm>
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

/// The first place of each of the tree's nodes, if those are servers of different sizes. A root in
/// the middle of its server cuts that in two.
std::vector<int> heads_of(const GroupAxis& axis, int root) {
  std::vector<int> heads;
  heads.reserve(axis.uneven_servers.size());
  for (const int first : axis.uneven_servers)
    heads.push_back((first - root + axis.size) % axis.size);
  if (!heads.empty() && std::ranges::count(heads, 0) == 0) heads.push_back(0);
  std::ranges::sort(heads);
  return heads;
}

void towards_root(const OwnPlace& place, int round, Round<Move>& moves) {
  const std::vector<int> heads = heads_of(place.axis, place.root);
  int own = place.own;  // its node
  if (!heads.empty()) {
    const auto next = std::ranges::upper_bound(heads, place.own);
    if (round == 0 && place.own + 1 < (next == heads.end() ? place.size() : *next))
      moves.receives.push_back({place + 1});
    if (place.own != next[-1]) {
      if (round == 1) moves.sends.push_back({place - 1});
      return;
    }
    own = static_cast<int>(next - heads.begin()) - 1;
  }
  const Tree tree{(heads.empty() ? place.size() : static_cast<int>(heads.size())) - 1};
  // The second tree is one place further on, so its inner nodes are the first one's leaves.
  const auto moved = [&](int node, int by) {
    return node == 0 ? 0 : 1 + (node - 1 + by + tree.last) % tree.last;
  };
  const auto to = [&](int node) {
    const int other = moved(node, place.variant);
    return Move{heads.empty() ? other : heads[other]};
  };
  const int node = moved(own, -place.variant);
  if (round == 0) {
    tree.for_each_child(node, [&](int child) { moves.receives.push_back(to(child)); });
  } else if (node != 0) {
    moves.sends.push_back(to(tree.parent(node)));
  }
}

int depth_of(const GroupAxis& axis) {
  const std::vector<int>& firsts = axis.uneven_servers;
  if (firsts.empty()) return std::bit_width(static_cast<unsigned>(axis.size - 1));
  int largest = axis.size - firsts.back();
  for (std::size_t server = 1; server < firsts.size(); ++server)
    largest = std::max(largest, firsts[server] - firsts[server - 1]);
  return largest - 1 + static_cast<int>(std::bit_width(firsts.size() - 1));
}

const bool kAdded = Algorithms::add(
    "tree", {.arrange = by_servers, .reduce = &kTree, .in_server = &kChain, .variants = 2});

}  // namespace

const Pattern kTree{[](const GroupAxis&) { return 2; }, towards_root, depth_of};

Shape by_servers(const Shape& shape) {
  const GroupAxis& first = shape.front();
  if (!first.uneven_servers.empty()) return shape;
  return first.has_rails ? Shape{first, {members_of(shape) / first.size}} : as_one_line(shape);
}

}  // namespace weft
