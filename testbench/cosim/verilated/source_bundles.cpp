#include "verilated/source_bundles.hpp"

#include <fmt/format.h>

#include <sstream>

namespace weft {
namespace {

/// Large enough to hide the headers' cost, and small enough to give every core some work.
constexpr std::uintmax_t kBundleBytes = 1'500'000;

/// The files that Verilator's list adds to a variable, one to a line.
std::vector<std::string> sources_in(const std::string& list, const std::string& variable) {
  std::istringstream lines(list);
  std::string line;
  while (std::getline(lines, line) && !line.starts_with(variable + " +=")) continue;
  std::vector<std::string> sources;
  while (std::getline(lines, line) && line.ends_with('\\')) {
    std::istringstream(line) >> line;
    sources.push_back(line + ".cpp");
  }
  return sources;
}

}  // namespace

std::vector<std::string> bundle_sources(const ScratchFolder& folder) {
  const std::string list = read_file(folder.path() / "Vtop_classes.mk");
  std::vector<std::string> arguments{"VM_PARALLEL_BUILDS=1"};
  for (const std::string variable : {"VM_CLASSES_FAST", "VM_CLASSES_SLOW"}) {
    std::vector<std::string> bundles;
    std::uintmax_t bytes = kBundleBytes;
    for (const std::string& source : sources_in(list, variable)) {
      if (bytes >= kBundleBytes) {
        bundles.emplace_back();
        bytes = 0;
      }
      bundles.back() += fmt::format("#include \"{}\"\n", source);
      bytes += file_size(folder.path() / source);
    }
    std::string argument = variable + '=';
    for (std::size_t number = 0; number < bundles.size(); ++number) {
      const std::string name = fmt::format("{}_{}", variable, number);
      folder.write(name + ".cpp", bundles[number]);
      argument += name + ' ';
    }
    arguments.push_back(argument);
  }
  return arguments;
}

}  // namespace weft
