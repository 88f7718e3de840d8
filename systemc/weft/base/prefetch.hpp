#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace weft {

inline constexpr std::size_t kCacheLineBytes = 64;

/// Starts to bring an object into the cache. A large fabric's state does not fit there, and waiting
/// for one line after another takes much of a hop's time.
///
/// It takes no pointer, or Boost's hash tables would find it in place of their own `prefetch`.
template <class Object>
  requires(!std::is_pointer_v<Object>)
void prefetch(const Object& object) {
  const char* bytes = reinterpret_cast<const char*>(&object);
#pragma GCC unroll 16
  for (std::size_t offset = 0; offset < sizeof object; offset += kCacheLineBytes)
    __builtin_prefetch(bytes + offset);
  if constexpr (alignof(Object) < kCacheLineBytes) __builtin_prefetch(bytes + sizeof object - 1);
}

/// The same for the items of vectors. Of a long one, few items would be used, so it is left alone.
template <class... Items>
void prefetch_items(const std::vector<Items>&... vectors) {
  constexpr std::size_t kMostBytes = 32 * 1024;
  const auto each = [](const void* items, std::size_t size) {
    if (size == 0 || size > kMostBytes) return;
    const char* bytes = static_cast<const char*>(items);
    for (std::size_t offset = 0; offset < size; offset += kCacheLineBytes)
      __builtin_prefetch(bytes + offset);
    __builtin_prefetch(bytes + size - 1);
  };
  (each(vectors.data(), vectors.size() * sizeof(Items)), ...);
  // GCC takes a function that only prefetches to have no effect, and removes calls of it.
  asm volatile("");
}

}  // namespace weft
