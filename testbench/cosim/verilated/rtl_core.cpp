#include "verilated/rtl_core.hpp"

#include <fmt/format.h>

#include "pins/driver.hpp"
#include "pins/pin_table.hpp"
#include "weft/base/failure.hpp"

namespace weft {
namespace {

/// How long a device with no wake_o keeps its clock, once it seems to have nothing left to do.
constexpr Cycle kLingeringCycles = 1024;

void require_intact(int port, const char* does, const std::optional<Difference>& wrong) {
  if (!wrong) return;
  throw Failure(fmt::format("port {} {} a packet that is not intact: {} should be {}, and is {}",
                            port, does, wrong->field, wrong->left, wrong->right));
}

}  // namespace

template <class Setup>
void RtlCore<Setup>::reset(const Setup& setup) {
  // First, since the new setup may use fewer ports.
  if (!ports_.empty())
    drive({.ports = std::vector<PortInputs>(ports_.size()),
           .dma = std::vector<DmaInputs>(outputs_.dma.size())});
  find_pins(setup);
  outputs_ = {.ports = std::vector<PortOutputs>(ports_.size())};
  if constexpr (kIsNic) outputs_.dma.resize(setup.spec.dma ? ports_.size() : 0);
  jobs_ = 0;
  std::vector<Write> writes = has_pin("write_i") ? register_writes(setup) : std::vector<Write>();
  if (reorder_) reorder_(writes);
  bring_up(writes);
  sample(last_tick_);
}

template <class Setup>
void RtlCore<Setup>::find_pins(const Setup& setup) {
  now_ = device_->pin("now_i");
  wake_ = device_->pin("wake_o");
  tells_wake_ = has_pin("wake_o");
  write_ = device_->pin("write_i");
  if constexpr (kIsNic) {
    post_ = device_->pin("post_i");
    sent_ = device_->pin("sent_o");
    taken_ = device_->pin("taken_o");
    received_ = device_->pin("received_o");
    send_event_ = device_->pin("send_event_o");
    receive_event_ = device_->pin("receive_event_o");
    command_ = device_->pin("command_i");
    command_ready_ = device_->pin("command_ready_o");
    takes_commands_ = has_pin("command_ready_o");
  } else {
    layout_ = RouteLayout(setup.routes, setup.paths);
  }
  // This pin has a byte for each.
  const auto built_ports = static_cast<int>(device_->pin("tx_ready_i").bytes().size());
  handles_ = {};
  if constexpr (!kIsNic) handles_.copies = setup.groups.copies;
  ports_.clear();
  for (int port = 0; port < setup.spec.ports; ++port) {
    ports_.emplace_back(*device_, port, built_ports, beat_bytes_of(setup.spec),
                        kIsNic ? nullptr : &handles_);
    if constexpr (kIsNic) {
      if (setup.spec.dma) ports_.back().add_dma(*device_, built_ports);
    } else if (setup.retrying.has(port)) {
      ports_.back().add_link_layer(*device_, built_ports, setup.spec.retry_beats);
    }
  }
}

template <class Setup>
void RtlCore<Setup>::bring_up(const std::vector<Write>& writes) {
  now_.write(timer_at(last_tick_));
  const Pin reset = device_->pin("rst_ni");
  reset.write(false);
  // In the first cycle, what reset does not reach directly still sees random neighbours.
  const auto [reset_cycles, idle_cycles] = device_->start_up();
  for (int cycle = 0; cycle < reset_cycles; ++cycle)
    device_->tick(last_tick_ == kSetUpCycle || cycle >= kResetCycles ? kSetUpCycle : ++last_tick_);
  reset.write(true);
  for (int cycle = 0; cycle < idle_cycles; ++cycle) device_->tick(kSetUpCycle);
  for (const Write& write : writes) {
    write_.write(write);
    device_->tick(kSetUpCycle);
  }
  write_.write(Write{});
}

template <class Setup>
void RtlCore<Setup>::tick(Cycle now, const CoreInputs& inputs) {
  if (!tells_wake_) guess_at_work(now, inputs);
  now_.write(timer_at(now));
  drive(inputs);
  device_->tick(last_tick_ = now);
  sample(now);
  for (int port = 0; reports_damage_ && port < std::ssize(ports_); ++port) {
    require_intact(port, "sends", damage(port));
    if constexpr (kIsNic) require_intact(port, "stores", store_damage(port));
  }
}

template <class Setup>
void RtlCore<Setup>::drive(const CoreInputs& inputs) {
  if constexpr (kIsNic) {
    post_.write_if_valid(inputs.post);
    command_.write_if_valid(inputs.command);
  } else {
    const RouteChange* change = inputs.route_change;
    write_.write_if_valid(change != nullptr ? change_write(layout_, *change) : Write{});
  }
  for (std::size_t port = 0; port < ports_.size(); ++port) ports_[port].drive(inputs.ports[port]);
  for (std::size_t port = 0; port < outputs_.dma.size(); ++port)
    ports_[port].drive(inputs.dma.at(port), inputs.ports[port]);
}

template <class Setup>
void RtlCore<Setup>::guess_at_work(Cycle now, const CoreInputs& inputs) {
  bool is_active = jobs_ > 0 || inputs.post.valid || inputs.command.valid;
  jobs_ += (inputs.post.valid ? 1 : 0) - (outputs_.sent.valid ? 1 : 0);
  for (std::size_t port = 0; port < ports_.size(); ++port) {
    const PortInputs& in = inputs.ports[port];
    const PortOutputs& out = outputs_.ports[port];
    is_active |= in.rx.valid() || in.credit.valid || in.receipt.valid || out.tx.valid();
    is_active |= !inputs.dma.empty() && inputs.dma[port].drained.valid;
    if (kIsNic) continue;
    // With routed_o, a packet counts only once the device has said that it keeps it.
    if (out.routed.valid)
      jobs_ += is_kept(out.routed) ? 1 : out.routed.dropped == Refusal::damaged ? -1 : 0;
    if (in.rx.valid() && in.rx.index == 0 && !has_pin("routed_o")) ++jobs_;
    if (out.tx.valid() && out.tx.index == 0 && in.tx_ready && !out.tx_frame.replay) --jobs_;
  }
  if (is_active) awake_until_ = now + kLingeringCycles;
}

template <class Setup>
void RtlCore<Setup>::sample(Cycle now) {
  for (std::size_t port = 0; port < ports_.size(); ++port)
    ports_[port].sample(outputs_.ports[port]);
  for (std::size_t port = 0; port < outputs_.dma.size(); ++port)
    ports_[port].sample(outputs_.dma[port]);
  if constexpr (kIsNic) {
    outputs_.sent = sent_.read_if_valid<Sent>();
    outputs_.taken = taken_.read_if_valid<Taken>();
    outputs_.received = received_.read_if_valid<Received>();
    outputs_.send_event = send_event_.read_if_valid<Event>();
    outputs_.receive_event = receive_event_.read_if_valid<Event>();
    outputs_.command_ready = !takes_commands_ || command_ready_.read<bool>();
  }
  const Wake wake = tells_wake_ ? wake_.read<Wake>() : Wake{.busy = now + 1 < awake_until_};
  outputs_.wake = wake.timed ? now + (wake.cycle - timer_at(now)) : kNoCycle;
  if (wake.busy) outputs_.wake = now + 1;
}

template class RtlCore<SwitchSetup>;
template class RtlCore<NicSetup>;

}  // namespace weft
