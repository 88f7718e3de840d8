#include "synth/tool_reports.hpp"

#include <re2/re2.h>

#include <boost/json/value.hpp>
#include <cmath>
#include <set>
#include <sstream>

#include "input/input_error.hpp"
#include "output/json_fields.hpp"
#include "output/json_text.hpp"

namespace weft {
namespace {

namespace json = boost::json;

constexpr std::size_t kPathsKept = 5;

json::object design_of(const std::string& statistics) {
  return parse_json(statistics).at("design").as_object();
}

double area_of(const json::object& design) {
  return design.contains("area") ? design.at("area").to_number<double>() : 0;
}

/// The sum over the cells whose type matches.
std::int64_t count_of(const json::object& design, const std::string& types) {
  const RE2 pattern(types);
  std::int64_t count = 0;
  for (const auto& cells : design.at("num_cells_by_type").as_object()) {
    if (RE2::FullMatch(std::string(cells.key()), pattern))
      count += cells.value().to_number<std::int64_t>();
  }
  return count;
}

/// Slack is against a period of 1 ns.
void add_paths(const std::string& summary, const Memories& memories, double fo4_ns,
               json::object& figures) {
  json::array paths;
  std::set<std::string> ends;
  std::istringstream lines(summary);
  for (std::string line; paths.size() < kPathsKept && getline(lines, line);) {
    std::string from;
    std::string to;
    std::string kind;
    double slack = 0;
    if (!(std::istringstream(line) >> from >> kind >> to >> kind >> slack)) continue;
    if (slack < 1 && ends.insert(without_indices(to)).second)
      paths.push_back(
          {{"from", without_indices(from)}, {"to", without_indices(to)}, {"ns", 1 - slack}});
  }
  if (const auto memory = memories.slowest();
      memory && (paths.empty() || memory->second > paths.front().at("ns").as_double()))
    paths.insert(
        paths.begin(),
        json::object{{"from", memory->first}, {"to", memory->first}, {"ns", memory->second}});
  paths.resize(std::min(paths.size(), kPathsKept));
  figures["fo4_ps"] = 1000 * fo4_ns;
  figures["depth_fo4"] =
      paths.empty()
          ? json::value()
          : json::value(std::round(10 * paths.front().at("ns").as_double() / fo4_ns) / 10);
  figures["period_ns"] = paths.empty() ? json::value() : paths.front().at("ns");
  figures["clock_mhz"] =
      paths.empty() ? json::value()
                    : json::value(std::round(1e4 / paths.front().at("ns").as_double()) / 10);
  figures["worst_paths"] = std::move(paths);
}

struct Watts {
  double dynamic;
  double leakage;
};

Watts total_of(const std::string& power) {
  const std::size_t row = power.find("\nTotal");
  double internal = 0;
  double switching = 0;
  double leakage = 0;
  if (row == std::string::npos ||
      !(std::istringstream(power.substr(row + 6)) >> internal >> switching >> leakage))
    throw InputError("weft: OpenSTA's report of power has no total:\n" + power);
  return {internal + switching, leakage};
}

}  // namespace

json::object read_cell_reports(const std::function<std::string(const char* name)>& report,
                               const Memories& memories, double fo4_ns) {
  const json::object cells = design_of(report("cells.json"));
  const double nand = area_of(design_of(report("nand.json")));
  if (count_of(design_of(report("nand.json")), ".*") != 1)
    throw InputError(
        "weft: the cell library has no NAND of two inputs, which is the unit of gates");
  if (nand <= 0) throw InputError("weft: the cell library gives its gates no area");
  json::object figures{{"gates", std::llround(area_of(cells) / nand)},
                       {"area_um2", area_of(cells) + memories.area_um2().value_or(0)},
                       {"logic_area_um2", area_of(cells)},
                       {"sram_area_um2", json_of(memories.area_um2())},
                       {"cells", cells.at("num_cells")},
                       {"flip_flops", count_of(design_of(report("generic.json")), ".*DFF.*")}};
  memories.describe(figures);
  add_paths(report("paths.txt"), memories, fo4_ns, figures);

  // At 1 GHz a milliwatt is a picojoule a cycle.
  const Watts still = total_of(report("power0.txt"));
  figures["leakage_mw"] = 1000 * still.leakage;
  figures["idle_pj_per_cycle"] = 1000 * still.dynamic;
  figures["toggle_pj_per_cycle"] = 1000 * (total_of(report("power1.txt")).dynamic - still.dynamic);
  return figures;
}

double read_fo4_ns(const std::string& report) {
  double ns = 0;
  if (!(std::istringstream(report) >> ns) || ns <= 0)
    throw InputError("weft: the cell library gives its inverter no delay");
  return ns;
}

std::string first_cell_of(const std::string& statistics) {
  return design_of(statistics).at("num_cells_by_type").as_object().begin()->key();
}

json::object read_fpga_report(const std::string& statistics) {
  const json::object design = design_of(statistics);
  // In an UltraScale slice these memories take 8, 4, 2 and 1 of the LUTs (Xilinx UG574).
  const std::int64_t as_memory =
      8 * count_of(design, "RAM(32M16|64M8|32X16DR8|64X8SW|256X1D|512X1S)") +
      4 * count_of(design, "RAM(32M|64M|128X1D|256X1S)") +
      2 * count_of(design, "RAM(32X1D|64X1D|128X1S)") + count_of(design, "RAM(32|64)X1S|SRL.*");
  return {
      {"luts", count_of(design, "LUT[1-6]|INV") + as_memory},
      {"luts_as_memory", as_memory},
      {"flip_flops", count_of(design, "FD.*")},
      {"block_rams",
       static_cast<double>(2 * count_of(design, "RAMB36.*") + count_of(design, "RAMB18.*")) / 2},
      {"ultra_rams", count_of(design, "URAM.*")},
      {"dsps", count_of(design, "DSP.*")}};
}

}  // namespace weft
