#pragma once

#include <map>
#include <string>
#include <vector>

#include "mutation/trials.hpp"

namespace weft::test {

/// By mutant: the first trial that it fails, and how.
using Catches = std::map<int, std::string>;

/// Most trials catch nothing new, so all the mutants that are still at large take each together,
/// and are tried apart only if it fails. A mutant is caught only by failing alone, in a trial that
/// the device passes. Two that hide each other could thus be missed, but none is caught in error.
Catches hunt(const std::vector<Trial>& trials, std::vector<int> mutants, int jobs);

}  // namespace weft::test
