#pragma once

#include <cstddef>

namespace weft {

/// Starts to bring an object into the cache. A large fabric's state does not fit there, and waiting
/// for one line after another takes much of a hop's time.
template <class Object>
void prefetch(const Object& object) {
  constexpr std::size_t kLineBytes = 64;
  const char* bytes = reinterpret_cast<const char*>(&object);
#pragma GCC unroll 16
  for (std::size_t offset = 0; offset < sizeof object; offset += kLineBytes)
    __builtin_prefetch(bytes + offset);
  __builtin_prefetch(bytes + sizeof object - 1);
}

}  // namespace weft
