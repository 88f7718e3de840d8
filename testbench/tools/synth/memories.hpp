#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <string>
#include <vector>

#include "synth/sram.hpp"

namespace weft {

/// The instances of weft_ram in a design and what each costs as SRAM.
class Memories {
 public:
  /// `dump` is Yosys's, of those cells.
  Memories(const std::string& dump, std::vector<SramMacro> macros, double fo4_ns);

  /// None if the library has no SRAM.
  std::optional<double> area_um2() const;
  /// The memory whose own cycle is longest, and that cycle in ns.
  std::optional<std::pair<std::string, double>> slowest() const;
  /// For timing.tcl: the access and set-up times of each.
  std::string constraints() const;
  /// Adds the fields about memories that docs/synthesis.md lists.
  void describe(boost::json::object& figures) const;

 private:
  struct Instance {
    std::string name;
    std::int64_t width = 0;
    std::int64_t depth = 0;
    BankedMemory built;
  };

  bool has_library_;
  std::vector<Instance> instances_;
};

/// A name in the netlist, as it stands for all its copies and bits.
std::string without_indices(std::string name);

}  // namespace weft
