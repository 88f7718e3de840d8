#include "cosim/rtl_cores.hpp"

#include "verilated/cosimulation.hpp"

namespace weft {
namespace {

/// A core whose RTL is loaded at its first reset, when its sizes are known.
template <class Setup>
class LateCore final : public Core<Setup> {
 public:
  explicit LateCore(RtlRole role) : role_(role) {}

  void reset(const Setup& setup) override {
    if (!core_) core_ = make(setup);
    core_->reset(setup);
  }
  const CoreOutputs& outputs() const override { return core_->outputs(); }
  void tick(Cycle now, const CoreInputs& inputs) override { core_->tick(now, inputs); }
  PortCounters counters(int port) const override { return core_->counters(port); }

 private:
  std::unique_ptr<Core<Setup>> make(const Setup& setup) {
    auto rtl = cosim_.make_rtl(setup, "rtl", nullptr);
    if (role_ == RtlRole::alone) return rtl;
    return cosim_.make_model(setup, "rtl", std::move(rtl), score_);
  }

  RtlRole role_;
  Cosimulation cosim_{{}, nullptr};
  LockstepScore score_;
  std::unique_ptr<Core<Setup>> core_;
};

}  // namespace

std::unique_ptr<NicCore> make_rtl_nic_core(RtlRole role) {
  return std::make_unique<LateCore<NicSetup>>(role);
}

std::unique_ptr<SwitchCore> make_rtl_switch_core(RtlRole role) {
  return std::make_unique<LateCore<SwitchSetup>>(role);
}

}  // namespace weft
