#include "study/named_files.hpp"

#include "resolve/presets.hpp"
#include "traces/chakra_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// `key` may be a dotted path, and stands for each item of a list.
void add_files(const Node& node, std::string_view key, std::vector<fs::path>& files) {
  for (const Node& child : node.children)
    add_files(child, node.kind == Node::Kind::list ? key : child.key, files);
  key.remove_prefix(key.rfind('.') + 1);
  if (key == "preset" && is_preset_file(node)) files.push_back(path_in(node));
  if (node.kind != Node::Kind::scalar || (key != "file" && key != "file_list" && key != "sources"))
    return;
  files.push_back(path_in(node));
  for (const fs::path& rank : find_chakra_files(path_in(node)).by_rank) files.push_back(rank);
}

}  // namespace

std::vector<fs::path> files_named_in(const Node& document) {
  std::vector<fs::path> files;
  add_files(document, {}, files);
  std::error_code ignored;
  std::erase_if(files, [&](const fs::path& file) { return !is_regular_file(file, ignored); });
  return files;
}

}  // namespace weft
