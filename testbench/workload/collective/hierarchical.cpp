// Level by level, the nearest first, so that least data crosses the slowest links.

#include "collective/algorithm.hpp"

namespace weft {
namespace {

// With many slices, all levels work at once.
const bool kAdded = Algorithms::add("hierarchical", {.arrange = as_it_is,
                                                     .reduce_scatter = &kRing,
                                                     .all_to_all = &kDirect,
                                                     .reduce = &kChain,
                                                     .slices = 64,
                                                     .preference = 1});

}  // namespace
}  // namespace weft
