#include "cli/destination.hpp"

#include <boost/json/value.hpp>
#include <cstdio>

#include "output/json_text.hpp"
#include "report/junit.hpp"
#include "report/result_json.hpp"
#include "system/output_file.hpp"

namespace weft {

Destination::Destination(const Arguments& arguments, std::string name)
    : name_(name == arguments.scenario ? std::filesystem::path(name).filename().string()
                                       : std::move(name)),
      json_(arguments.json),
      html_(arguments.html),
      junit_(arguments.junit) {
  if (!junit_.empty()) require_writable(junit_);
  if (!json_.empty() && shows_text()) require_writable(json_);
  if (html_.empty()) return;
  require_writable(html_);
  page_.emplace();
}

void Destination::save(const boost::json::object& result) const {
  if (!json_.empty() && shows_text()) write_whole(json_, to_json_text(result));
}

void Destination::deliver(const boost::json::object& result, const std::string& text,
                          std::vector<TestCase> tests, const boost::json::object& extra) {
  if (tests.empty()) tests.push_back(own_test(""));
  write(result, text, tests, [&](Page& page) {
    boost::json::object shown = result;
    shown.insert(extra.begin(), extra.end());
    page.add(name_, shown);
  });
}

void Destination::deliver(const RunResult& run, const std::string& text) {
  const boost::json::object result = json_.empty() && !page_ ? boost::json::object() : to_json(run);
  write(result, text, {test_case_of(name_, run)},
        [&](Page& page) { page.add_run(name_, run, result); });
}

void Destination::write(const boost::json::object& result, const std::string& text,
                        const std::vector<TestCase>& tests,
                        const std::function<void(Page&)>& draw) {
  // First, so that a full disk does not cost the user this too.
  if (shows_text()) print(text);
  save(result);
  if (!junit_.empty()) write_whole(junit_, junit_of(name_, tests));
  if (page_) {
    draw(*page_);
    write_whole(html_, page_->html());
  }
  if (!shows_text()) print(to_json_text(result));
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw InputError("weft: cannot write to standard output");
}

}  // namespace weft
