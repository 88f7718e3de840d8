#pragma once

#include <filesystem>
#include <vector>

#include "routing/buffer_graph.hpp"
#include "system/output_file.hpp"
#include "topology/topology.hpp"

namespace weft {

/// A drawing of a fabric: Graphviz source in a .dot file, or what Graphviz makes of that.
class Picture {
 public:
  /// Throws `InputError` at once if the kind of file is unknown, or it cannot be written.
  explicit Picture(const std::filesystem::path& file);

  /// The links of `cycle` are red.
  void draw(const Topology& topology, const std::vector<BufferId>& cycle);

 private:
  std::filesystem::path path_;
  OutputFile file_;
};

}  // namespace weft
