#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>

#include "output/table.hpp"
#include "synth/synthesis.hpp"

namespace weft {

std::string summarise_synthesis(const boost::json::object& figures) {
  const auto of = [&](const char* name) { return cell_text(figures.at(name)); };
  std::string out = of("block");
  for (const auto& parameter : figures.at("parameters").as_object())
    out += fmt::format(" {}={}", std::string(parameter.key()), cell_text(parameter.value()));

  Table totals("ll");
  totals.add({"logic", fmt::format("{} gates (NAND2 areas), {} um2, {} flip-flops", of("gates"),
                                   of("logic_area_um2"), of("flip_flops"))});
  const bool has_sram = !figures.at("sram_area_um2").is_null();
  totals.add(
      {"SRAM",
       of("memory_bits") +
           (has_sram
                ? " bits, " + of("sram_area_um2") + " um2"
                : " bits; the library has none, so its delay is assumed and its area left out")});
  if (figures.contains("connection_state_bits"))
    totals.add({"", of("connection_state_bits") + " bits of state for each connection"});
  if (has_sram) totals.add({"area", of("area_um2") + " um2, with no room for wires"});
  totals.add({"clock", fmt::format("{} MHz, with no wires: {} FO4 of {} ps", of("clock_mhz"),
                                   of("depth_fo4"), of("fo4_ps"))});
  totals.add(
      {"power", fmt::format("{} mW in the logic, at that clock and an activity of {}; {} mW idle",
                            of("power_mw"), of("activity"), of("idle_power_mw"))});
  if (const boost::json::value* fpga = figures.if_contains("fpga")) {
    totals.add(
        {"FPGA", fmt::format("{} LUTs, {} flip-flops, {} block RAMs, {} UltraRAMs, {} DSPs",
                             cell_text(fpga->at("luts")), cell_text(fpga->at("flip_flops")),
                             cell_text(fpga->at("block_rams")), cell_text(fpga->at("ultra_rams")),
                             cell_text(fpga->at("dsps")))});
  }
  out += fmt::format("\nin {}\n{}", printable(of("library")), totals.text());
  out += section_of("worst paths", figures.at("worst_paths").as_array());
  out += section_of("memories", figures.at("memories").as_array());
  const auto has_one_port = [](const boost::json::value& row) {
    return row.at("macro_ports").to_number<int>() == 1;
  };
  if (has_sram && std::ranges::any_of(figures.at("memories").as_array(), has_one_port))
    out +=
        "\nThe RTL reads and writes a memory in one cycle. A macro with one port cannot, so its "
        "area is a lower bound.\n";
  if (of("library").starts_with("osu018"))
    out +=
        "\nThis library is of 180 nm, so only its gates and FO4 carry over to a chip. At 7 nm, 1 "
        "GHz allows about 51 FO4.\n";
  return out;
}

}  // namespace weft
