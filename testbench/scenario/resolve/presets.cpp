#include "resolve/presets.hpp"

#include <algorithm>
#include <ranges>

#include "keys/scenario_keys.hpp"
#include "system/product_files.hpp"

namespace weft {
namespace {

using keys::scenario::kPreset;

std::filesystem::path preset_folder() { return product_folder("vectors/presets"); }

/// With a place, errors in the preset's values are reported there.
void attribute(Node& node, const std::string& preset, const std::optional<Location>& where) {
  node.preset = preset;
  node.where = where.value_or(node.where);
  for (Node& child : node.children) attribute(child, preset, where);
}

std::vector<std::string> checked_names(const Node& document) {
  std::vector<std::string> no_warnings;
  Section root(document, "", no_warnings);
  return read_presets(root);
}

/// The presets that a scenario names, in order.
struct Layers {
  std::vector<Node> presets;
  Node names{.kind = Node::Kind::list, .key = kPreset.name()};  // of Weft's own among them

  /// All that the document names are Weft's own.
  void add_own(const Node& document) {
    for (const std::string& name : checked_names(document)) {
      if (name == "none") continue;
      const Location& where = document.find(kPreset.name())->where;
      attribute(presets.emplace_back(load_yaml(preset_folder() / (name + ".yaml"))), name, where);
      names.children.push_back({.kind = Node::Kind::scalar, .text = name, .where = where});
    }
  }

  void add_file(const Node& name) {
    Node preset = load_yaml(path_in(name));
    if (preset.kind != Node::Kind::map)
      throw InputError(preset.where, "a preset should be a map, with the keys of a scenario");
    add_own(preset);
    attribute(presets.emplace_back(std::move(preset)), name.text, std::nullopt);
  }
};

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names = yaml_names_in(preset_folder());
  names.emplace_back("none");
  return names;
}

bool is_preset_file(const Node& name) {
  return name.text.ends_with(".yaml") || name.text.ends_with(".yml");
}

std::vector<std::string> read_presets(Section& root) {
  if (!root.has(kPreset)) return {};
  if (root.raw(kPreset)->kind != Node::Kind::list) return {root.read(kPreset)};
  return root.choices(kPreset, preset_names());
}

std::optional<Node> apply_presets(const Node& document) {
  const Node* given = document.kind == Node::Kind::map ? document.find(kPreset.name()) : nullptr;
  if (given == nullptr) return std::nullopt;
  const std::vector<Node> names =
      given->kind == Node::Kind::list ? given->children : std::vector{*given};
  Node whole = document;
  Layers layers;
  if (std::ranges::none_of(names, is_preset_file)) {
    layers.add_own(document);
  } else {
    for (Node name : names) {
      name.key = kPreset.name();
      is_preset_file(name)
          ? layers.add_file(name)
          : layers.add_own({.kind = Node::Kind::map, .children = {name}, .where = name.where});
    }
    // A result's scenario then runs without the file.
    layers.names.where = given->where;
    whole.set(kPreset.name(), layers.names);
  }
  for (const Node& preset : std::views::reverse(layers.presets)) add_missing(whole, preset);
  return whole;
}

}  // namespace weft
