#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "scoreboard/flit_rules.hpp"
#include "scoreboard/scoreboard.hpp"
#include "verilated/history.hpp"
#include "verilated/rtl_core.hpp"

namespace weft {

/// The RTL of a switch on flit links, held to the scoreboard. The further lines of a `Failure` are
/// the cycles before it.
class ScoredCore final : public SwitchCore {
 public:
  /// `core` is `rtl`, or holds it. A packet is followed by its bytes, so the setup must be one that
  /// `only_forwards`.
  ScoredCore(std::unique_ptr<SwitchCore> core, RtlCore<SwitchSetup>& rtl, const Promises& promises,
             int ports)
      : core_(std::move(core)), rtl_(rtl), scoreboard_(promises, ports) {
    rtl.leave_damage_to_caller();
  }

  void reset(const SwitchSetup& setup) override;
  const CoreOutputs& outputs() const override { return core_->outputs(); }
  void tick(Cycle now, const CoreInputs& inputs) override;
  PortCounters counters(int port) const override { return core_->counters(port); }

  bool is_owed() const { return scoreboard_.is_owed(); }
  bool owes_credit() const { return std::ranges::any_of(rules_, &FlitRules::owes_credit); }
  bool lacks_credit(int port) const { return rules_[port].lacks_credit(); }
  /// Once nothing has been owed for a while.
  void audit() const;

 private:
  void watch(Cycle now, const CoreInputs& inputs);
  void enter(Cycle now, int port, const Header& header, const Body& body);
  void leave(Cycle now, int port, const Beat& beat);

  std::unique_ptr<SwitchCore> core_;
  const RtlCore<SwitchSetup>& rtl_;
  const SwitchSetup* setup_ = nullptr;
  Scoreboard scoreboard_;
  std::vector<FlitRules> rules_;
  History history_;
  bool has_new_routes_ = false;
};

}  // namespace weft
