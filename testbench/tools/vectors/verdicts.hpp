#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <vector>

#include "vectors/vector_runs.hpp"

namespace weft {

/// One expectation at one fidelity: what was measured, and whether it passes.
struct Verdict {
  std::string fidelity;
  std::string what;
  std::string basis;
  std::string unit;
  boost::json::value measured;  ///< a number, null, or a status
  std::string expected;
  std::optional<bool> passed;  ///< none for a figure that is only shown
  std::string detail;          ///< why a run ended as it did
};

/// What the runs of one vector show.
struct Judgement {
  std::vector<Verdict> verdicts;
  std::vector<TableComparison> comparisons;
};

/// Judges a plan whose runs all have their results. Throws `InputError` for a name that they lack.
Judgement judge(const VectorRuns& planned);

}  // namespace weft
