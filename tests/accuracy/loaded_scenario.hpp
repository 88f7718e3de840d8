#pragma once

#include <string>

namespace weft::test {

struct LoadedScenario {
  std::string yaml;
  std::string fabric;
  std::string stack;
  std::string traffic;
  std::string links;
  bool has_flows = false;
};

/// A fabric, a stack and a load such as a study would use, drawn from a number.
LoadedScenario loaded_scenario(int number);

}  // namespace weft::test
