#include "synth/sram.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "weft/base/integer.hpp"

namespace weft {
namespace {

/// Reads the figures of one library's RAMs.
class SramReader {
 public:
  SramReader(const LibertyStatement& library, const Location& file) : file_(file) {
    const LibertyStatement* unit = library.find("time_unit");
    if (unit == nullptr) return;
    std::string prefix;
    if (!RE2::FullMatch(std::string(library.value_of("time_unit")),
                        R"((?i)(1|10|100)(?:\.0*)? ?([pn])s)", &ns_, &prefix))
      refuse(*unit, "time_unit should be 1ps, 10ps, 100ps or 1ns");
    if (prefix == "p" || prefix == "P") ns_ /= 1000;
  }

  SramMacro read(const LibertyStatement& cell) const {
    const LibertyStatement& memory = *cell.find("memory");
    SramMacro macro{
        .name = std::string(cell.values.empty() ? "" : cell.values.front()),
        .words = std::int64_t{1} << static_cast<int>(number(memory, "address_width", 32)),
        .width = std::llround(std::ceil(number(memory, "word_width", 1 << 20))),
        .ports = ports_of(cell),
        .area_um2 = number(cell, "area", 1e12),
        .access_ns = slowest(cell, "(rising|falling)_edge", {"cell_rise", "cell_fall"}),
        .setup_ns = slowest(cell, "setup_(rising|falling)", {"rise_constraint", "fall_constraint"}),
        .least_period_ns = slowest(cell, "minimum_period", {"rise_constraint", "fall_constraint"})};
    for (const LibertyStatement* pin : cell.all("pin")) {
      if (pin->find("min_period") != nullptr)
        macro.least_period_ns =
            std::max(macro.least_period_ns, ns_ * number(*pin, "min_period", 1e9));
    }
    if (macro.access_ns <= 0)
      refuse(cell, "this RAM has no delay from a clock's edge to its outputs");
    return macro;
  }

 private:
  static int ports_of(const LibertyStatement& cell) {
    std::set<std::string_view> addresses;
    for (const char* use : {"memory_read", "memory_write"}) {
      for (const LibertyStatement* group : cell.all(use))
        addresses.insert(group->value_of("address"));
    }
    return static_cast<int>(addresses.size());
  }

  /// Over all the cell's timing arcs of one type.
  double slowest(const LibertyStatement& cell, const char* type,
                 std::initializer_list<const char*> tables) const {
    const RE2 wanted(type);
    double most = 0;
    for (const LibertyStatement* arc : cell.all("timing")) {
      if (!RE2::FullMatch(std::string(arc->value_of("timing_type")), wanted)) continue;
      for (const char* name : tables) {
        if (const LibertyStatement* table = arc->find(name))
          most = std::max(most, ns_ * median_of(*table));
      }
    }
    return most;
  }

  /// A table spans every load and slope that the cell allows, so its middle is a usual case.
  double median_of(const LibertyStatement& table) const {
    static const RE2 kEntry(R"([\s,\\]*([-+.\deE]+))");
    std::vector<double> entries;
    if (const LibertyStatement* values = table.find("values")) {
      for (const std::string_view text : values->values) {
        re2::StringPiece row(text.data(), text.size());
        for (double entry = 0; RE2::Consume(&row, kEntry, &entry);) entries.push_back(entry);
        if (!RE2::FullMatch(row, R"([\s,\\]*)")) refuse(*values, "these values should be numbers");
      }
    }
    if (entries.empty()) refuse(table, "this table has no values");
    std::ranges::sort(entries);
    return entries[entries.size() / 2];
  }

  double number(const LibertyStatement& group, const char* name, double most) const {
    const LibertyStatement* given = group.find(name);
    double value = 0;
    if (!RE2::FullMatch(std::string(group.value_of(name)), R"(([+.\d][-+.\deE]*))", &value) ||
        value <= 0 || value > most)
      refuse(given != nullptr ? *given : group,
             fmt::format("a RAM's {} should be a number above 0, and at most {}", name, most));
    return value;
  }

  [[noreturn]] void refuse(const LibertyStatement& at, const std::string& why) const {
    throw InputError({file_.file, at.line}, why);
  }

  const Location& file_;
  double ns_ = 1;  // in the library's unit of time
};

}  // namespace

std::vector<SramMacro> read_srams(const LibertyStatement& library, const Location& file) {
  std::vector<SramMacro> macros;
  for (const LibertyStatement& cell : library.body) {
    const LibertyStatement* memory = cell.name == "cell" ? cell.find("memory") : nullptr;
    if (memory != nullptr && memory->value_of("type") == "ram")
      macros.push_back(SramReader(library, file).read(cell));
  }
  return macros;
}

// The delays of the 64 kbit macro that goes with the ASAP7 library, in that library's FO4.
SramMacro assumed_sram(double fo4_ns) {
  return {.words = 256, .width = 256, .access_ns = 11 * fo4_ns, .setup_ns = 2.5 * fo4_ns};
}

BankedMemory build_memory(const std::vector<SramMacro>& macros, std::int64_t width,
                          std::int64_t depth, double fo4_ns) {
  const std::int64_t bits = width * depth;
  const auto size_of = [](const SramMacro& macro) { return macro.words * macro.width; };
  const std::int64_t smallest = size_of(*std::ranges::min_element(macros, {}, size_of));
  // Only the smallest macro tells what less than a whole one would cost.
  const auto area_in = [&](const SramMacro& macro) {
    const std::int64_t paid = size_of(macro) == smallest ? bits : std::max(bits, size_of(macro));
    return macro.area_um2 * static_cast<double>(paid) / static_cast<double>(size_of(macro));
  };
  const SramMacro& macro = *std::ranges::min_element(
      macros, {}, [&](const SramMacro& each) { return std::pair(each.ports == 1, area_in(each)); });
  const double macros_filled =
      static_cast<double>(bits) / static_cast<double>(macro.words * macro.width);
  const auto banks = static_cast<double>(divide_up(depth, macro.words));
  // By logical effort, a stage of buffers drives four, and a multiplexer takes an FO4 for each
  // halving.
  return {macro, area_in(macro), macro.access_ns + fo4_ns * std::log2(banks),
          macro.setup_ns + fo4_ns * std::log2(std::ceil(macros_filled)) / 2};
}

}  // namespace weft
