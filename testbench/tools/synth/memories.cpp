#include "synth/memories.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <boost/json/value.hpp>
#include <map>
#include <sstream>

namespace weft {

Memories::Memories(const std::string& dump, std::vector<SramMacro> macros, double fo4_ns)
    : has_library_(!macros.empty()) {
  if (!has_library_) macros.push_back(assumed_sram(fo4_ns));
  std::istringstream words(dump);
  Instance next;
  for (std::string word; words >> word;) {
    if (word == "\\weft_ram") words >> next.name;
    if (word == "\\Width") words >> next.width;
    if (word == "\\Depth") words >> next.depth;
    if (word != "end") continue;
    next.built = build_memory(macros, next.width, next.depth, fo4_ns);
    instances_.push_back(next);
  }
}

std::optional<double> Memories::area_um2() const {
  if (!has_library_) return std::nullopt;
  double area = 0;
  for (const Instance& each : instances_) area += each.built.area_um2;
  return area;
}

std::optional<std::pair<std::string, double>> Memories::slowest() const {
  std::optional<std::pair<std::string, double>> found;
  for (const Instance& each : instances_) {
    const double period = each.built.macro.least_period_ns;
    if (period > (found ? found->second : 0)) found = {without_indices(each.name), period};
  }
  return found;
}

std::string Memories::constraints() const {
  std::string lines;
  for (const Instance& each : instances_) {
    lines += fmt::format("add_memory {{{}}} {} {}\n", each.name.substr(1), each.built.access_ns,
                         each.built.setup_ns);
  }
  return lines;
}

void Memories::describe(boost::json::object& figures) const {
  std::map<std::tuple<std::string, std::int64_t, std::int64_t>, std::vector<const Instance*>> alike;
  for (const Instance& each : instances_)
    alike[{without_indices(each.name), each.width, each.depth}].push_back(&each);
  boost::json::array rows;
  std::int64_t all = 0;
  std::int64_t state = 0;
  for (const auto& [memory, copies] : alike) {
    const auto& [path, width, depth] = memory;
    const std::int64_t count = std::ssize(copies);
    boost::json::object row{{"name", path},
                            {"copies", count},
                            {"width", width},
                            {"depth", depth},
                            {"bits", count * width * depth}};
    const BankedMemory& built = copies.front()->built;
    row.insert({{"access_ns", built.access_ns}, {"setup_ns", built.setup_ns}});
    if (has_library_) {
      row.insert({{"area_um2", static_cast<double>(count) * built.area_um2},
                  {"macro", built.macro.name},
                  {"macro_ports", built.macro.ports}});
    }
    rows.push_back(std::move(row));
    all += count * width * depth;
    if (path.find("states.") != std::string::npos || path.find("contexts.") != std::string::npos)
      state += count * width;
  }
  figures["memory_bits"] = all;
  if (state != 0) figures["connection_state_bits"] = state;
  figures["memories"] = std::move(rows);
}

std::string without_indices(std::string name) {
  static const RE2 kIndex(R"(\\|\[\d+\]|_\d+_(\.)|\$.*)");
  RE2::GlobalReplace(&name, kIndex, R"(\1)");
  return name;
}

}  // namespace weft
