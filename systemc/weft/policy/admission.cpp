#include "weft/policy/admission.hpp"

#include <algorithm>

namespace weft {
namespace {

/// From a packet's claim on its queue's last place until other packets see it.
constexpr Cycle kClaimToTurn = 3;

}  // namespace

Admission::Admission(const SwitchSetup& setup)
    : spec_(setup.spec),
      loss_threshold_(spec_.loss_threshold()),
      space_(spec_.shares_memory() ? Space(SharedPool(spec_)) : Space(InputBuffers(spec_))),
      turns_(spec_.is_lossy() ? spec_.ports * spec_.lanes.data : 0) {
  if (spec_.is_lossy()) queues_.emplace(spec_, kQueuedToAdmission);
  for (int port = 0; port < spec_.ports; ++port) inputs_.push_back({Random(setup.loss_seed(port))});
}

[[gnu::flatten]] void Admission::admit_data(int port, const Header& packet, bool has_bank,
                                            Routed& verdict, Cycle now) {
  if (spec_.flow_control == FlowControl::pfc) {
    verdict.dropped = admit_or_pause(port, packet, has_bank, now);
  } else if (spec_.flow_control == FlowControl::drop) {
    verdict.dropped = admit_lossy(port, packet, has_bank, verdict, now);
  } else {
    verdict.trimmed = admit_lossy(port, packet, has_bank, verdict, now);
    if (verdict.trimmed != Refusal::none)
      verdict.dropped = admit_control(inputs_[port], spec_.ack_bytes, has_bank);
  }
}

Refusal Admission::admit_lossy(int port, const Header& packet, bool has_bank, const Routed& routed,
                               Cycle now) {
  using enum AdmissionTurns::Place;
  if (loss_threshold_ != 0 && inputs_[port].random.draw() <= loss_threshold_)
    return Refusal::injected;
  const Room room = this->room(port, now);
  const std::int64_t queued = queues_->at(now, routed.port, routed.lane);
  const std::uint32_t stored = spec_.stored_bytes(packet.length);
  const std::uint32_t length = spec_.shares_memory() ? stored : packet.length;
  const auto refusal_behind = [&](std::int64_t ahead) {
    if (ahead + length > spec_.queues[packet.lane].limit) return Refusal::queue_limit;
    return ahead > room.threshold ? Refusal::queue_share : Refusal::none;
  };
  const Refusal refusal = refusal_behind(queued);
  if (refusal != Refusal::queue_limit && !(has_bank && room.fits(queued, stored)))
    return Refusal::buffer_full;

  count_claims(now);
  AdmissionTurns& turns = turns_[routed.port * spec_.lanes.data + routed.lane];
  const int bucket = AdmissionTurns::bucket_of(packet);
  const Refusal of_next = refusal_behind(queued + length);
  // An empty queue is always low, or with a limit of one packet no round would end.
  const bool is_low = of_next == Refusal::none || queued == 0;
  const auto place = refusal != Refusal::none ? beyond : is_low ? lower : last;
  if (place == last && turns.has_had_turn(bucket)) return of_next;
  // Nothing reads the turns of a queue until it overflows, so then the claim need not wait.
  if (place == lower && claims_.empty() && !turns.is_contended()) {
    turns.note_uncontended(bucket);
  } else {
    claims_.push(now + kClaimToTurn, {&turns, place, bucket});
  }
  if (refusal == Refusal::none) charge(port, packet.lane, {1, stored, 0}, now);
  return refusal;
}

void Admission::count_claims(Cycle now) {
  while (claims_.next() <= now) {
    const Cycle cycle = claims_.next();
    for (std::uint32_t index = 0; index < claims_.size() && claims_[index].due == cycle; ++index) {
      const Claim& claim = claims_[index].item;
      claim.turns->note(claim.place, claim.bucket);
    }
    claims_.drain(cycle, [](const Claim& claim) { claim.turns->end_cycle(); });
  }
}

Refusal Admission::admit_or_pause(int port, const Header& packet, bool has_bank, Cycle now) {
  Input& input = inputs_[port];
  const std::uint32_t stored = spec_.stored_bytes(packet.length);
  const std::uint32_t pooled = input.pooled[packet.lane];
  const std::uint32_t& in_headroom = input.in_headroom[packet.lane];
  const LaneSet lane = 1U << packet.lane;
  const Room room = this->room(port, now);
  if ((input.paused & lane) == 0 && has_bank && room.fits(pooled, stored) &&
      pooled + stored <= spec_.pfc.xoff && pooled <= room.threshold) {
    charge(port, packet.lane, {1, stored, 0}, now);
    return Refusal::none;
  }
  const bool fits =
      has_bank && stored <= room.headroom && in_headroom + stored <= spec_.pfc.headroom;
  if (fits) {
    charge(port, packet.lane, {1, 0, stored}, now);
    input.overflowed_at = now;
    input.overflowed_lane = packet.lane;
    input.overflowed_bytes = stored;
  }
  // Only a departure ends a pause, so a lane with nothing to depart starts none.
  if (pooled + in_headroom != 0) input.paused |= lane;
  return fits ? Refusal::none : Refusal::headroom;
}

void Admission::charge(int port, int lane, const SpaceChange& change, Cycle now) {
  inputs_[port].pooled[lane] += static_cast<std::uint32_t>(change.pooled);
  inputs_[port].in_headroom[lane] += static_cast<std::uint32_t>(change.in_headroom);
  std::visit([&](auto& space) { space.change(port, lane, change, now); }, space_);
}

[[gnu::flatten]] void Admission::release_data(int port, int lane, std::uint32_t stored, Cycle now) {
  Input& input = inputs_[port];
  const bool has_just_overflowed = input.overflowed_at == now && input.overflowed_lane == lane;
  // Headroom empties first, so that all of it is there for the next pause.
  const std::uint32_t from_headroom = std::min(
      stored, input.in_headroom[lane] - (has_just_overflowed ? input.overflowed_bytes : 0));
  charge(port, lane, {-1, std::int64_t{from_headroom} - stored, -std::int64_t{from_headroom}}, now);
}

void Admission::resume(int port, int lane, Cycle now) {
  Input& input = inputs_[port];
  if ((input.paused >> lane & 1U) == 0 || input.in_headroom[lane] != 0) return;
  const std::int64_t pooled = input.pooled[lane];
  const bool is_low = pooled <= spec_.pfc.xon &&
                      pooled + (spec_.pfc.xoff - spec_.pfc.xon) <= room(port, now).threshold;
  if (is_low || pooled == 0) input.paused &= ~(1U << lane);
}

}  // namespace weft
