// Straight along each axis in turn. In a 2-D mesh half of the data goes X first and half Y first,
// so every link is busy throughout.

#include "collective/algorithm.hpp"

namespace weft {
namespace {

const bool kAdded = Algorithms::add("multi-path", {.arrange = as_it_is,
                                                   .reduce_scatter = &kDirect,
                                                   .all_to_all = &kDirect,
                                                   .rotates = true,
                                                   .preference = 5});

}  // namespace
}  // namespace weft
