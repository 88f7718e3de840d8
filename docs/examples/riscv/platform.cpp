// Two RISC-V boards, whose NICs and the switch between them are the RTL:
//
//   hart --> link --> registers  NIC == switch == NIC ...
//     '--> memory <-- link <-- dma

#include <fstream>
#include <iostream>
#include <sstream>

#include "board.h"
#include "cosim/rtl_cores.hpp"
#include "hart.hpp"
#include "weft/bus/host_link.hpp"
#include "weft/bus/memory.hpp"
#include "weft/host/host_interface.hpp"
#include "weft/transactors/clocked.hpp"

namespace {

struct Board : sc_core::sc_module {
  Hart hart;
  weft::Memory memory{"memory"};
  weft::HostLink link{"link"};
  sc_core::sc_signal<bool> interrupt{"interrupt"};
  weft::HostInterface host;
  weft::ClockedNic nic;

  Board(const sc_core::sc_module_name& name, int address, const std::string& image)
      : sc_module(name),
        hart("hart", image),
        host("host", {.address = address}, {.hosts = BOARD_HOSTS}),
        nic("nic", host.nic_spec(), host.engine(), weft::make_rtl_nic_core()) {
    hart.memory.bind(memory.socket());
    hart.nic.bind(link.from_processor());
    link.to_device().bind(host.registers());
    host.dma().bind(link.from_device());
    link.to_memory().bind(memory.socket());
    host.interrupt().bind(link.device_interrupt());
    link.interrupt().bind(interrupt);
    hart.interrupt.bind(interrupt);
    nic.routes().set(1 - address, {.ports = {0}});
  }
};

}  // namespace

int sc_main(int argc, char* argv[]) {
  const char* path = argc > 1 ? argv[1] : WEFT_DRIVER_IMAGE;
  std::ostringstream image;
  if (!(image << std::ifstream(path, std::ios::binary).rdbuf())) {
    std::cerr << path << ": it cannot be read\n";
    return 2;
  }
  Board host0("host0", 0, image.str());
  Board host1("host1", 1, image.str());
  weft::ClockedSwitch leaf("leaf", {.ports = BOARD_HOSTS}, weft::make_rtl_switch_core());
  for (int address = 0; Board * board : {&host0, &host1}) {
    weft::connect(board->nic.port(0), leaf.port(address), {.rate = weft::Rate::gbps(100)});
    leaf.routes().set(address, {.ports = {address}});
    ++address;
  }

  sc_core::sc_start(1, sc_core::SC_MS);
  const bool is_done = host0.hart.exit_status() == 0 && host1.hart.exit_status() == 0;
  std::cout << (is_done ? "both have halted with status 0\n" : "a program has failed\n");
  return is_done ? 0 : 1;
}
