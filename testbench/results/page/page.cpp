#include "page/page.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <cstdlib>

#include "output/json_fields.hpp"
#include "output/json_text.hpp"
#include "page/run_view.hpp"
#include "report/result_json.hpp"
#include "system/files.hpp"
#include "system/product_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

constexpr int kFormat = 1;

/// In the order in which they need each other.
constexpr std::array kScripts{"dom.js",  "charts.js", "topology.js", "jobs.js",  "hosts.js",
                              "runs.js", "study.js",  "machines.js", "facts.js", "main.js"};

/// A field that only that command writes.
constexpr std::array<std::pair<const char*, const char*>, 7> kKinds{
    {{"packets", "run"},
     {"checks", "check"},
     {"rows", "study"},
     {"trials", "size"},
     {"gates", "synth"},
     {"fitted_settings", "calibrate"},
     {"deadlock_free", "inspect"}}};

// The policy lets the page load nothing, whatever it may come to hold.
constexpr const char* kFrame = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Weft</title>
<style>
{}</style>
</head>
<body>
<noscript>This page is drawn by JavaScript.</noscript>
<main></main>
<script id="views" type="application/json">{}</script>
<script>
{}
</script>
<script>
'use strict';
{}</script>
</body>
</html>
)";

std::string web_file(const char* name) {
  return read_file(product_folder("testbench/results/page/web") / name);
}

}  // namespace

Page::Page() {
  const char* named = std::getenv("WEFT_CHART_JS");
  const fs::path library =
      named != nullptr && *named != '\0' ? named : "/usr/share/javascript/chart.js/chart.min.js";
  if (!is_regular_file(library)) {
    throw InputError(
        Location::of(library.string()),
        "a page needs Chart.js 3 here; install libjs-chart.js, or name the file in WEFT_CHART_JS");
  }
  library_ = read_file(library);
}

void Page::add_run(const std::string& name, const RunResult& run, const json::object& result) {
  views_.push_back({{"kind", "run"}, {"name", name}, {"data", run_view(run, result)}});
}

void Page::add(const std::string& name, const json::object& result) {
  const auto* kind =
      std::ranges::find_if(kKinds, [&](const auto& each) { return result.contains(each.first); });
  if (kind == kKinds.end() || !result.contains("format"))
    throw InputError(Location::of(name), "this is not a result; make one with a command's --json");
  const json::value& format = result.at("format");
  if (!format.is_number() || format.to_number<double>() != kFormat)
    throw InputError(Location::of(name), fmt::format("its format is {}, and this Weft reads {}",
                                                     json::serialize(format), kFormat));
  try {
    if (kind == kKinds.begin()) return add_run(name, read_run_result(result), result);
    views_.push_back({{"kind", kind->second}, {"name", name}, {"data", result}});
  } catch (const WrongField& field) {
    throw InputError(Location::of(name),
                     fmt::format("the field {} has a value that no result has", field.what()));
  } catch (const std::exception&) {
    throw InputError(Location::of(name), "a field of this result is missing, or of the wrong type");
  }
}

json::object Page::add_file(const fs::path& file) {
  json::value result = load_json(file);
  add(file.string(), result.is_object() ? result.get_object() : json::object());
  return std::move(result.as_object());
}

std::string Page::html() const {
  std::string scripts;
  for (const char* name : kScripts) scripts += web_file(name);
  // No text of a user's can then end the element, or open a comment in it.
  const std::string data = boost::replace_all_copy(json::serialize(views_), "<", "\\u003c");
  return fmt::format(kFrame, web_file("page.css"), data, library_, scripts);
}

}  // namespace weft
