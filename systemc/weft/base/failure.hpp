#pragma once

#include <stdexcept>

namespace weft {

/// A checker, an RTL assertion or lockstep has found a device breaking the rules.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace weft
