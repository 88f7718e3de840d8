#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>

#include "cli/commands.hpp"
#include "input/text_file.hpp"
#include "topology/topology_file.hpp"
#include "traces/trace.hpp"
#include "traffic/flow_file.hpp"

namespace weft {
namespace {

bool has(const TextFile& start, const char* pattern) {
  return RE2::PartialMatch(start.text, RE2(pattern, RE2::Latin1));
}

constexpr const char* kResult = R"(^\s{0,9}\{\s{0,9}"format": ?\d|\n  "format": \d)";
constexpr const char* kScenario =
    R"re((^|\n|[{,]\s{0,9})"?(topology|traffic|scenario|preset|design|verify)"? ?:)re";
constexpr const char* kAddressTrace =
    R"(^(#.*\n|\s){0,99}(([rRwW]|ld|LD|st|ST|read|write|load|store)[ \t,;]+\d|(0x\w+|\d+)[ \t,;]+[rRwW]\b))";

struct Output {
  const char* flag;
  std::string Arguments::* file;
  const char* own;  // matches what the flag writes, where that could pass for an input
};

constexpr auto kOutputs = std::to_array<Output>(
    {{"--json", &Arguments::json, R"re(^\s{0,9}\{\s{0,9}"(format|\$schema)":|\n  "format": \d)re"},
     {"--html", &Arguments::html, "^<!doctype html>"},
     {"--junit", &Arguments::junit, R"(^<\?xml)"},
     {"--csv", &Arguments::csv, R"(,status,reason\r?\n)"},
     {"--hops", &Arguments::hops, "^(kind,)?from,to,connection,serial,"},
     {"--packets", &Arguments::packets, "^(kind,)?from,to,connection,serial,"},
     {"--timeline", &Arguments::timeline, R"("traceEvents")"},
     {"--coverage", &Arguments::coverage, "^(TN|SF):"},
     {"--waves", &Arguments::waves, R"(^\x00)"},
     {"--picture", &Arguments::picture, R"(^(<\?xml|.PNG|%PDF|(strict )?graph ))"}});

/// What Weft would read it as, if anything.
std::optional<std::string> kind_of(const std::filesystem::path& file, const TextFile& start) {
  if (has(start, kResult)) return "a result";
  const std::string ending = boost::to_lower_copy(file.extension().string());
  if (ending == ".yaml" || ending == ".yml" || has(start, kScenario))
    return "a scenario, a vector or other settings";
  for (const char* source : {".sv", ".svh", ".v", ".vh", ".f", ".lib"}) {
    if (ending == source) return "a source of RTL or a cell library";
  }
  if (has(start, kAddressTrace)) return "an address trace";
  if (auto format = format_of<FlowFormats>(start)) return format;
  if (auto format = format_of<TopologyFormats>(start)) return format;
  return format_of<TraceFormats>(start);
}

}  // namespace

void refuse_inputs_as_outputs(const Arguments& arguments) {
  for (const Output& output : kOutputs) {
    const std::string& file = arguments.*output.file;
    const TextFile start = glimpse(file);
    if (file == "-" || start.text.empty() || has(start, output.own)) continue;
    if (const std::optional<std::string> kind = kind_of(file, start)) {
      throw InputError(Location::of(file),
                       fmt::format("this is {0}, and {1} would destroy it; give {1} a file of its "
                                   "own, or delete this one first",
                                   *kind, output.flag));
    }
  }
}

}  // namespace weft
