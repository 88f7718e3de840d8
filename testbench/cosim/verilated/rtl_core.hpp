#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pins/route_layout.hpp"
#include "verilated/rtl_port.hpp"
#include "weft/cycle/core.hpp"

namespace weft {

/// A device with the pins of Weft's RTL, as a core.
template <class Setup>
class RtlCore final : public Core<Setup> {
 public:
  /// May put the register writes of a reset in another order.
  using Reorder = std::function<void(std::vector<Write>&)>;

  explicit RtlCore(std::shared_ptr<PinDevice> device, Reorder reorder = {})
      : device_(std::move(device)), reorder_(std::move(reorder)) {}

  /// After any tick it takes the next kResetCycles, and the rest of the start-up is outside the
  /// run's time. The device keeps what reset does not clear.
  void reset(const Setup& setup) override;
  const CoreOutputs& outputs() const override { return outputs_; }
  /// Also throws `Failure` if the bits of a beat are damaged.
  void tick(Cycle now, const CoreInputs& inputs) override;
  PortCounters counters(int port) const override { return ports_[port].counters(); }

  bool has_pin(const std::string& name) const { return device_->has_pin(name); }
  /// For a caller that reports damage in its own way: `tick` then does not.
  void leave_damage_to_caller() { reports_damage_ = false; }
  std::optional<Difference> damage(int port) { return ports_[port].damage(); }
  std::optional<Difference> store_damage(int port) const { return ports_[port].store_damage(); }
  std::span<const std::byte> offered_data(int port) const { return ports_[port].offered_data(); }

 private:
  static constexpr bool kIsNic = std::is_same_v<Setup, NicSetup>;

  void find_pins(const Setup& setup);
  void drive(const CoreInputs& inputs);
  void bring_up(const std::vector<Write>& writes);
  void sample(Cycle now);
  void guess_at_work(Cycle now, const CoreInputs& inputs);

  std::shared_ptr<PinDevice> device_;
  Reorder reorder_;
  Pin now_, wake_, write_, post_, sent_, taken_, received_, send_event_, receive_event_, command_,
      command_ready_;
  RouteLayout layout_;
  HandleTable handles_;
  std::vector<RtlPort> ports_;
  CoreOutputs outputs_;
  Cycle last_tick_ = kSetUpCycle;
  bool reports_damage_ = true;
  bool takes_commands_ = false;
  // For a device that does not say when it needs its clock.
  bool tells_wake_ = false;
  std::int64_t jobs_ = 0;  // packets or messages that it has yet to send
  Cycle awake_until_ = 0;
};

extern template class RtlCore<SwitchSetup>;
extern template class RtlCore<NicSetup>;

}  // namespace weft
