#pragma once

#include <string>
#include <vector>

#include "input/input_error.hpp"

namespace weft {

/// Calls `read`. If that refuses its input, the error's text goes on with the warnings so far,
/// since one of them may be its cause.
auto keeping(const std::vector<std::string>& warnings, auto read) {
  try {
    return read();
  } catch (const InputError& error) {
    std::string text = error.what();
    for (const std::string& warning : warnings) text += '\n' + warning;
    throw InputError(text);
  }
}

}  // namespace weft
