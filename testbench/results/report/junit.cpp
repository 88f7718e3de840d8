#include "report/junit.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <set>
#include <vector>

#include "output/table.hpp"
#include "report/summary.hpp"

namespace weft {
namespace {

namespace json = boost::json;

struct Test {
  std::string group;
  std::string name;
  std::string failure;  // empty if it passed
};

/// XML 1.0 has no way to write most control characters.
std::string escaped(const std::string& text) {
  std::string out;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"\n").find(letter) != std::string_view::npos;
    out += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : printable({letter});
  }
  return out;
}

std::string field(const json::value& object, const char* key) {
  const json::value* value = object.as_object().if_contains(key);
  return value == nullptr || value->is_null() ? "" : cell_text(*value);
}

bool is_failure(const std::string& status) {
  return std::set<std::string>{"failed", "deadlocked", "incomplete", "unmet", "died"}.contains(
      status);
}

Test test_of_check(const json::value& check) {
  const std::string detail = field(check, "detail");
  return {field(check, "vector"),
          fmt::format("{} ({})", field(check, "what"), field(check, "fidelity")),
          check.at("passed").as_bool()
              ? ""
              : fmt::format("{}; expected {}{}", field(check, "measured"), field(check, "expected"),
                            detail.empty() ? "" : '\n' + detail)};
}

std::vector<Test> tests_of(const std::string& name, const json::object& result) {
  std::vector<Test> tests;
  if (const json::value* checks = result.if_contains("checks")) {
    for (const json::value& check : checks->as_array()) tests.push_back(test_of_check(check));
    if (tests.empty()) tests.push_back({name, name, "nothing was checked"});
  } else if (const json::value* rows = result.if_contains("rows")) {
    for (const json::value& row : rows->as_array()) {
      const std::string status = field(row, "status");
      const bool fails = is_failure(status) || status == "refused";
      tests.push_back({name, field(row, "case") + json::serialize(row.at("settings")),
                       fails ? status + ": " + field(row, "reason") : ""});
    }
  } else {
    const std::string status = field(result, "status");
    const bool is_run = result.contains("packets");
    tests.push_back({name, name,
                     !is_failure(status) ? ""
                     : is_run            ? status + ": " + explain_status(result)
                                         : status});
    return tests;
  }
  if (field(result, "status") == "incomplete")
    tests.push_back({name, name, "incomplete: the command was interrupted"});
  return tests;
}

/// `fault` is the element of a test that does not pass: `failure` or `error`.
std::string suite_of(const std::string& name, const std::vector<Test>& tests,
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

std::string junit_of(const std::string& name, const json::object& result) {
  return suite_of(name, tests_of(name, result), "failure");
}

std::string junit_of_error(const std::string& error) {
  return suite_of("weft", {{"weft", "the command", error}}, "error");
}

}  // namespace weft
