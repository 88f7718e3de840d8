#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "weft/base/delay_line.hpp"
#include "weft/base/per_lane.hpp"
#include "weft/base/prefetch.hpp"
#include "weft/policy/admission_turns.hpp"
#include "weft/policy/input_buffers.hpp"
#include "weft/policy/queue_lengths.hpp"
#include "weft/policy/shared_pool.hpp"
#include "weft/spec/switch_spec.hpp"

namespace weft {

/// The buffer accounts of a switch that gives no credit: whether each arriving packet is kept,
/// trimmed or dropped, and which lanes are paused. A packet takes whole beats. In one cycle, call
/// `resume`, `admit` and `release` in that order.
class Admission {
 public:
  /// Keeps a reference to `setup`.
  explicit Admission(const SwitchSetup& setup);

  /// Charges what it keeps. Without `has_bank` it can keep nothing.
  void admit(int input, const Header& packet, bool has_bank, Routed& verdict, Cycle now) {
    if (packet.lane < spec_.lanes.data) return admit_data(input, packet, has_bank, verdict, now);
    verdict.dropped = admit_control(inputs_[input], packet.length, has_bank);
  }
  /// As a packet is admitted, and as it is matched.
  void change_queue(int output, int lane, int bytes, Cycle now) {
    if (!queues_ || lane >= spec_.lanes.data) return;
    queues_->change(now, output, lane, bytes);
    std::visit([&](auto& space) { space.change_queue(output, lane, bytes, now); }, space_);
  }
  void release(int input, int lane, int length, Cycle now) {
    if (lane < spec_.lanes.data) return release_data(input, lane, spec_.stored_bytes(length), now);
    inputs_[input].control -= spec_.stored_bytes(length);
  }
  /// kReleaseToResume cycles after a release: ends that lane's pause, if it is low enough.
  void resume(int input, int lane, Cycle now);
  LaneSet paused(int input) const { return inputs_[input].paused; }

  void prefetch() const {
    prefetch_items(inputs_, turns_);
    if (queues_) queues_->prefetch();
    std::visit([](const auto& space) { space.prefetch(); }, space_);
  }

 private:
  struct Input {
    Random random;
    std::uint32_t control = 0;
    LaneSet paused = 0;
    PerLane<> pooled;
    PerLane<> in_headroom;
    // The last packet that went to the headroom, which a departure of the same cycle does not see.
    Cycle overflowed_at = -1;
    int overflowed_lane = 0;
    std::uint32_t overflowed_bytes = 0;
  };
  struct Claim {
    AdmissionTurns* turns;
    AdmissionTurns::Place place;
    int bucket;
  };

  /// Where it keeps its data.
  using Space = std::variant<InputBuffers, SharedPool>;

  Refusal admit_control(Input& input, int length, bool has_bank) const {
    const std::uint32_t stored = spec_.stored_bytes(length);
    if (!has_bank || input.control + stored > spec_.control_bytes) return Refusal::control_full;
    input.control += stored;
    return Refusal::none;
  }
  void admit_data(int port, const Header& packet, bool has_bank, Routed& verdict, Cycle now);
  Refusal admit_lossy(int port, const Header& packet, bool has_bank, const Routed& routed,
                      Cycle now);
  Refusal admit_or_pause(int port, const Header& packet, bool has_bank, Cycle now);
  void release_data(int port, int lane, std::uint32_t stored, Cycle now);
  Room room(int port, Cycle now) {
    return std::visit([&](auto& space) { return space.room(port, now); }, space_);
  }
  void count_claims(Cycle now);
  void charge(int port, int lane, const SpaceChange& change, Cycle now);

  const SwitchSpec& spec_;
  std::uint32_t loss_threshold_;
  Space space_;
  std::optional<QueueLengths> queues_;  // where packets are dropped or trimmed
  std::vector<Input> inputs_;
  std::vector<AdmissionTurns> turns_;  // by output and data lane
  DelayLine<Claim> claims_;
};

}  // namespace weft
