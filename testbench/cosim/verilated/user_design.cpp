#include "verilated/user_design.hpp"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <sstream>

#include "input/spelling.hpp"
#include "system/files.hpp"
#include "verilated/rtl_build.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// A module's text up to the end of its list of ports, and their names.
struct Heading {
  std::string text;
  std::vector<std::string> pins;
};

fs::path file_of(const Design& design, const fs::path& rtl) {
  std::vector<std::string> modules;
  for (const fs::path& file : rtl_modules(rtl)) {
    modules.push_back(file.stem());
    if (modules.back() == design.module) return file;
  }
  throw InputError(design.where, fmt::format("Weft's RTL has no module {}; did you mean {}?",
                                             design.module, nearest(design.module, modules)));
}

Heading heading_of(const fs::path& file) {
  const RE2 pin(R"(^ *(?:input|output) [^/]*?\b(\w+_n?[io])\b)");
  Heading heading;
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);) {
    heading.text += line + '\n';
    if (std::string name; RE2::PartialMatch(line, pin, &name)) heading.pins.push_back(name);
    if (line.starts_with(");")) break;
  }
  return heading;
}

/// Makes Verilator blame the scenario for the line that follows.
std::string from(const Location& where) {
  std::string file = where.file ? fs::path(*where.file).filename().string() : "scenario";
  std::ranges::replace(file, '"', '\'');
  return fmt::format("\n`line {} \"{}\" 0\n", std::max(where.line, 1), file);
}

std::vector<std::string> connections_of(const Design& design, const Heading& heading) {
  for (const auto& [pin, entry] : design.ports) {
    if (std::ranges::count(heading.pins, pin) != 0) continue;
    throw InputError(entry.where, fmt::format("{} has no pin {}; did you mean {}?", design.module,
                                              pin, nearest(pin, heading.pins)));
  }
  std::vector<std::string> connections;
  for (const std::string& pin : heading.pins) {
    const auto mapped = design.ports.find(pin);
    const Design::Entry entry =
        mapped != design.ports.end() ? mapped->second : Design::Entry{{pin}, design.where};
    for (const std::string& name : entry.values) {
      const bool is_inverted = name.starts_with('!');
      if (pin.ends_with('o') && (is_inverted || name == "none"))
        throw InputError(entry.where, pin + " is an output, and the design must drive it as it is");
      if (name == "none") continue;
      connections.push_back(fmt::format("{}.{}({}{})", from(entry.where),
                                        name.substr(is_inverted ? 1 : 0), is_inverted ? "~" : "",
                                        pin));
    }
  }
  for (const auto& [name, entry] : design.ties)
    connections.push_back(fmt::format("{}.{}({})", from(entry.where), name, entry.values.front()));
  return connections;
}

/// A module with the name and the pins of Weft's, around the user's.
std::string wrapper_of(const Design& design, const Heading& heading) {
  std::vector<std::string> parameters;
  for (const auto& [name, entry] : design.parameters)
    parameters.push_back(fmt::format("{}.{}({})", from(entry.where), name, entry.values.front()));
  return fmt::format(
      "{}{}initial $c(\"/* {} */\"); "
      " {} #({}) stand_in ({});\nendmodule\n",
      from(design.where) + heading.text, from(design.where), kStandInMark, design.top,
      fmt::join(parameters, ","), fmt::join(connections_of(design, heading), ","));
}

}  // namespace

RtlDesign top_design_of(const Design& design, const std::map<std::string, std::int64_t>& sizes) {
  UserSources sources{design.folder, design.arguments, {}, design.uses_weft_rtl};
  for (const auto& [name, entry] : design.parameters) {
    const std::string& value = entry.values.front();
    sources.arguments.push_back(fmt::format(
        "-G{}={}", name, sizes.contains(value) ? std::to_string(sizes.at(value)) : value));
  }
  return {.top = design.top, .user = sources};
}

UserSources sources_with_stand_in(const Design& design, const fs::path& rtl) {
  const Heading heading = heading_of(file_of(design, rtl));
  if (design.top == design.module) {
    throw InputError(design.where, fmt::format("the design's module needs another name than {}; to "
                                               "try an edited copy under that name, use --rtl",
                                               design.module));
  }
  UserSources sources{design.folder, design.arguments, wrapper_of(design, heading), true,
                      design.module};
  // In the wrapper a wrong width would pass unseen, so Verilation makes these errors there.
  sources.arguments.insert(sources.arguments.end(),
                           {"-I" + design.folder.string(), "-Wwarn-WIDTH", "-Wwarn-PINMISSING"});
  return sources;
}

}  // namespace weft
