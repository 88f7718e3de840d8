#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "jobs/job.hpp"
#include "training/model.hpp"
#include "training/plan.hpp"

namespace weft {

/// A training job's activities, in their order.
enum class Work : std::uint8_t { forward, backward, tp, sp, ep, pp, dp };
/// In the order of the enum.
const std::vector<std::string>& work_names();

enum class Recomputation : std::uint8_t { none, selective, full };

inline constexpr std::int64_t kNoMemoryLimit = std::int64_t{1} << 60;

/// A training job: the model, its parallel plan and its batch.
struct Training {
  Model model;
  ParallelPlan plan;
  int sequence;     ///< tokens
  int batch;        ///< sequences in a step, over all ranks
  int micro_batch;  ///< and at once, in one pipeline
  int steps;
  int fused;  ///< layers that run as one
  int value_bytes;
  int gradient_bytes;
  double flops;  ///< that an NPU sustains
  std::int64_t memory;
  std::bitset<8> overlapped;  ///< by `Work`
  Recomputation recomputation = Recomputation::none;
  double expert_skew = 0;

  bool overlaps(Work work) const { return overlapped[static_cast<int>(work)]; }
  int micro_batches() const { return batch / plan.dp / micro_batch; }
  /// The first stages take any that are left over.
  int layers_of(int stage) const {
    return model.layers / plan.pp + (stage < model.layers % plan.pp ? 1 : 0);
  }
  int fused_layers_of(int stage) const { return layers_of(stage) / fused; }
  /// By place among the `ep` ranks: the tokens that come to its experts, over the mean.
  std::vector<double> expert_loads() const;
  /// Of the busiest NPU: weights, gradients, the optimiser's state and activations.
  double memory_needed() const;

  struct Flaw {
    std::string key;  ///< of the plan
    std::string why;
  };
  /// Why the plan does not suit the model or the batch.
  std::optional<Flaw> flaw() const;
};

/// A computation, or a collective of the rank's team.
struct Piece {
  Work work;
  double seconds = 0;
  Team team{};
  Task task{};
  Call::Sized sized = Call::Sized::evenly;

  bool computes() const { return work <= Work::backward; }
};
/// At most one computation, and the collectives that go with it, in order.
using Block = std::vector<Piece>;

/// What a rank does for one micro-batch. No piece is a collective of one member.
struct Passes {
  /// `expert_load` is the rank's.
  explicit Passes(const Training& training, double expert_load = 1);

  /// The collectives of data parallelism, for some weights.
  struct Replicas {
    Block gather_weights;  ///< empty unless something is sharded
    Block reduce_gradients;
  };

  std::vector<Block> forward;  ///< these three for each fused layer
  std::vector<Block> backward;
  Replicas layer;
  Replicas embedding;
  double output_seconds;        ///< forwards, on the last stage
  std::int64_t boundary_bytes;  ///< to the next stage, and back
};

}  // namespace weft
