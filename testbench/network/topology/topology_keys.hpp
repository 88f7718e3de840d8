#pragma once

// The keys of the section `topology`. Each kind and each format of file adds its own.

#include "input/key.hpp"
#include "topology/topology.hpp"

namespace weft::keys {

namespace topology {

inline const KeyTable kTable{"topology", {"scenario.topology"}};
inline const ChoiceKey kKind{kTable, "kind", Rule{"required, without `file`"}, topology_kinds,
                             "The kind of topology."};
inline const FileKey kFile{kTable, "file", Rule{"none"},
                           "In place of `kind`: [another tool's topology](files.md)."};

}  // namespace topology

}  // namespace weft::keys
