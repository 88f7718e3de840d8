#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The edits that turn one word into the other, whatever their letter case.
std::size_t edit_distance(std::string_view one, std::string_view other);

/// The first of the closest words; empty if there are none.
std::string nearest(std::string_view word, const std::vector<std::string>& known);

}  // namespace weft
