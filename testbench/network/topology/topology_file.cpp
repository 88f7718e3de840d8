#include "topology/topology_file.hpp"

#include <fmt/ranges.h>

#include "topology/topology_keys.hpp"

namespace weft {

Topology read_topology_file(Section& section, Section& link, Topology::Cable cable) {
  if (section.has(keys::topology::kKind))
    section.refuse(keys::topology::kKind, "cannot go with file; keep one of them");
  const std::filesystem::path path = section.read(keys::topology::kFile);
  if (std::error_code ignored; !exists(path, ignored))
    section.refuse(keys::topology::kFile, "is " + path.string() + ", and there is no such file");
  const std::optional<std::string> format = format_of<TopologyFormats>(glimpse(path));
  if (!format) refuse_format(path, fmt::to_string(fmt::join(TopologyFormats::names(), "; ")));
  cable.delay_section = nullptr;
  Topology topology = TopologyFormats::get(*format).read({load_text(path), section, link, cable});
  topology.refuse_unlinked();
  return topology;
}

}  // namespace weft
