#pragma once

#include <string>

#include "result/result.hpp"

namespace weft {

/// A run's result, for a person.
std::string summarise(const RunResult& result);

// Its parts for kinds of work that a run may have.
std::string summarise_search(const SearchSummary& search, const boost::json::value& topology);
std::string summarise_jobs(const std::vector<JobRow>& jobs);
std::string summarise_hosts(const RunResult& result);

}  // namespace weft
