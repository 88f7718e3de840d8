#pragma once

#include <string>

namespace weft::test {

/// Transfers that last long enough to be skipped, for setting fast-forward beside the whole run.
struct LongScenario {
  std::string stack;
  std::string work;
  std::string twist;  ///< a fault, a second job, or none
  std::string yaml;
};

/// The stacks take turns, and the rest is drawn from the number. `megabytes` is about what all the
/// hosts send together.
LongScenario long_scenario(int number, int megabytes);

}  // namespace weft::test
