#pragma once

// Paths for any graph of routers, where the kind of topology knows none.

#include <optional>
#include <vector>

#include "routing/routing.hpp"

namespace weft {

/// Levels the links as up*/down* routing does: those towards the first router, then those away.
void assign_levels_by_depth(Topology& topology);

/// One with the fewest links, of those whose levels fall at most once.
std::optional<Path> search_path(const Topology& topology, int router, int host,
                                const DownLinks& down);

/// Such paths, one after another, that share no link and are at most two links longer than the
/// first. Only the first crosses an LRS or an HRS, unless they may be borrowed.
std::vector<Path> search_disjoint_paths(const Topology& topology, int router, int host,
                                        bool borrows);

}  // namespace weft
