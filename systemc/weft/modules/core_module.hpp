#pragma once

#include <memory>
#include <ostream>
#include <stdexcept>
#include <string>
#include <systemc>
#include <utility>
#include <vector>

#include "weft/cycle/core.hpp"

namespace weft {

/// A beat as a signal's value, which must own its header.
struct BeatValue {
  bool valid = false;
  Header header;
  PacketHandle handle = 0;
  std::uint16_t index = 0;
  bool last = false;
  Tail tail = Tail::good;

  bool operator==(const BeatValue&) const = default;
};

template <class Struct>
concept InLayout = requires { Layout<Struct>::kBits; };

template <InLayout Struct>
std::ostream& operator<<(std::ostream& out, const Struct& value) {
  Layout<Struct>::visit([&](const char* name, int /*bit*/, int /*width*/, auto member) {
    out << name << '=' << static_cast<std::uint64_t>(value.*member) << ' ';
  });
  return out;
}

template <InLayout Struct>
void sc_trace(sc_core::sc_trace_file* file, const Struct& value, const std::string& prefix) {
  Layout<Struct>::visit([&](const char* name, int /*bit*/, int /*width*/, auto member) {
    if constexpr (std::is_enum_v<std::remove_cvref_t<decltype(value.*member)>>) {
      sc_core::sc_trace(file, reinterpret_cast<const unsigned char&>(value.*member),
                        prefix + "." + name);
    } else {
      sc_core::sc_trace(file, value.*member, prefix + "." + name);
    }
  });
}

inline std::ostream& operator<<(std::ostream& out, const BeatValue& beat) {
  return beat.valid ? out << "beat " << beat.index << " of " << beat.header : out << "idle";
}

inline void sc_trace(sc_core::sc_trace_file* file, const BeatValue& beat,
                     const std::string& prefix) {
  sc_core::sc_trace(file, beat.valid, prefix + ".valid");
  sc_core::sc_trace(file, beat.index, prefix + ".index");
  sc_core::sc_trace(file, beat.last, prefix + ".last");
  sc_trace(file, beat.header, prefix + ".header");
}

/// Any core behind a clock and signals, for a bench of your own. It behaves as registers do:
/// inputs are sampled at the rising edge, and outputs change just after it.
template <class Setup>
class CoreModule : public sc_core::sc_module {
 public:
  /// The signals of one port. They belong to the module: read and write them, or bind to them.
  struct PortSignals {
    sc_core::sc_signal<BeatValue> rx;
    sc_core::sc_signal<std::uint32_t> rx_speed;
    sc_core::sc_signal<Credit> credit_out;
    sc_core::sc_signal<BeatValue> tx;
    sc_core::sc_signal<bool> tx_ready;
    sc_core::sc_signal<std::uint32_t> tx_speed;
    sc_core::sc_signal<Credit> credit_in;
    sc_core::sc_signal<bool> link_down;
    sc_core::sc_signal<Routed> routed;
    // Where the link retries.
    sc_core::sc_signal<Frame> rx_frame;
    sc_core::sc_signal<bool> rx_error;  ///< the link has damaged this beat
    sc_core::sc_signal<Receipt> receipt_out;
    sc_core::sc_signal<Frame> tx_frame;
    sc_core::sc_signal<Receipt> receipt_in;
    // Of a NIC with `dma`.
    sc_core::sc_signal<Fetch> fetch;
    sc_core::sc_signal<Drained> drained;
  };

  sc_core::sc_in<bool> clock{"clock"};
  std::vector<PortSignals> ports;
  sc_core::sc_signal<Post> post{"post"};
  sc_core::sc_signal<Sent> sent{"sent"};
  sc_core::sc_signal<Taken> taken{"taken"};
  sc_core::sc_signal<Received> received{"received"};
  sc_core::sc_signal<Event> send_event{"send_event"};
  sc_core::sc_signal<Event> receive_event{"receive_event"};
  sc_core::sc_signal<Command> command{"command"};
  sc_core::sc_signal<bool> command_ready{"command_ready", true};

  CoreModule(const sc_core::sc_module_name& name, std::unique_ptr<Core<Setup>> core, Setup setup)
      : sc_module(name), ports(setup.spec.ports), setup_(std::move(setup)), core_(std::move(core)) {
    setup_.spec.validate();
    if (setup_.peers.size() != ports.size())
      throw std::invalid_argument(std::string(this->name()) +
                                  ": its setup needs a peer for each port");
    core_->reset(setup_);
    inputs_.ports.resize(ports.size());
    inputs_.dma.resize(core_->outputs().dma.size());
    SC_METHOD(tick);
    sensitive << clock.pos();
    dont_initialize();
  }

 private:
  using SC_CURRENT_USER_MODULE = CoreModule;

  void tick() {
    for (std::size_t index = 0; index < ports.size(); ++index) {
      const PortSignals& port = ports[index];
      const BeatValue& rx = port.rx.read();
      inputs_.ports[index] = {
          .rx = {rx.valid ? &rx.header : nullptr, rx.handle, rx.index, rx.last, rx.tail},
          .credit = port.credit_in.read(),
          .rx_speed = port.rx_speed.read(),
          .tx_speed = port.tx_speed.read(),
          .tx_ready = port.tx_ready.read(),
          .link_down = port.link_down.read(),
          .rx_frame = port.rx_frame.read(),
          .rx_error = port.rx_error.read() ? 0 : kNoError,
          .receipt = port.receipt_in.read()};
    }
    for (std::size_t index = 0; index < inputs_.dma.size(); ++index)
      inputs_.dma[index].drained = ports[index].drained.read();
    inputs_.post = post.read();
    inputs_.command = command.read();
    core_->tick(cycle_++, inputs_);

    const CoreOutputs& outputs = core_->outputs();
    for (std::size_t index = 0; index < ports.size(); ++index) {
      const Beat& tx = outputs.ports[index].tx;
      ports[index].tx.write(tx.valid()
                                ? BeatValue{true, *tx.header, tx.handle, tx.index, tx.last, tx.tail}
                                : BeatValue{});
      ports[index].credit_out.write(outputs.ports[index].credit);
      ports[index].routed.write(outputs.ports[index].routed);
      ports[index].tx_frame.write(outputs.ports[index].tx_frame);
      ports[index].receipt_out.write(outputs.ports[index].receipt);
    }
    for (std::size_t index = 0; index < outputs.dma.size(); ++index)
      ports[index].fetch.write(outputs.dma[index].fetch);
    sent.write(outputs.sent);
    taken.write(outputs.taken);
    received.write(outputs.received);
    send_event.write(outputs.send_event);
    receive_event.write(outputs.receive_event);
    command_ready.write(outputs.command_ready);
  }

  Setup setup_;
  std::unique_ptr<Core<Setup>> core_;
  CoreInputs inputs_;
  Cycle cycle_ = 0;
};

}  // namespace weft
