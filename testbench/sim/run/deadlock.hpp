#pragma once

#include <vector>

#include "routing/buffer_graph.hpp"
#include "run/snapshot.hpp"

namespace weft {

/// A cycle of full buffers, each holding a packet that waits for the next; empty if there is none.
/// It looks only at what the checkers have seen, so it serves every fidelity.
///
/// `at_rest`: nothing will move again. Otherwise a packet counts as stuck only if its way on
/// is filled by packets that are themselves stuck.
std::vector<BufferId> find_deadlock(const Plan& plan, const Snapshot& snapshot, bool at_rest);

}  // namespace weft
