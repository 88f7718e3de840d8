#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "cosim/rtl_build.hpp"
#include "cosim/rtl_model.hpp"

namespace weft::test {

struct Mutant {
  int number;  ///< from 1; 0 is the device as it is
  /// Such as "const0 $1234.A[7]": a mode of Yosys's `mutate`, and a cell's pin.
  std::string change;
  std::string source;  ///< where that cell comes from
};

/// Faults that Yosys draws from a device of `storm_design`'s size, in one netlist behind a select
/// input. What it makes is kept in Weft's cache.
class Mutants {
 public:
  Mutants(const std::string& device, int count, int seed);

  const RtlDesign& design() const { return design_; }
  const std::vector<Mutant>& all() const { return mutants_; }
  std::unique_ptr<RtlModel> power_on(int number, const std::string& name, Seed seed) const;

 private:
  std::string yosys(const std::string& script, const std::string& result) const;
  void read_list();

  RtlDesign design_;
  std::filesystem::path folder_;
  std::vector<Mutant> mutants_;
  std::filesystem::path library_;
};

}  // namespace weft::test
