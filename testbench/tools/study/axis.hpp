#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/node.hpp"

namespace weft {

inline constexpr std::size_t kMostRuns = 1'000'000;

/// A key of a scenario, and the values that a study gives it.
struct Axis {
  struct Value {
    std::string text;
    Node node;
  };

  std::string key;
  std::vector<Value> values;

  /// The one that its values share, if they are all quantities.
  std::optional<std::string> unit() const;

  /// From a list such as `1,2,8..32:x2`, whose items are YAML or ranges. Throws `InputError`.
  static Axis parse(const std::string& key, const std::string& list, const Location& where);
  /// From a study's file, where the list may also be YAML's own.
  static Axis read(const Node& values);
};

}  // namespace weft
