#pragma once

#include <memory>

#include "weft/switch/switch.hpp"

namespace weft {

class TlmPipeline;

/// The switch or router at `tlm`, which works on whole packets. As the simulation starts, it takes
/// the pipeline that suits its spec.
class TlmSwitch final : public Switch {
 public:
  TlmSwitch(const sc_core::sc_module_name& name, const SwitchSpec& spec);
  ~TlmSwitch() override;

  /// Once the simulation is over: frees all but what a `Switch` shows.
  void release_queues();

 private:
  friend class TlmPipeline;

  void start() override;
  Time advance(Time until) override;
  void accept(int input, const Transmission& arrival, PacketHandle handle) override;
  void on_credit(int output, Time arrival) override;
  void on_receipt(int output, Time arrival) override;
  Time first_unrouted() const override;
  void prefetch_for(std::size_t packets) const override;
  void prefetch_for_turn() const override;

  std::unique_ptr<TlmPipeline> pipeline_;
};

}  // namespace weft
