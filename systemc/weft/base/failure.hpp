#pragma once

#include <optional>
#include <stdexcept>
#include <string>

#include "weft/base/time.hpp"

namespace weft {

/// A checker, an RTL assertion or lockstep has found a device breaking the rules.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& what, std::optional<Time> at = {})
      : std::runtime_error(what), at_(at) {}

  /// The simulated time, if the device that failed has told it.
  std::optional<Time> at() const { return at_; }

 private:
  std::optional<Time> at_;
};

}  // namespace weft
