#include "output/yaml_text.hpp"

#include <yaml-cpp/yaml.h>

namespace weft {
namespace {

YAML::Node yaml_of(const Node& node) {
  if (node.kind == Node::Kind::scalar) return YAML::Node(node.text);
  YAML::Node yaml;
  for (const Node& child : node.children) {
    if (node.kind == Node::Kind::list) {
      yaml.push_back(yaml_of(child));
    } else {
      yaml[child.key] = yaml_of(child);
    }
  }
  return yaml;
}

}  // namespace

std::string to_yaml_text(const Node& document) { return YAML::Dump(yaml_of(document)) + '\n'; }

}  // namespace weft
