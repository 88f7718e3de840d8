#pragma once

#include <optional>
#include <string>

#include "plan/plan.hpp"

namespace weft {

/// The value that a well-known formula gives for a key that is being sized.
struct Textbook {
  double value;  ///< in bytes, or a count
  const char* formula;
};

/// The value that theory gives a key for a fabric to keep its full rate, if it gives one.
std::optional<Textbook> textbook_value(const Plan& plan, const std::string& key);

/// The class that a key such as `switch.for.spine.buffer` is for, if any, and the rest of the key.
struct KeyOfDevices {
  const SwitchClass* switches = nullptr;
  const NicClass* nics = nullptr;
  std::string rest;
};
KeyOfDevices devices_of_key(const Plan& plan, const std::string& key);

}  // namespace weft
