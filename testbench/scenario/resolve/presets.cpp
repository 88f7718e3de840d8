#include "resolve/presets.hpp"

#include <algorithm>
#include <ranges>

#include "keys/scenario_keys.hpp"
#include "system/product_files.hpp"

namespace weft {
namespace {

std::filesystem::path preset_folder() { return product_folder("vectors/presets"); }

/// Errors in a preset's values are reported at the line that asks for the preset.
void attribute(Node& node, const std::string& preset, const Location& where) {
  node.preset = preset;
  node.where = where;
  for (Node& child : node.children) attribute(child, preset, where);
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names = yaml_names_in(preset_folder());
  names.emplace_back("none");
  return names;
}

std::vector<std::string> read_presets(Section& root) {
  if (!root.has(keys::scenario::kPreset)) return {};
  if (root.raw(keys::scenario::kPreset)->kind != Node::Kind::list)
    return {root.read(keys::scenario::kPreset)};
  return root.choices(keys::scenario::kPreset, preset_names());
}

std::optional<Node> apply_presets(const Node& document) {
  std::vector<std::string> no_warnings;
  Section root(document, "", no_warnings);
  const std::vector<std::string> names = read_presets(root);
  if (names.empty()) return std::nullopt;

  Node whole = document;
  for (const std::string& name : std::views::reverse(names)) {
    if (name == "none") continue;
    Node preset = load_yaml(preset_folder() / (name + ".yaml"));
    attribute(preset, name, root.where(keys::scenario::kPreset));
    add_missing(whole, preset);
  }
  return whole;
}

}  // namespace weft
