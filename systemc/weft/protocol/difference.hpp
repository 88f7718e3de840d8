#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "weft/protocol/layout.hpp"

namespace weft {

/// The first field in which two values differ.
struct Difference {
  std::string field;
  std::uint64_t left;
  std::uint64_t right;
};

/// The first field in which two structs of the shared layout differ.
template <class Struct>
std::optional<Difference> first_difference(const Struct& left, const Struct& right) {
  std::optional<Difference> found;
  Layout<Struct>::visit([&](const char* name, int /*bit*/, int /*width*/, auto member) {
    if (found || left.*member == right.*member) return;
    found = Difference{name, static_cast<std::uint64_t>(left.*member),
                       static_cast<std::uint64_t>(right.*member)};
  });
  return found;
}

}  // namespace weft
