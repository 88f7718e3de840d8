#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/text_file.hpp"
#include "weft/base/registry.hpp"

namespace weft {

/// One table that a benchmark has printed, and the scenario that repeats it.
struct BenchmarkTable {
  Location where;
  std::string title;
  std::string preset;                 ///< of the machine that it names; empty if it names none
  std::vector<std::string> settings;  ///< KEY=VALUE
  std::vector<std::string> machine;   ///< likewise; these go into the fitted preset
  std::vector<std::string> unknowns;  ///< the keys that it can be fitted with
  std::string figure;                 ///< the path of what it measures, in a result
  std::string unit;
  bool is_rate = false;                    ///< its figure falls as times grow
  std::int64_t copies = 2;                 ///< of a size, that one run sends
  std::map<std::int64_t, double> by_size;  ///< in bytes
};

/// What the user says of a log, where the log does not.
struct LogHints {
  std::string collective;
  int ranks = 0;
};

/// The output of one benchmark, as it prints it. Throws `InputError`.
struct BenchmarkFormat {
  bool (*recognises)(const TextFile& file);
  std::vector<BenchmarkTable> (*read)(const TextFile& file, const LogHints& hints,
                                      std::vector<std::string>& warnings);
};
using BenchmarkFormats = Registry<BenchmarkFormat>;

/// Throws `InputError`.
std::vector<BenchmarkTable> read_benchmark_log(const std::filesystem::path& file,
                                               const LogHints& hints,
                                               std::vector<std::string>& warnings);

// For formats.

/// Calls `visit(line, where)` for each line, without colours or the labels of mpirun and srun.
void for_each_log_line(const TextFile& file,
                       const std::function<void(const std::string&, const Location&)>& visit);
std::vector<std::string> words_in(const std::string& line);
/// None unless it is a number above 0.
std::optional<double> positive_number(const std::string& word);

}  // namespace weft
