#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "fabric/fabric.hpp"
#include "system/output_file.hpp"

namespace weft {

/// A CSV row for each packet at each switch and router: where it waited, and for how long.
/// Rows are in order of departure.
class HopLog {
 public:
  explicit HopLog(const std::filesystem::path& file);

  void watch(const Fabric& fabric);
  void commit();

 private:
  void write_before(Time time);

  OutputFile file_;
  // Devices run ahead of each other, so rows wait here for their turn.
  std::map<std::tuple<Time, int, int>, std::string> pending_;
};

}  // namespace weft
