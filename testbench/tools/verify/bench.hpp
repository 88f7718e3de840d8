#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "verify/harness.hpp"
#include "verilated/cosim_options.hpp"

namespace weft {

/// How one case has gone.
struct CaseOutcome {
  std::string failure;  ///< empty if it passed; its further lines are the cycles before it
  Cycle cycles = 0;
  std::int64_t checked = 0;
  Corners corners;
  CodeCoverage coverage;
};

/// What `weft verify` puts a design on: a harness, and the cases for it. See docs/own-rtl.md.
class Bench {
 public:
  /// It builds the design. Throws `InputError`.
  Bench(Node document, CosimOptions options);

  const std::string& name() const { return name_; }
  bool is_lockstep() const { return is_lockstep_; }
  bool can_record() const { return is_lockstep_ && plan_ != nullptr; }
  std::uint64_t first_seed() const { return first_seed_; }
  int cases() const { return cases_; }
  const Constraints& constraints() const { return constraints_; }
  const CosimOptions& options() const { return options_; }
  /// Every setting in force.
  const Node& settings() const { return settings_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  Stimuli stimuli_of(std::uint64_t seed) const;
  /// The seed also gives the design's state at power-on, and the cycles of its stalls.
  CaseOutcome run(std::uint64_t seed, const Stimuli& stimuli, const CosimOptions& options) const;

 private:
  void plan_device(const Node& document, Section& verify);
  void plan_block(const Node& document);
  void read_cases(Section& verify, const Constraints& limits);

  CosimOptions options_;
  std::unique_ptr<Plan> plan_;  // the harnesses of devices refer to it
  HarnessMaker make_harness_;
  std::string name_;
  bool is_lockstep_ = false;

  std::uint64_t first_seed_ = 1;
  int cases_ = 0;
  Constraints constraints_;
  std::optional<Stimuli> directed_;
  Node settings_;
  std::vector<std::string> warnings_;
};

}  // namespace weft
