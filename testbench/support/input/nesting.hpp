#pragma once

#include <fmt/format.h>

#include "input/input_error.hpp"

namespace weft {

/// Whatever walks a document recurses, so neither a file nor a dotted key may make it deeper.
inline void require_nesting(std::size_t depth, const Location& where) {
  constexpr std::size_t kMostDepth = 32;
  if (depth > kMostDepth)
    throw InputError(where, fmt::format("values nest more than {} deep", kMostDepth));
}

}  // namespace weft
