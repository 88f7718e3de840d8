#include "input/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "input/nesting.hpp"
#include "input/section.hpp"

namespace weft {
namespace {

/// Where a word stands for a map, it has this key once something is set beside it.
const char* key_for_word_in(std::string_view key) {
  if (key == "fidelity") return "default";
  return key == "link" || key == "memory" || key == "model" ? "preset" : nullptr;
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return kind == Kind::map && found != children.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) {
  const auto found = std::ranges::find(children, name, &Node::key);
  return kind == Kind::map && found != children.end() ? &*found : nullptr;
}

void add_missing(Node& given, const Node& usual) {
  if (given.kind == Node::Kind::null && usual.kind == Node::Kind::map) given.kind = Node::Kind::map;
  if (given.kind != Node::Kind::map || usual.kind != Node::Kind::map) return;
  for (const Node& child : usual.children) {
    if (Node* own = given.find(child.key)) {
      // Another kind of thing has other keys.
      const Node* kind = own->find("kind");
      const Node* usual_kind = child.find("kind");
      if (kind == nullptr || usual_kind == nullptr || kind->text == usual_kind->text)
        add_missing(*own, child);
    } else {
      given.children.push_back(child);
    }
  }
}

void Node::set(std::string_view path, const Node& value) {
  require_nesting(std::ranges::count(path, '.') + 1, value.where);
  const std::string_view step = path.substr(0, path.find('.'));
  const bool is_leaf = step.size() == path.size();
  if (step.empty()) throw InputError(value.where, "a key looks like switch.buffer");
  const auto descend = [&](Node& child) {
    if (!is_leaf) return child.set(path.substr(step.size() + 1), value);
    std::string name = std::move(child.key);
    child = value;
    child.key = std::move(name);
    if (child.kind == Kind::null) child.text = "null";
  };

  if (kind == Kind::list) {
    if (step == "*") return static_cast<void>(std::ranges::for_each(children, descend));
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(step.begin(), step.end(), index);
    if (error != std::errc{} || end != step.end() || index >= children.size()) {
      throw InputError(value.where,
                       fmt::format("{} has {} items, numbered from 0, and no item '{}'", key,
                                   children.size(), step));
    }
    return descend(children[index]);
  }

  if (const char* kept_as = kind == Kind::scalar ? key_for_word_in(key) : nullptr) {
    children = {*this};
    children.front().key = kept_as;
  }
  kind = Kind::map;
  if (is_leaf && value.kind == Kind::null && find(step) != nullptr) {
    std::erase_if(children, [&](const Node& child) { return child.key == step; });
    return;
  }
  Node* child = find(step);
  if (child == nullptr) {
    child = &children.emplace_back();
    child->key = step;
    child->where = value.where;
  }
  descend(*child);
}

std::filesystem::path path_in(const Node& value) {
  namespace fs = std::filesystem;
  const bool is_in_file = value.where.file && !value.where.file->starts_with("--");
  const fs::path folder =
      is_in_file ? fs::absolute(*value.where.file).parent_path() : fs::current_path();
  return (folder / value.text).lexically_normal();
}

void advance_seed(Node& document, int steps) {
  std::vector<std::string> no_warnings;
  const std::int64_t seed =
      Section(document, "", no_warnings)
          .integer("seed", 1, {0, std::numeric_limits<std::int64_t>::max() - steps});
  document.set("seed", parse_yaml(std::to_string(seed + steps), document.where));
}

void apply_setting(Node& document, const std::string& assignment, int position) {
  const Location where = Location::of("--set", position);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals + 1 == assignment.size()) {
    throw InputError(
        where, fmt::format("'{}' should be KEY=VALUE, such as switch.buffer=128KiB", assignment));
  }
  document.set(std::string_view(assignment).substr(0, equals),
               parse_yaml(assignment.substr(equals + 1), where));
}

}  // namespace weft
