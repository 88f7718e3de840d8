#pragma once

#include <string>
#include <vector>

#include "report/check_row.hpp"
#include "result/result.hpp"

namespace weft {

/// One test of a JUnit file.
struct TestCase {
  std::string group;
  std::string name;
  std::string failure;  ///< empty if it passed
};

TestCase test_case_of(const CheckRow& check);
/// `name` is the scenario's.
TestCase test_case_of(const std::string& name, const RunResult& result);

/// A command's verdicts, as the JUnit XML that CI servers read.
std::string junit_of(const std::string& name, const std::vector<TestCase>& tests);

/// The JUnit file of a command that ends with no result.
std::string junit_of_error(const std::string& error);

}  // namespace weft
