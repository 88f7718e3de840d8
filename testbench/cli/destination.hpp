#pragma once

#include <boost/json/object.hpp>
#include <functional>
#include <optional>
#include <string>

#include "cli/commands.hpp"
#include "page/page.hpp"
#include "report/junit.hpp"

namespace weft {

/// Where a command's result goes: text to standard output, and files where --json, --html and
/// --junit say. A bad path is found at once, and not after the run.
class Destination {
 public:
  /// `name` heads the page.
  Destination(const Arguments& arguments, std::string name);

  bool shows_text() const { return json_ != "-"; }
  bool has_page() const { return page_.has_value(); }

  /// Writes the JSON file, if there is one, with a result that is still to grow.
  void save(const boost::json::object& result) const;
  /// With no `tests`, the JUnit file has one that passes. The page also gets the fields of `extra`.
  void deliver(const boost::json::object& result, const std::string& text,
               std::vector<TestCase> tests = {}, const boost::json::object& extra = {});
  void deliver(const RunResult& run, const std::string& text);

  /// A test of the whole command; it passes if `failure` is empty.
  TestCase own_test(const std::string& failure) const { return {name_, name_, failure}; }
  const std::string& name() const { return name_; }

 private:
  void write(const boost::json::object& result, const std::string& text,
             const std::vector<TestCase>& tests, const std::function<void(Page&)>& draw);

  std::string name_;
  std::string json_;
  std::string html_;
  std::string junit_;
  std::optional<Page> page_;
};

void print(const std::string& text);

}  // namespace weft
