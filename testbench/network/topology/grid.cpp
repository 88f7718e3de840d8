#include "topology/grid.hpp"

#include <fmt/format.h>

#include <utility>

#include "topology/topology.hpp"

namespace weft {

Grid::Grid(std::vector<int> sizes) : sizes_(std::move(sizes)) {
  for (const int size : sizes_) {
    strides_.push_back(nodes_);
    nodes_ *= size;
    degree_ += size - 1;
  }
}

Grid Grid::read(Section& section, const std::string& key, std::vector<int> usual) {
  if (!section.has(key)) {
    section.record_list(key, usual);
    return Grid(std::move(usual));
  }
  std::vector<int> sizes;
  int nodes = 1;
  for (const Node& item : section.words(key)) {
    const int size = whole_number(item, {1, kMaxHosts}, "a dimension");
    if (size > kMaxHosts / nodes)
      throw InputError(
          item.where, fmt::format("the product of the dimensions should be at most {}", kMaxHosts));
    nodes *= sizes.emplace_back(size);
  }
  return Grid(std::move(sizes));
}

int Grid::dimension_between(int one, int other) const {
  int dimension = 0;
  while (coordinate(one, dimension) == coordinate(other, dimension)) ++dimension;
  return dimension;
}

int Grid::next_towards(int from, int to) const {
  const int dimension = dimension_between(from, to);
  return moved(from, dimension, coordinate(to, dimension));
}

int Grid::port_to(int node, int neighbour) const {
  const int dimension = dimension_between(node, neighbour);
  int port = coordinate(neighbour, dimension) - (neighbour > node ? 1 : 0);
  for (int earlier = 0; earlier < dimension; ++earlier) port += sizes_[earlier] - 1;
  return port;
}

int Grid::dimension_of_port(int port) const {
  int dimension = 0;
  for (; dimension < dimensions() && port >= sizes_[dimension] - 1; ++dimension)
    port -= sizes_[dimension] - 1;
  return dimension;
}

std::vector<std::vector<int>> Grid::disjoint_paths(int from, int to, bool with_detours) const {
  std::vector<std::vector<int>> paths;
  for (int first = 0; first < dimensions(); ++first) {
    for (int value = 0; value < sizes_[first]; ++value) {
      if (value == coordinate(from, first) || (!with_detours && value != coordinate(to, first)))
        continue;
      std::vector<int>& path = paths.emplace_back(1, moved(from, first, value));
      for (int step = 1; step <= dimensions(); ++step) {
        const int dimension = (first + step) % dimensions();
        const int next = moved(path.back(), dimension, coordinate(to, dimension));
        if (next != path.back()) path.push_back(next);
      }
    }
  }
  return paths;
}

}  // namespace weft
