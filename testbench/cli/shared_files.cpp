#include <algorithm>

#include "cli/commands.hpp"
#include "system/output_file.hpp"

namespace weft {

void refuse_shared_files(const Arguments& arguments,
                         const std::vector<std::filesystem::path>& named) {
  std::vector<std::string> names(named.begin(), named.end());
  names.push_back(arguments.prices);
  names.insert(names.end(), arguments.synthesis.liberty.begin(), arguments.synthesis.liberty.end());
  names.insert(names.end(), arguments.inputs.begin(), arguments.inputs.end());
  // A result may be run again into its own file.
  if (arguments.scenario != arguments.json || !arguments.json.ends_with(".json"))
    names.push_back(arguments.scenario);
  for (const std::string& output : {arguments.json, arguments.html, arguments.junit, arguments.csv,
                                    arguments.waves, arguments.coverage, arguments.hops,
                                    arguments.packets, arguments.timeline, arguments.picture}) {
    if (output.empty() || output == "-" || !is_replaceable(output)) continue;
    std::error_code ignored;
    const auto place_of = [&](const std::string& name) {
      return weakly_canonical(std::filesystem::absolute(name, ignored), ignored);
    };
    if (std::ranges::count(names, place_of(output), place_of) != 0)
      throw InputError(Location::of(output),
                       "the command, or its scenario, names this file twice, and one use would "
                       "destroy the other");
    names.push_back(output);
  }
}

}  // namespace weft
