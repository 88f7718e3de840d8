#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "verilated/rtl_build.hpp"
#include "verilated/rtl_model.hpp"

namespace weft::test {

struct Mutant {
  int number;  ///< from 1
  /// Where its cell comes from, a mode of Yosys's `mutate`, and the cell's pin, such as
  /// "weft_fifo.sv:22 const0 $1234.A[7]". It holds only for one netlist.
  std::string name;
};

/// The numbers of mutants that are switched on together. With none, the device is as it should be.
using Selection = std::span<const int>;

/// Faults that Yosys draws from a device of `random_test_design`'s size, in one netlist, each
/// behind a bit of a select input. What it makes is kept in Weft's cache.
class Mutants {
 public:
  Mutants(const std::string& device, int count, int seed);

  const RtlDesign& design() const { return design_; }
  const std::vector<Mutant>& all() const { return mutants_; }
  std::unique_ptr<RtlModel> power_on(Selection selection, const std::string& name, Seed seed) const;

 private:
  std::string yosys(const std::string& script, const std::string& result) const;
  void read_list();

  RtlDesign design_;
  std::filesystem::path folder_;
  std::vector<Mutant> mutants_;
  std::filesystem::path library_;
};

}  // namespace weft::test
