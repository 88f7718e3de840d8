// The switch's cycle core on an sc_clock and signals, in a bench of your own. The same packets also
// cross a Weft switch between TLM links, and the two must give the same times.

#include <iostream>
#include <systemc>
#include <vector>

#include "weft/cycle/cores.hpp"
#include "weft/link/sockets.hpp"
#include "weft/modules/core_module.hpp"
#include "weft/transactors/clocked.hpp"

namespace {

using weft::Time;

// One 64 B flit a nanosecond, on the links as on the pins.
const weft::LinkSpec kLink{.rate = weft::Rate::gbps(512), .delay = std::chrono::nanoseconds(1)};
const weft::SwitchSpec kSpec{.ports = 3};
constexpr int kOutput = 2;

struct Stimulus {
  int input;
  int cycle;  // in which its first flit is on the pins
  int flits;

  weft::Header header() const {
    return {.source = static_cast<std::uint16_t>(input),
            .length = static_cast<std::uint16_t>(64 * flits),
            .serial = static_cast<std::uint32_t>(cycle)};
  }
};

// The first two contend for the output.
const std::vector<Stimulus> kPackets{{0, 10, 16}, {1, 12, 4}, {0, 26, 1}, {1, 300, 8}};

class PinBench : public sc_core::sc_module {
 public:
  std::vector<Time> first_bits;

  SC_CTOR(PinBench) {
    core_.clock(clock_);
    for (auto& port : core_.ports) {
      port.rx_speed.write(kLink.rate.mbps());
      port.tx_speed.write(kLink.rate.mbps());
      port.tx_ready.write(true);
    }
    SC_METHOD(on_edge);
    sensitive << clock_.posedge_event();
    dont_initialize();
  }

 private:
  static weft::SwitchSetup setup() {
    weft::SwitchSetup setup{.spec = kSpec, .fastest_port = kLink.rate};
    setup.peers.assign(kSpec.ports, kSpec.buffer());
    setup.routes.set(0, {.ports = {kOutput}});
    return setup;
  }

  void on_edge() {
    const weft::BeatValue& out = core_.ports[kOutput].tx.read();
    if (out.valid && out.index == 0) first_bits.push_back(weft::kernel_time());

    ++next_cycle_;
    for (auto& port : core_.ports) port.rx.write({});
    for (const Stimulus& packet : kPackets) {
      const int flit = next_cycle_ - packet.cycle;
      if (flit < 0 || flit >= packet.flits) continue;
      core_.ports[packet.input].rx.write({.valid = true,
                                          .header = packet.header(),
                                          .index = static_cast<std::uint16_t>(flit),
                                          .last = flit + 1 == packet.flits});
    }
  }

  sc_core::sc_clock clock_{"clock", 1, sc_core::SC_NS};
  weft::CoreModule<weft::SwitchSetup> core_{"core", weft::make_switch_core(), setup()};
  int next_cycle_ = 0;
};

class LinkBench : public sc_core::sc_module {
 public:
  std::vector<Time> first_bits;

  SC_CTOR(LinkBench) {
    for (int port = 0; port < kSpec.ports; ++port) {
      ends_.push_back(std::make_unique<End>(port, first_bits));
      switch_.port(port).attach(kLink, kSpec.buffer());
      switch_.port(port).sockets().bind(*ends_.back());
    }
    switch_.routes().set(0, {.ports = {kOutput}});
    SC_METHOD(send_all);
  }

 private:
  struct End : weft::LinkEnd {
    End(int port, std::vector<Time>& log) : LinkEnd("end" + std::to_string(port)), log(log) {}
    void receive(const weft::Transmission& packet) override {
      log.push_back(packet.head - kLink.delay);
    }
    void receive(const weft::CreditReturn& /*credit*/) override {}
    std::vector<Time>& log;
  };

  void send_all() {
    for (const Stimulus& packet : kPackets) {
      // A flit reaches the pins once its last bit has arrived.
      const Time head = std::chrono::nanoseconds(packet.cycle - 1);
      const Time tail = head + std::chrono::nanoseconds(packet.flits);
      ends_[packet.input]->send(weft::Transmission{{packet.header(), {}}, head, tail, kLink.rate});
    }
  }

  weft::ClockedSwitch switch_{"switch", kSpec, weft::make_switch_core()};
  std::vector<std::unique_ptr<End>> ends_;
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  PinBench pins("pins");
  LinkBench links("links");
  sc_core::sc_start(1, sc_core::SC_US);

  for (const auto& [name, times] :
       {std::pair{"on pins: ", pins.first_bits}, {"on links:", links.first_bits}}) {
    std::cout << name;
    for (const Time time : times) std::cout << ' ' << weft::to_string(time);
    std::cout << '\n';
  }
  return pins.first_bits.size() == kPackets.size() && pins.first_bits == links.first_bits ? 0 : 1;
}
