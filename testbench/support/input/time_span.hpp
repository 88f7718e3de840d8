#pragma once

#include <string_view>
#include <utility>

#include "input/input_error.hpp"
#include "weft/base/rate.hpp"

namespace weft {

/// As in `2us..2.5us`. An end that is left out is 0, or `kNever`. Throws `InputError`.
std::pair<Time, Time> read_time_span(std::string_view text, const Location& where);

}  // namespace weft
