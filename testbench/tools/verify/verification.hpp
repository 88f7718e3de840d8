#pragma once

#include <boost/json/object.hpp>
#include <functional>
#include <string>

#include "report/check_row.hpp"
#include "verify/bench.hpp"

namespace weft {

/// The result of `weft verify`.
struct Verification {
  boost::json::object result;  ///< as docs/own-rtl.md describes
  bool has_passed = false;
  std::vector<CheckRow> checks;
  CodeCoverage coverage;
  /// The case that is most worth a look: the first that fails, shrunk; or else the first.
  std::uint64_t seed = 0;
  Stimuli stimuli;
};

/// Runs all the cases, `jobs` at a time, and shrinks the first that fails.
Verification verify(const Bench& bench, int jobs,
                    const std::function<void(int done)>& progress = {});

/// `command` is the one that gave the result, to which a replay adds its flags.
std::string summarise_verification(const Verification& verification, const std::string& command);

}  // namespace weft
