#include "result/status.hpp"

#include <sstream>

namespace weft {

FailureReport FailureReport::of(const std::string& message, std::optional<Time> at) {
  FailureReport report{.at = at};
  std::istringstream lines(message);
  std::getline(lines, report.what.emplace());
  for (std::string line; std::getline(lines, line);) report.history.push_back(line);
  return report;
}

}  // namespace weft
