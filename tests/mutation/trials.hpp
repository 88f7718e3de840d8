#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mutation/mutants.hpp"

namespace weft::test {

/// One run that mutants are put through. It returns what has gone wrong, or nothing.
struct Trial {
  std::string name;
  std::function<std::string(Selection)> run;
};

/// Each keeps a reference to `mutants`.
std::vector<Trial> lockstep_trials(const std::string& device, const Mutants& mutants, int count);
/// No model runs beside the RTL: these are the cases of `weft verify`, against the scoreboard, in
/// turn with random fabrics at `rtl`, against the checkers.
std::vector<Trial> checker_trials(const std::string& device, const Mutants& mutants, int count);

}  // namespace weft::test
