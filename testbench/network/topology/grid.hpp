#pragma once

#include <string>
#include <vector>

#include "input/section.hpp"

namespace weft {

/// The nodes of an n-D full mesh or torus, numbered with the first dimension varying fastest.
class Grid {
 public:
  explicit Grid(std::vector<int> sizes);
  /// From a list such as [8, 8]; `usual` if it is absent.
  static Grid read(Section& section, const std::string& key, std::vector<int> usual = {});

  int nodes() const { return nodes_; }
  const std::vector<int>& sizes() const { return sizes_; }
  int degree() const { return degree_; }
  int dimensions() const { return static_cast<int>(sizes_.size()); }

  /// The first in which two nodes differ.
  int dimension_between(int one, int other) const;
  /// In dimension order.
  int next_towards(int from, int to) const;
  /// A node's neighbours are in order of dimension, and then of number.
  int port_to(int node, int neighbour) const;

  /// `dimensions()` for a number past the last port.
  int dimension_of_port(int port) const;

  /// Calls `join(one, other, dimension)` for each link, in an order that gives `port_to`'s numbers.
  template <class Join>
  void for_each_link(Join join) const {
    for (int dimension = 0; dimension < dimensions(); ++dimension) {
      for (int node = 0; node < nodes_; ++node) {
        for (int value = coordinate(node, dimension) + 1; value < sizes_[dimension]; ++value) {
          join(node, moved(node, dimension, value), dimension);
        }
      }
    }
  }

  /// Paths that share no link, each without its first node: the shortest or, with detours, one for
  /// every link of `from`. Each goes once round the dimensions, starting at that of its first link.
  std::vector<std::vector<int>> disjoint_paths(int from, int to, bool with_detours) const;

  int coordinate(int node, int dimension) const {
    return node / strides_[dimension] % sizes_[dimension];
  }
  /// The node that differs only in having that coordinate.
  int moved(int node, int dimension, int value) const {
    return node + (value - coordinate(node, dimension)) * strides_[dimension];
  }

 private:
  std::vector<int> sizes_;
  std::vector<int> strides_;
  int nodes_ = 1;
  int degree_ = 0;
};

}  // namespace weft
