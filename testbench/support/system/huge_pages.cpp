#include "system/huge_pages.hpp"

#include <linux/mman.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

namespace weft {
namespace {

constexpr std::ptrdiff_t kHugePageBytes = std::ptrdiff_t{2} << 20;
/// A processor remembers the small pages of a heap of this size.
constexpr std::ptrdiff_t kLeastGrowth = 4 * kHugePageBytes;

/// The end of the heap's last whole huge page.
std::byte* end_of_heap() {
  auto* const end = static_cast<std::byte*>(sbrk(0));
  return end - reinterpret_cast<std::uintptr_t>(end) % kHugePageBytes;
}

std::byte* moved_until = end_of_heap() + kHugePageBytes;

}  // namespace

void move_heap_to_huge_pages() {
  std::byte* const end = end_of_heap();
  if (end - moved_until < kLeastGrowth) return;
  // A kernel that refuses leaves the pages as they are, and the run is only slower.
  madvise(moved_until, end - moved_until, MADV_COLLAPSE);
  moved_until = end;
}

}  // namespace weft
