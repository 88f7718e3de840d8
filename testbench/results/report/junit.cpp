#include "report/junit.hpp"

#include <fmt/format.h>

#include <boost/json/value.hpp>
#include <vector>

#include "output/table.hpp"
#include "report/status_text.hpp"

namespace weft {
namespace {

/// XML 1.0 has no way to write most control characters.
std::string escaped(const std::string& text) {
  std::string out;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"\n").find(letter) != std::string_view::npos;
    out += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : printable({letter});
  }
  return out;
}

/// `fault` is the element of a test that does not pass: `failure` or `error`.
std::string suite_of(const std::string& name, const std::vector<TestCase>& tests,
                     std::string_view fault) {
  std::string cases;
  int faults = 0;
  for (const auto& [group, test, failure] : tests) {
    cases +=
        fmt::format(R"(    <testcase classname="{}" name="{}")", escaped(group), escaped(test));
    faults += failure.empty() ? 0 : 1;
    cases += failure.empty()
                 ? "/>\n"
                 : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n", fault,
                               escaped(failure.substr(0, failure.find('\n'))), escaped(failure));
  }
  const int errors = fault == "error" ? faults : 0;
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}">
{}  </testsuite>
</testsuites>
)",
                     escaped(name), tests.size(), faults - errors, errors, cases);
}

}  // namespace

TestCase test_case_of(const CheckRow& check) {
  TestCase test{check.vector, fmt::format("{} ({})", check.what, check.fidelity)};
  if (check.passed.value_or(true)) return test;
  test.failure =
      fmt::format("{}; expected {}{}", check.measured.is_null() ? "" : cell_text(check.measured),
                  check.expected.value_or(""), check.detail ? '\n' + *check.detail : "");
  return test;
}

TestCase test_case_of(const std::string& name, const RunResult& result) {
  const bool has_passed = result.status == Status::complete || result.status == Status::saturated;
  return {name, name, has_passed ? "" : name_of(result.status) + ": " + explain_status(result)};
}

std::string junit_of(const std::string& name, const std::vector<TestCase>& tests) {
  return suite_of(name, tests, "failure");
}

std::string junit_of_error(const std::string& error) {
  return suite_of("weft", {{"weft", "the command", error}}, "error");
}

}  // namespace weft
