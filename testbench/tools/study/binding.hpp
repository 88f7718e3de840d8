#pragma once

#include <functional>
#include <string>
#include <vector>

#include "input/node.hpp"

namespace weft {

/// A setting that limits a run, and a value at which it limits it less.
struct Relaxation {
  std::string key;
  std::string setting;
  std::string relaxed;
};

/// For a scenario that fails a condition: the fewest settings that were found to make it pass, when
/// they are relaxed together; none if there are no such. `sought` is tried first.
std::vector<Relaxation> find_binding(const Node& document, const std::string& sought,
                                     const std::function<bool(const Node&)>& passes);

}  // namespace weft
