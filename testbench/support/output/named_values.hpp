#pragma once

#include <string>
#include <utility>
#include <vector>

namespace weft {

/// Values under names that only a run knows, in order. In JSON they are an object.
template <class Value>
struct NamedValues : std::vector<std::pair<std::string, Value>> {
  using Named = Value;
};

}  // namespace weft
