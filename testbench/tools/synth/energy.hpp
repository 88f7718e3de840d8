#pragma once

#include <boost/json/object.hpp>

#include "plan/device_setup.hpp"
#include "plan/plan.hpp"
#include "result/result.hpp"
#include "synth/synthesis.hpp"

namespace weft {

/// The energy of a fabric's logic, from synthesis and from what each port carries in a run.
class EnergyModel {
 public:
  /// Synthesises each class and radix of device. Throws `InputError`.
  EnergyModel(const Plan& plan, const SynthesisOptions& options);

  boost::json::object energy_of(const RunResult& result) const;

 private:
  struct Kind {
    std::vector<Part> devices;
    boost::json::object figures;
  };

  const Plan& plan_;
  std::map<std::tuple<Role, int, int>, Kind> kinds_;  // by role, ports and class
};

}  // namespace weft
