// Weft's NIC and switch in a platform of your own, with no scenario file:
//
//   application -- NIC -- switch -- packet sink (yours)

#include <iostream>
#include <systemc>

#include "weft/link/sockets.hpp"
#include "weft/nic/message_host.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/switch/tlm_switch.hpp"

namespace {

constexpr int kSinkAddress = 1;

/// Your module. It speaks the link protocol: it takes packets and gives back their credit.
class PacketSink : public sc_core::sc_module, public weft::LinkEnd {
 public:
  PacketSink(const sc_core::sc_module_name& name, const weft::LinkSpec& link)
      : sc_module(name), LinkEnd("link"), delay_(link.delay) {}

  /// Room for eight packets, counted in cells of 64 B.
  static weft::BufferSpec buffer() { return {.cell_bytes = 64, .reserve = 66, .shared = 7 * 66}; }

  std::uint64_t bytes = 0;
  weft::Time last_bit{};

 private:
  // The call comes early; the transmission says when its bits arrive.
  void receive(const weft::Transmission& transmission) override {
    const weft::Header& header = transmission.packet.header;
    bytes += header.payload;
    last_bit = transmission.tail;
    send(weft::CreditReturn{credits_.free(header.lane, buffer().cells_of(header.length)),
                            transmission.tail + delay_});
  }
  void receive(const weft::CreditReturn& /*credit*/) override {}  // it sends no packets

  weft::Time delay_;
  weft::CreditReturner credits_;
};

struct Application : sc_core::sc_module {
  weft::MessageHost host;

  SC_CTOR(Application) { SC_THREAD(run); }

  void run() {
    wait(1, sc_core::SC_US);
    host.post({.destination = kSinkAddress, .bytes = 1 << 20});
    wait(host.sent_event());
    std::cout << "the NIC started the last packet at " << sc_core::sc_time_stamp() << '\n';
  }
};

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  const weft::LinkSpec link{.rate = weft::Rate::gbps(100), .delay = std::chrono::nanoseconds(500)};
  Application application("application");
  weft::TlmNic nic("nic", weft::NicSpec{.address = 0}, application.host);
  weft::TlmSwitch leaf("leaf", weft::SwitchSpec{.ports = 2});
  PacketSink sink("sink", link);

  weft::connect(nic.port(0), leaf.port(0), link);
  leaf.port(1).attach(link, PacketSink::buffer());
  leaf.port(1).sockets().bind(sink);
  nic.routes().set(kSinkAddress, {.ports = {0}});
  leaf.routes().set(kSinkAddress, {.ports = {1}});

  sc_core::sc_start();
  nic.audit();
  leaf.audit();
  std::cout << sink.bytes << " bytes had arrived by " << weft::to_string(sink.last_bit) << '\n';
  return 0;
}
