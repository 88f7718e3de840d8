#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "input/input_error.hpp"

namespace weft {

/// A YAML document in which each value knows where it was written, whether in a file or a flag.
struct Node {
  enum class Kind : std::uint8_t { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string key;  ///< in the parent map
  std::string text;
  bool is_literal = false;  ///< a number or a flag: not quoted when written out
  std::string preset;       ///< that gave this value, where the user did not
  std::vector<Node> children;
  Location where;
  bool is_inherited = false;  ///< from the section that an entry under `for` refines

  const Node* find(std::string_view name) const;
  Node* find(std::string_view name);

  /// Replaces the value at a dotted path, such as `traffic.flows.0.size`, making maps on the way.
  /// `*` stands for every item of a list. A null value removes the key.
  void set(std::string_view path, const Node& value);
};

/// Adds to a map, and to the maps within it, each key of `usual` that it lacks.
void add_missing(Node& given, const Node& usual);

/// A value as a path, from the folder of the file that has it; for a flag, from the current one.
std::filesystem::path path_in(const Node& value);

/// Throws `InputError`.
Node load_yaml(const std::filesystem::path& file);
/// `origin` names the text in errors; with a line of its own, it stands for all of the text.
Node parse_yaml(const std::string& text, const Location& origin);

/// Moves a scenario on by some seeds.
void advance_seed(Node& document, int steps);

/// Applies one `KEY=VALUE` of the command line. `position` counts them from 1.
void apply_setting(Node& document, const std::string& assignment, int position);

}  // namespace weft
