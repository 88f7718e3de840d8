#pragma once

#include "weft/bus/interrupt.hpp"
#include "weft/host/host_registers.hpp"
#include "weft/host/responder.hpp"

namespace weft {

/// The side of a NIC that faces its host: registers and doorbells, DMA, and an interrupt, all by
/// TLM-2.0's base protocol. Give its `nic_spec()` and its `engine()` to a NIC of any fidelity.
class HostInterface final : public sc_core::sc_module {
 public:
  /// Throws std::invalid_argument. The seed picks the paths of traffic that is not sprayed.
  HostInterface(const sc_core::sc_module_name& name, const NicSpec& nic,
                const HostInterfaceSpec& spec = {}, Transport transport = Transport::non_blocking,
                Seed seed = Seed(1));

  /// The registers of driver.h, from address 0; and loads and stores, at global addresses.
  TargetPort::Socket& registers() { return target_.socket(); }
  tlm::tlm_initiator_socket<>& dma() { return memory_.socket(); }
  InterruptPort& interrupt() { return interrupt_; }

  /// The one that it was given, with `dma` and enough connections.
  const NicSpec& nic_spec() const { return engine_.nic(); }
  DmaEngine& engine() { return engine_; }
  /// The port to memory, for another client of the engine.
  InitiatorPort& memory() { return memory_; }

 private:
  HostInterfaceSpec spec_;
  InitiatorPort memory_;
  InterruptPort interrupt_{"interrupt"};
  DmaEngine engine_;
  Regions regions_;
  Requester requester_;
  HostQueue::Context context_;
  HostQueues queues_{context_};
  Responder responder_;
  RemoteWindow window_{requester_};
  HostRegisters registers_;
  TargetPort target_;
};

}  // namespace weft
