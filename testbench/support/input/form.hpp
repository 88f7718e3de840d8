#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "input/units.hpp"

namespace weft {

/// One of the ways in which a reader takes a key's value. The JSON Schema is made of these.
struct Form {
  enum class Kind : std::uint8_t {
    known,  ///< the key exists, and no more is told
    whole,
    number,
    flag,
    text,
    choice,
    quantity,
    map,
    open_map,  ///< whose keys are the user's own
    list_of_maps,
    list_of_words
  };

  Kind kind = Kind::known;
  std::vector<std::string> options;
  const Dimension* dimension = nullptr;
  std::string stand_in;  ///< for a required value that is missing: one that the reader would take
};

using FormObserver = std::function<void(const std::string& path, const Form& form)>;

}  // namespace weft
