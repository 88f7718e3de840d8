#include "pins/reference_device.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "pins/input_rules.hpp"
#include "pins/reference_dma.hpp"
#include "weft/cycle/cores.hpp"

namespace weft {
namespace {

auto key_of(const Write& write) {
  return std::tuple(write.target, write.index, write.part, write.value);
}

/// The inverse of `change_write`, for an entry that one address has to itself.
std::optional<RouteChange> change_of(const RouteLayout& layout, const Write& write) {
  const bool is_path = write.target == Register::path;
  const bool by_input = write.target == Register::route_by_input;
  if (!is_path && !by_input && write.target != Register::route) return std::nullopt;
  for (int segment = 0; segment < layout.segments(); ++segment) {
    const int offset = write.index - layout.base_of(segment);
    if (offset < 0 || offset >= layout.size_of(segment) || layout.size_of(segment) == 1) continue;
    RouteChange change{.destination = segment * kSegmentSize + offset,
                       .route = {.by_input = by_input}};
    if (is_path) {
      change.path = {write.part / kPathWays, write.part % kPathWays, SourceRoute(write.value)};
    } else {
      for_each_bit(write.value, [&](int port) { change.route.ports.push_back(port); });
    }
    return change;
  }
  return std::nullopt;
}

/// A `ReferenceDevice` of one kind: a switch or a NIC.
template <class Setup>
class Reference final : public ReferenceDevice {
 public:
  Reference(const Setup& setup, int built_ports, std::unique_ptr<Core<Setup>> model)
      : setup_(setup),
        built_ports_(built_ports),
        pins_(flit_pins(setup, built_ports)),
        specified_(pins_.table()),
        writes_(register_writes(setup)),
        model_(std::move(model)) {
    for (const Write& write : writes_) settings_.insert(key_of(write));
    if constexpr (!kIsNic) layout_ = RouteLayout(setup.routes, setup.paths);
    reset();
  }

  const PinBank& pins() const override { return pins_; }
  const PinBank& specified() const override { return specified_; }
  const std::vector<Write>& setup_writes() const override { return writes_; }
  bool has_pin(const std::string& name) const override { return pins_.has(name); }
  Pin pin(const std::string& name) const override { return pins_[name]; }

  void tick(Cycle /*now*/) override {
    if (!pins_["rst_ni"].template read<bool>()) return reset();
    cycle_ += pins_["now_i"].template read<std::uint32_t>() - timer_at(cycle_);
    for (std::size_t port = 0; port < ports_.size(); ++port)
      inputs_.ports[port] = ports_[port].take_inputs();
    for (std::size_t port = 0; port < buffers_.size(); ++port)
      inputs_.dma[port] =
          buffers_[port].take_inputs(inputs_.ports[port], model_->outputs().ports[port].tx);
    const std::optional<RouteChange> change = take_write();
    inputs_.route_change = change ? &*change : nullptr;
    if constexpr (kIsNic) {
      inputs_.post = pins_["post_i"].template read_if_valid<Post>();
      inputs_.command = pins_["command_i"].template read_if_valid<Command>();
    }
    require_legal(inputs_, setup_);
    model_->tick(cycle_, inputs_);
    inputs_.route_change = nullptr;
    drive();
  }

 private:
  static constexpr bool kIsNic = std::is_same_v<Setup, NicSetup>;

  void reset() {
    model_->reset(setup_);
    cycle_ = kSetUpCycle;
    payloads_ = {};
    ports_.clear();
    for (int port = 0; port < setup_.spec.ports; ++port) {
      ports_.emplace_back(pins_, specified_, port, built_ports_, beat_bytes_of(setup_.spec),
                          kIsNic ? nullptr : &payloads_);
      if constexpr (!kIsNic) {
        if (setup_.retrying.has(port))
          ports_.back().add_link_layer(pins_, specified_, setup_.spec.retry_beats);
      }
    }
    inputs_.ports.resize(ports_.size());
    inputs_.dma.resize(model_->outputs().dma.size());
    buffers_.clear();
    for (int port = 0; port < std::ssize(inputs_.dma); ++port)
      buffers_.emplace_back(pins_, specified_, port, built_ports_);
    drive();
  }

  std::optional<RouteChange> take_write() const {
    const auto write = pins_["write_i"].template read_if_valid<Write>();
    if (!write.valid) return std::nullopt;
    std::optional<RouteChange> change = change_of(layout_, write);
    if (change || settings_.contains(key_of(write))) return change;
    throw std::invalid_argument(
        fmt::format("write_i gives register {}, index {}, the value {}, which is not the "
                    "scenario's; the reference can change only its routes and paths",
                    static_cast<int>(write.target), write.index, write.value));
  }

  ReferenceOutput output(const char* name) const { return {pins_[name], specified_[name]}; }

  void drive() {
    const CoreOutputs& outputs = model_->outputs();
    const bool is_idle = outputs.wake == kNoCycle;
    for (int port = 0; port < std::ssize(ports_); ++port) {
      ports_[port].drive(outputs.ports[port]);
      ports_[port].drive(model_->counters(port), is_idle);
      if (!buffers_.empty()) buffers_[port].drive(outputs.dma[port], outputs.ports[port].tx);
    }
    // The RTL may put the same wake-up in other words, so none of its bits is specified.
    pins_["wake_o"].write(Wake{.timed = !is_idle, .cycle = is_idle ? 0 : timer_at(outputs.wake)});
    if constexpr (kIsNic) {
      output("sent_o").drive(outputs.sent);
      output("taken_o").drive(outputs.taken);
      output("received_o").drive(outputs.received);
      output("send_event_o").drive(outputs.send_event);
      output("receive_event_o").drive(outputs.receive_event);
      output("command_ready_o").value.write(outputs.command_ready);
      output("command_ready_o").specify(true);
    }
  }

  Setup setup_;
  int built_ports_;
  PinBank pins_;
  PinBank specified_;
  std::vector<Write> writes_;
  std::set<decltype(key_of({}))> settings_;
  RouteLayout layout_;
  std::unique_ptr<Core<Setup>> model_;
  Payloads payloads_;
  std::vector<ReferencePort> ports_;
  std::vector<ReferenceDma> buffers_;
  CoreInputs inputs_;
  Cycle cycle_ = kSetUpCycle;
};

}  // namespace

std::unique_ptr<ReferenceDevice> make_reference(const SwitchSetup& setup, int built_ports) {
  return std::make_unique<Reference<SwitchSetup>>(setup, built_ports, make_core(setup.spec));
}

std::unique_ptr<ReferenceDevice> make_reference(const NicSetup& setup, int built_ports) {
  return std::make_unique<Reference<NicSetup>>(setup, built_ports, make_core(setup.spec));
}

}  // namespace weft
