#include "weft/spec/switch_spec.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "weft/base/port_set.hpp"
#include "weft/protocol/packet.hpp"

namespace weft {
namespace {

/// Under strict priority, headers and the resends that they cause could keep all data off a link.
constexpr double kMostHeaderWeight = 10;

std::uint32_t saturate(double value) {
  return static_cast<std::uint32_t>(
      std::min<double>(value, std::numeric_limits<std::uint32_t>::max()));
}

}  // namespace

Marking Marking::at(Rate port) const {
  if (!rate) return *this;
  const double share =
      static_cast<double>(port.bits_per_second()) / static_cast<double>(rate->bits_per_second());
  return {saturate(from * share), saturate(to * share), probability};
}

std::uint32_t Marking::span() const { return saturate((to - from) / probability); }

double SwitchSpec::speedup_over(Rate fastest_port) const {
  const double beats_a_second = 1e12 / static_cast<double>(clock.period().count());
  const double most =
      8 * beat_bytes() * beats_a_second / static_cast<double>(fastest_port.bits_per_second());
  return std::clamp(most, 1.0, speedup);
}

// Enough to keep the link busy while the pipeline refills, and while others finish their packets:
// at an input of a crossbar, or at a bank. Any more would only delay the packets of a higher
// priority.
std::uint32_t SwitchSpec::staged_limit(Rate fastest_port) const {
  if (!shares_memory()) {
    return static_cast<std::uint32_t>(largest_packet / speedup_over(fastest_port)) +
           8 * beat_bytes();
  }
  const Time two_turns = clock.time_of(2 * (largest_beats() + kBankTurnCycles));
  return stored_bytes(static_cast<int>(fastest_port.bytes_in(two_turns))) + 4 * beat_bytes();
}

LaneCosts SwitchSpec::control_costs() const {
  double weight = std::numeric_limits<double>::infinity();
  if (flow_control == FlowControl::trim) {
    // DCP's rule: in a data packet's time each other port may add a header. One more acknowledges.
    const double spare = static_cast<double>(largest_packet) / ack_bytes - ports;
    weight = spare > 0 ? std::min(ports / spare, kMostHeaderWeight) : kMostHeaderWeight;
  }
  weight = control_weight.value_or(weight);
  if (std::isinf(weight) || !lanes.has_control) return {};
  return LaneShares{Scheduling::weighted, {weight, 1}}.costs();
}

std::uint32_t SwitchSpec::alpha_fixed() const {
  return saturate(std::round(alpha * (1 << kAlphaFractionBits)));
}

std::uint32_t SwitchSpec::loss_threshold() const { return saturate(injected_loss * 0x1p32); }

std::int64_t SwitchSpec::least_buffer_bytes() const {
  const std::int64_t cell = std::int64_t{flit_bytes} * cell_flits;
  return lanes.data * divide_up<std::int64_t>(largest_packet, cell) * cell;
}

BufferSpec SwitchSpec::buffer() const {
  BufferSpec offer{.lanes = lanes,
                   .cell_bytes = static_cast<std::uint32_t>(flit_bytes * cell_flits)};
  offer.flow_control = flow_control;
  if (flow_control == FlowControl::pfc) offer.response = pfc.response;
  if (shares_memory()) offer.cell_bytes = beat_bytes();
  const auto cells = static_cast<std::uint32_t>(buffer_bytes / offer.cell_bytes);
  offer.reserve = offer.cells_of(largest_packet);
  offer.own = std::max(static_cast<std::uint32_t>(lane_reserve / offer.cell_bytes), offer.reserve) -
              offer.reserve;
  offer.shared = cells - lanes.data * (offer.reserve + offer.own);
  offer.framed_beat = is_router ? beat_bytes() : 0;
  if (lanes.has_control) {
    offer.control_packet = offer.cells_of(ack_bytes);
    // By default, room to acknowledge every packet that the data lanes can have in flight, and some
    // over.
    offer.control = control_credit != 0 ? offer.cells_of(static_cast<std::uint32_t>(control_credit))
                                        : (cells / offer.reserve + 64) * offer.control_packet;
  }
  return offer;
}

void SwitchSpec::validate() const {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument(std::string("a switch needs ") + rule);
  };
  require(control_weight.value_or(1) > 0, "a control weight above 0");
  require(ports >= 1 && ports <= kMaxPorts, "1 to 512 ports");
  require(lanes.data >= 1 && lanes.count() <= kMaxLanes, "1 to 16 lanes");
  require(flit_bytes >= 1 && cell_flits >= 1 && beat_bytes() >= kHeaderBytes,
          "a header's worth of flits a cycle");
  require(largest_packet >= kHeaderBytes && largest_packet <= kMaxPacketBytes,
          "a largest packet of 32 to 65,535 bytes");
  if (shares_memory()) {
    require(!uses_credit(), "a buffer for each input, to give credit");
    require(std::int64_t{ports} * lanes.data * lane_reserve <= shared_bytes,
            "a buffer that holds its lanes' reserves");
    require(banks == 0 || (banks >= kBanksPerPort * ports && banks <= kMaxBanks),
            "three banks a port or more, and at most 4,096");
    require(descriptors >= 0 && packet_rate >= 0,
            "descriptors and a packet rate that are not negative");
  } else {
    require(buffer_bytes >= least_buffer_bytes(), "a packet of buffer for each lane");
    require(lanes.data * lane_reserve <= buffer_bytes, "a buffer that holds its lanes' reserves");
    require(buffer().cells() < 1U << (kCreditBits - 1), "fewer than 2^23 credit cells");
  }
  require(lanes.per_class == 1 || lanes.per_class == kLanesInPair ||
              lanes.per_class == kLanesForDetours,
          "1, 2 or 4 lanes for each class");
  require(lanes.per_class == 1 || (lanes.data % lanes.per_class == 0 && queueing != Queueing::fifo),
          "whole classes of data lanes, and no FIFOs, for lanes in pairs");
  require(!ugal_bias || lanes.per_class == kLanesForDetours, "4 lanes for each class, for UGAL");
  require(flow_control != FlowControl::trim || lanes.has_control, "a control lane, to trim");
  require(pfc.xon <= pfc.xoff, "xon at or below xoff");
  require(added_cycles() >= 0, "a latency of 15 cycles or more, or 19 with a shared memory");
  require(hop_limit >= 0 && hop_limit <= kMaxHopLimit, "a hop limit of 0 to 65,535");
  require(queue_state_delay >= Time{} && queue_state_cycles() <= kMaxQueueStateCycles,
          "a delay of queue state of 0 to 65,535 cycles");
  require(sampling_cycles() < 1 << 30 && flowlet_gap_cycles() < 1 << 30,
          "a sampling interval and a flowlet gap of under 2^30 cycles");
  require(sampling.exponent >= 0 && sampling.exponent <= LoadSampling::kMostExponent &&
              sampling.queue_sixteenths >= 0 && sampling.queue_sixteenths <= 16 &&
              sampling.bands >= 1 && sampling.bands <= LoadSampling::kMostBands,
          "an exponent of 0 to 15, a weight of 0 to 16 and 1 to 256 bands, to sample loads");
  require(flowlets.entries >= 1 && flowlets.entries <= Flowlets::kMostEntries &&
              std::has_single_bit(static_cast<unsigned>(flowlets.entries)),
          "a flow table whose size is a power of two, up to 65,536");
  require(speedup >= 1 && iterations >= 1 && header_bytes >= 1,
          "a speedup, iterations and a header of 1 or more");
}

std::uint64_t SwitchSetup::band_step(int port) const {
  const std::int64_t bytes = rate_of(port).bytes_in(spec.clock.time_of(spec.sampling_cycles()));
  return std::clamp<std::int64_t>(16 * bytes / spec.sampling.bands, 1, (std::int64_t{1} << 36) - 1);
}

SwitchSpec router_spec() {
  SwitchSpec spec;
  spec.is_router = true;
  spec.flit_bytes = kUbFlitBytes;
  spec.flits_per_cycle = 4;
  spec.cell_flits = 8;
  return spec;
}

SwitchSetup SwitchSetup::behind_replicators() const {
  SwitchSetup inner = *this;
  inner.spec.ports += std::exchange(inner.groups, {}).replicators;
  inner.peers.assign(inner.spec.ports, spec.buffer());
  for (BufferSpec& peer : inner.peers) peer.flow_control = FlowControl::pfc;
  if (!port_rates.empty()) inner.port_rates.resize(inner.spec.ports, fastest_port);
  return inner;
}

int SwitchSetup::starvation_grace() const {
  // No input is ever busy if every packet crosses in a cycle.
  if (spec.shares_memory()) return kNoTurns;
  if (spec.largest_beats() == 1 &&
      std::uint64_t{cycles_per_byte()} * spec.largest_packet <= 1U << kHoldFractionBits)
    return kNoTurns;
  // A wait drains the output's staging by a packet at most, and each packet that crosses refills
  // it by the speedup's excess. The less that is, the rarer waits must be.
  const double packets_to_refill = 1 / (spec.speedup_over(fastest_port) - 1);
  return static_cast<int>(std::round(std::clamp(packets_to_refill, 1.0, 15.0))) - 1;
}

std::uint32_t SwitchSetup::cycles_per_byte() const {
  const double byte_ps = 8e12 / static_cast<double>(fastest_port.bits_per_second()) / spec.speedup;
  return saturate(byte_ps * (1 << kHoldFractionBits) /
                  static_cast<double>(spec.clock.period().count()));
}

}  // namespace weft
