#pragma once

#include <functional>
#include <string>
#include <vector>

#include "input/text_file.hpp"

namespace weft {

using Row = std::vector<std::string>;

/// Calls `visit` for each row that has a cell and is more than a comment, until that gives false.
/// The text's first line is the one after `before`. Throws `InputError`.
void for_each_row(std::string_view text, Location before, char separator,
                  const std::function<bool(const Row&, const Location&)>& visit);

}  // namespace weft
