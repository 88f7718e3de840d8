#include "scoreboard/axi_core.hpp"

#include <deque>
#include <map>

#include "weft/base/failure.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/route_stage.hpp"
#include "weft/protocol/counters.hpp"

namespace weft {
namespace {

/// An output is ready while it holds fewer whole packets.
constexpr std::size_t kOutputPackets = 2;

struct Stored {
  Header header;
  PacketHandle handle = 0;
  Body body;
};

struct AdapterPort {
  explicit AdapterPort(const BufferSpec& peer) : credits(peer) {}

  std::deque<Stored> arrived;  // the first may be on its way into the design
  std::deque<Stored> leaving;
  std::uint16_t beats_sent = 0;
  bool is_paid = false;  // the first that is leaving
  CreditCounter credits;
  CreditReturner returner;
  PortCounters counters;
};

/// A user's AXI4-Stream switch, as the core of a switch in a fabric.
class AxiCore final : public SwitchCore {
 public:
  explicit AxiCore(std::unique_ptr<AxiSwitch> device) : device_(std::move(device)) {}

  void reset(const SwitchSetup& setup) override {
    spec_ = &setup.spec;
    setup_ = &setup;
    routes_ = std::make_unique<RouteStage>(setup);
    ports_ = std::vector<AdapterPort>(setup.peers.begin(), setup.peers.end());
    paces_.resize(ports_.size());
    pins_ = {.ports = std::vector<PortOutputs>(ports_.size())};
    device_->reset(kSetUpCycle);
  }

  const CoreOutputs& outputs() const override { return pins_; }
  PortCounters counters(int port) const override { return ports_[port].counters; }

  void tick(Cycle now, const CoreInputs& inputs) override {
    if (inputs.route_change != nullptr) routes_->change(*inputs.route_change);
    for (int port = 0; port < spec_->ports; ++port) {
      take_pins(port, inputs.ports[port]);
      if (device_->is_free(port) && !ports_[port].arrived.empty()) offer(port, inputs);
      paces_[port].readiness = ports_[port].leaving.size() < kOutputPackets
                                   ? AxiSwitch::Readiness::ready
                                   : AxiSwitch::Readiness::stalled;
    }
    const std::vector<PortActivity>& activity = device_->step(now, paces_);
    bool is_busy = device_->is_owed();
    for (int port = 0; port < spec_->ports; ++port) {
      drive_pins(port, activity[port]);
      is_busy |= pins_.ports[port].credit.valid || !ports_[port].arrived.empty();
    }
    pins_.wake = is_busy ? now + 1 : kNoCycle;
  }

 private:
  void take_pins(int index, const PortInputs& pins) {
    AdapterPort& port = ports_[index];
    if (const Beat& sent = pins_.ports[index].tx; sent.valid() && pins.tx_ready) {
      if (sent.index == 0) count_tx(port.counters, *sent.header);
      port.beats_sent = sent.last ? 0 : sent.index + 1;
      port.is_paid = !sent.last;
      if (sent.last) port.leaving.pop_front();
    }
    if (pins.credit.valid) port.credits.update(pins.credit);
    if (!pins.rx.valid() || !pins.rx.last) return;
    count_rx(port.counters, *pins.rx.header);
    port.arrived.push_back({*pins.rx.header, pins.rx.handle, pins.body()});
  }

  void offer(int input, const CoreInputs& inputs) {
    const auto& [header, handle, body] = ports_[input].arrived.front();
    const Routed routed = routes_->route(
        header, input, 0, true, [&](int port) { return inputs.ports[port].link_down; },
        [&](int port, int /*lane*/) {
          return static_cast<std::uint32_t>(ports_[port].leaving.size());
        });
    if (routed.misrouted != Misroute::none) throw Failure("no route for " + to_string(header));
    Bytes bytes = expand_packet(header, body, spec_->beat_bytes());
    bytes.resize(divide_up<std::size_t>(bytes.size(), device_->length_step()) *
                 device_->length_step());
    inside_[handle] = header;
    device_->send({to_string(header), input, setup_->routes.to(header.destination).mask(),
                   header.lane, std::move(bytes), false, handle},
                  routed.port, header.destination);
  }

  void drive_pins(int index, const PortActivity& activity) {
    AdapterPort& port = ports_[index];
    PortOutputs& pins = pins_.ports[index] = {};
    if (activity.in.is_taken && activity.in.is_last) {
      const Header& header = port.arrived.front().header;
      pins.credit = port.returner.free(header.lane, spec_->buffer().cells_of(header.length));
      port.arrived.pop_front();
    }
    if (activity.delivered)
      port.leaving.push_back({inside_.extract(*activity.delivered).mapped(), *activity.delivered});
    if (port.leaving.empty()) return;
    const auto& [header, handle, body] = port.leaving.front();
    if (!port.is_paid && ((port.credits.open_lanes() >> header.lane) & 1U) == 0) return;
    if (!std::exchange(port.is_paid, true)) port.credits.charge(header.lane, header.length);
    pins.tx = {&header, handle, port.beats_sent,
               is_last_beat(port.beats_sent, spec_->beat_bytes(), header.length)};
  }

  std::unique_ptr<AxiSwitch> device_;
  const SwitchSetup* setup_ = nullptr;
  const SwitchSpec* spec_ = nullptr;
  std::unique_ptr<RouteStage> routes_;
  std::vector<AdapterPort> ports_;
  std::vector<AxiSwitch::Pace> paces_;
  std::map<PacketHandle, Header> inside_;
  CoreOutputs pins_;
};

}  // namespace

std::unique_ptr<SwitchCore> make_axi_core(std::unique_ptr<AxiSwitch> device) {
  return std::make_unique<AxiCore>(std::move(device));
}

}  // namespace weft
