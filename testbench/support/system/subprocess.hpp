#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// What another program has printed and used, and its exit status.
struct ProgramResult {
  int status = 0;
  std::string out;
  std::string err;
  double cpu_seconds = 0;
  double peak_mib = 0;
};

/// On PATH, unless the name has a slash.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Runs a program, found on PATH, with no shell between. Throws std::runtime_error if there is
/// none, and `Interrupted` once it has ended the program and all that this has started.
ProgramResult run_program(const std::vector<std::string>& command,
                          const std::filesystem::path& folder = std::filesystem::current_path(),
                          const std::map<std::string, std::string>& variables = {});

}  // namespace weft
