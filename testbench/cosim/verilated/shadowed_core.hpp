#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "pins/reference_device.hpp"
#include "verilated/rtl_core.hpp"

namespace weft {

/// A core whose inputs also go, as bits, to a reference that an observer sees after every edge.
template <class Setup>
class ShadowedCore final : public Core<Setup> {
 public:
  using Observer = std::function<void(const ReferenceDevice&, Cycle)>;

  ShadowedCore(std::unique_ptr<Core<Setup>> core, std::unique_ptr<ReferenceDevice> reference,
               Observer observer)
      : core_(std::move(core)),
        shadow_(std::make_unique<Observed>(std::move(reference), std::move(observer))) {}

  void reset(const Setup& setup) override {
    shadow_.reset(setup);
    core_->reset(setup);
  }
  const CoreOutputs& outputs() const override { return core_->outputs(); }
  // The shadow first, so that it has seen the cycle in which the core fails.
  void tick(Cycle now, const CoreInputs& inputs) override {
    shadow_.tick(now, inputs);
    core_->tick(now, inputs);
  }
  PortCounters counters(int port) const override { return core_->counters(port); }

 private:
  class Observed final : public PinDevice {
   public:
    Observed(std::unique_ptr<ReferenceDevice> device, Observer observer)
        : device_(std::move(device)), observer_(std::move(observer)) {}

    bool has_pin(const std::string& name) const override { return device_->has_pin(name); }
    Pin pin(const std::string& name) const override { return device_->pin(name); }
    /// A recording allows for a slower start than Weft's own.
    StartUp start_up() const override { return {.reset_cycles = 16, .idle_cycles = 4}; }
    void tick(Cycle now) override {
      device_->tick(now);
      observer_(*device_, now);
    }

   private:
    std::unique_ptr<ReferenceDevice> device_;
    Observer observer_;
  };

  std::unique_ptr<Core<Setup>> core_;
  RtlCore<Setup> shadow_;
};

}  // namespace weft
