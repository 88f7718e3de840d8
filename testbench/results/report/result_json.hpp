#pragma once

#include <boost/json/value.hpp>

#include "result/result.hpp"

namespace weft {

/// As docs/results.md describes it.
boost::json::object to_json(const RunResult& result);
/// A stored result, of this release or an earlier one. Throws `std::exception` if it is damaged.
RunResult read_run_result(const boost::json::object& stored);

}  // namespace weft
