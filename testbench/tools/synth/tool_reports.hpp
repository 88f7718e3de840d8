#pragma once

#include <boost/json/object.hpp>
#include <functional>
#include <string>

#include "synth/memories.hpp"

namespace weft {

/// The figures in what cells.ys, units.ys and timing.tcl write. `report` gives a file's contents.
boost::json::object read_cell_reports(const std::function<std::string(const char* name)>& report,
                                      const Memories& memories, double fo4_ns);
/// The delay that fo4.tcl writes. Throws `InputError`.
double read_fo4_ns(const std::string& report);
/// The type of a cell in Yosys's statistics.
std::string first_cell_of(const std::string& statistics);
/// The figures in what fpga.ys writes.
boost::json::object read_fpga_report(const std::string& statistics);

}  // namespace weft
