#pragma once

namespace weft {

/// Asks Linux to move what the heap has gained since the last call onto huge pages. A large fabric
/// has far more small pages than a processor can remember the addresses of.
///
/// It costs next to nothing unless the heap has grown by megabytes, so it can be called often.
void move_heap_to_huge_pages();

}  // namespace weft
