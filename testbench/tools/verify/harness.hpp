#pragma once

#include <functional>
#include <memory>

#include "plan/plan.hpp"
#include "verify/corners.hpp"
#include "verify/feed.hpp"
#include "verilated/cosimulation.hpp"

namespace weft {

/// One design on a bench: its drivers, and whatever checks it. All throw `Failure`, whose further
/// lines are the cycles before it.
class Harness {
 public:
  virtual ~Harness() = default;

  /// All that it can be given.
  virtual Constraints limits() const = 0;
  /// From cycle `now` on, or before the first if that is kSetUpCycle. Returns the cycles taken.
  virtual int reset(Cycle now) = 0;
  virtual void step(Cycle now, Feed& feed) = 0;
  /// Nothing that it has been given is still owed.
  virtual bool is_drained() const = 0;
  /// Once it has been drained for a while.
  virtual void audit() {}

  Corners corners;
  std::int64_t checked = 0;  ///< packets, messages or grants that have come through
};

/// What a harness is made from.
struct HarnessOrder {
  Cosimulation& cosim;
  Seed seed;
  bool is_lockstep = false;
  const Constraints* asked = nullptr;  ///< those of its cases, once they are settled

  template <class Setup>
  Setup seeded(Setup setup, const std::string& name) const {
    setup.seed = seed / name;
    return setup;
  }
};
using HarnessMaker = std::function<std::unique_ptr<Harness>(const HarnessOrder&)>;

/// Each of these reads its own keys of `verify`, and keeps a reference to the scenario.
HarnessMaker plan_flit_harness(Section& verify, const Plan& plan, int device);
HarnessMaker plan_axi_harness(Section& verify, const Plan& plan, int device);
HarnessMaker plan_nic_harness(Section& verify, const Plan& plan, int device);

/// A kind of block, by the name of its `interface`. It reads its own keys of the design's section.
using BlockPlanner = HarnessMaker (*)(Section& section, const Design& design);
using BlockHarnesses = Registry<BlockPlanner>;

}  // namespace weft
