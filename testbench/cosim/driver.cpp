#include "cosim/driver.hpp"

#include "weft/policy/allocator.hpp"
#include "weft/policy/ecn_marker.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

class Program {
 public:
  template <class Value>
  void set(Register target, Value value, int index = 0) {
    writes.push_back(
        {true, target, static_cast<std::uint16_t>(index), static_cast<std::uint64_t>(value)});
  }

  template <class Setup>
  void set_common(const Setup& setup, Lanes lanes) {
    set(Register::control_lanes, lanes.control());
    set(Register::added_cycles, setup.spec.added_cycles());
    for (int destination = 0; destination < setup.routes.destinations(); ++destination) {
      const Route& route = setup.routes.to(destination);
      set(route.by_input ? Register::route_by_input : Register::route, route.mask(), destination);
    }
    for (int port = 0; port < setup.spec.ports; ++port) {
      for (const Write& write : peer_writes(port, setup.peers[port])) writes.push_back(write);
    }
  }

  std::vector<Write> writes;
};

std::uint64_t cell_size(std::uint64_t bytes) {
  return (divide_up(std::uint64_t{1} << 32, bytes) << 32) | bytes;
}

}  // namespace

std::vector<Write> peer_writes(int port, const BufferSpec& peer) {
  Program program;
  program.set(Register::peer_cell, cell_size(peer.cell_bytes), port);
  program.set(Register::peer_reserve, peer.reserve, port);
  program.set(Register::peer_shared, peer.shared, port);
  program.set(Register::peer_control_limit, peer.control - peer.control_packet, port);
  return program.writes;
}

std::vector<Write> register_writes(const SwitchSetup& setup) {
  const SwitchSpec& spec = setup.spec;
  Program program;
  program.set_common(setup, spec.lanes);
  program.set(Register::cell, cell_size(spec.buffer().cell_bytes));
  program.set(Register::cut_through, spec.cut_through);
  program.set(Register::header_beats, spec.header_beats());
  program.set(Register::fifo, spec.queueing == Queueing::fifo);
  program.set(Register::allocator, Allocators::get(spec.allocator).code);
  program.set(Register::iterations, spec.iterations);
  program.set(Register::cycles_per_byte, setup.cycles_per_byte());
  program.set(Register::staged_limit, spec.staged_limit());
  program.set(Register::adaptive, spec.adaptive);
  program.set(Register::salt, setup.salt());
  const Marking marking = spec.marking.value_or(Marking{EcnMarker::kOff, EcnMarker::kOff});
  program.set(Register::mark_from, marking.from);
  program.set(Register::mark_to, marking.to);
  program.set(Register::mark_span, marking.span());
  for (int port = 0; port < spec.ports; ++port) {
    program.set(Register::mark_seed, setup.mark_seed(port).word(), port);
    program.set(Register::grant_seed, grant_seed(setup.seed, port).word(), port);
    program.set(Register::accept_seed, accept_seed(setup.seed, port).word(), port);
  }
  return program.writes;
}

std::vector<Write> register_writes(const NicSetup& setup) {
  const NicSpec& spec = setup.spec;
  Program program;
  program.set_common(setup, spec.lanes());
  program.set(Register::address, spec.address);
  program.set(Register::payload, spec.payload);
  program.set(Register::overhead, spec.overhead);
  program.set(Register::window, spec.window);
  program.set(Register::ack_every, spec.ack_every);
  program.set(Register::spray, Sprayers::get(spec.spray).code);
  program.set(Register::entropies, spec.entropies);
  program.set(Register::spray_seed, setup.spray_seed().word());
  for (int connection = 0; connection < spec.connections; ++connection) {
    program.set(Register::clear_receive, 0, connection);
  }
  return program.writes;
}

}  // namespace weft
