#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/base/active_ports.hpp"
#include "weft/base/time.hpp"
#include "weft/protocol/layout.hpp"
#include "weft/spec/nic_spec.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The bench's number for a packet inside a switch. It comes back with the packet's beats.
using PacketHandle = std::uint32_t;
inline constexpr PacketHandle kNoHandle = ~PacketHandle{0};

/// The flits of one packet that a port moves in one cycle. It only points into its packet.
struct Beat {
  const Header* header = nullptr;  ///< null if there is no beat; good until the next tick
  PacketHandle handle = 0;
  std::uint16_t index = 0;
  bool last = false;
  Tail tail = Tail::good;  ///< with the last beat

  bool valid() const { return header != nullptr; }
};

/// The input pins of one port in one cycle.
struct PortInputs {
  Beat rx;
  const Body* rx_body = nullptr;  ///< of that packet, if it has one. Only RTL needs it
  Credit credit;
  std::uint32_t rx_speed = 0;  ///< Mb/s of the packet that is arriving
  std::uint32_t tx_speed = 0;  ///< Mb/s
  bool tx_ready = false;
  bool link_down = false;
  // Where the link retries.
  Frame rx_frame;           ///< with a first beat
  int rx_error = kNoError;  ///< a bit of this beat that the link has flipped
  Receipt receipt;

  Body body() const { return rx_body != nullptr ? *rx_body : nullptr; }
};

/// The output pins of one port in one cycle.
struct PortOutputs {
  Beat tx;  ///< held until a cycle with tx_ready
  Credit credit;
  Routed routed;  ///< switches only
  // Where the link retries.
  Frame tx_frame;  ///< with a first beat
  Receipt receipt;
};

/// What its host's buffers give to one port of a NIC with `dma`.
struct DmaInputs {
  Body body;  ///< of the packet whose first beat `fetch` names
  Drained drained;
};

/// What one port of a NIC with `dma` gives to its host's buffers.
struct DmaOutputs {
  Fetch fetch;
  Body body;  ///< of the packet on `tx`
};

/// All the input pins of a core in one cycle.
struct CoreInputs {
  std::vector<PortInputs> ports;
  const RouteChange* route_change = nullptr;  ///< switches only
  // NICs only.
  Post post;
  Command command;       ///< taken only while `command_ready`
  ActivePorts eventful;  ///< if bodies are skipped: the ports with a beat, a credit or `tx_ready`
  std::vector<DmaInputs> dma;  ///< by port, or empty
};

/// All the output pins of a core in one cycle.
struct CoreOutputs {
  std::vector<PortOutputs> ports;
  // NICs only.
  Sent sent;
  Taken taken;
  Received received;
  Event send_event;
  Event receive_event;
  bool command_ready = true;
  std::vector<DmaOutputs> dma;  ///< by port, or empty

  /// Cycles before this one may be skipped, if nothing arrives and no beat is taken in them.
  Cycle wake = kNoCycle;
  ActivePorts eventful;  ///< if bodies are skipped: the ports with anything new on their pins
};

/// How a core runs if bodies are skipped. The middle beats of a packet decide nothing, and their
/// times follow from those of its ends, so they stay off the pins. All else happens in the same
/// cycles as ever.
struct BodySkipping {
  int lead_beats;  ///< it is given so many first beats, and the last; it offers the first and the
                   ///< last
  int through_cycles;  ///< the least from a beat's arrival to its being taken from an output
};

/// The beats of a packet that a bench skips.
class MiddleBeats {
 public:
  /// For the packet whose first beat the output has handed over.
  virtual Cycle taken_at(int output, int beat) const = 0;

 protected:
  ~MiddleBeats() = default;
};

/// A clocked device. In each cycle a bench reads the outputs, which depend on state alone, and
/// then ticks. The C++ model, the Verilated RTL and a lockstep pair of them all meet this.
template <class Setup>
class Core {
 public:
  virtual ~Core() = default;

  /// `setup` outlives the core.
  virtual void reset(const Setup& setup) = 0;
  /// The same object from one reset to the next.
  virtual const CoreOutputs& outputs() const = 0;
  virtual void tick(Cycle now, const CoreInputs& inputs) = 0;
  virtual PortCounters counters(int port) const = 0;
  /// Straight after `reset`. If it agrees, both sides skip bodies until the next reset.
  virtual std::optional<BodySkipping> skip_bodies(const MiddleBeats& /*bench*/) {
    return std::nullopt;
  }
};

using SwitchCore = Core<SwitchSetup>;
using NicCore = Core<NicSetup>;

}  // namespace weft
