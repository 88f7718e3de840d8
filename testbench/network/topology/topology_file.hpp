#pragma once

#include "input/text_file.hpp"
#include "topology/topology.hpp"

namespace weft {

/// Another tool's way to write a topology. It is registered by what a message calls it.
struct TopologyFormat {
  struct Source {
    const TextFile& file;
    Section& section;       ///< `topology`, which may have keys of the format's own
    Section& link;          ///< for what the file leaves open
    Topology::Cable cable;  ///< as that gives it
  };

  bool (*recognises)(const TextFile& start);
  Topology (*read)(const Source& source);
};
using TopologyFormats = Registry<TopologyFormat>;

/// Reads `topology: {file: ...}`. Throws `InputError`.
Topology read_topology_file(Section& section, Section& link, Topology::Cable cable);

}  // namespace weft
