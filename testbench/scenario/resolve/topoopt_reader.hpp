#pragma once

#include "input/node.hpp"
#include "topoopt/search_record.hpp"

namespace weft {

bool asks_for_topoopt(const Node& document);
/// Puts what TopoOpt finds in place of a topology of `kind: topoopt`, and of the plan's open
/// degrees.
SearchRecord apply_topoopt(Node& document);

}  // namespace weft
