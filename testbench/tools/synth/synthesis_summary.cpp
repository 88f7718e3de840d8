#include <fmt/format.h>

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
                                   of("area_um2"), of("flip_flops"))});
  totals.add({"SRAM", of("memory_bits") + " bits, which are in none of the other figures"});
  if (figures.contains("connection_state_bits"))
    totals.add({"", of("connection_state_bits") + " bits of state for each connection"});
  totals.add({"clock", fmt::format("{} MHz, with no wires", of("clock_mhz"))});
  totals.add({"power", fmt::format("{} mW at that clock and an activity of {}; {} mW idle",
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
  if (of("library").starts_with("osu018"))
    out += "\nThis library is of 180 nm: compare designs with it, and predict no chip.\n";
  return out;
}

}  // namespace weft
