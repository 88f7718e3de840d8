#include "training/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

/// Adam keeps a copy of each weight and two moments, in 32 bits.
constexpr double kOptimiserBytes = 12;
/// Values that a layer keeps for each token and hidden unit (Korthikanti et al., arXiv 2205.05198,
/// with attention scores recomputed).
constexpr double kActivations = 17;

std::int64_t whole(double bytes) {
  return static_cast<std::int64_t>(std::min(std::ceil(bytes), 0x1p62));
}

double tokens_at_once(const Training& training) {
  return 1.0 * training.micro_batch * training.sequence / training.plan.sp;
}

Block without_idle(const ParallelPlan& plan, Block pieces) {
  std::erase_if(pieces, [&](const Piece& piece) {
    return !piece.computes() && (plan.size(piece.team) == 1 || piece.task.bytes == 0);
  });
  return pieces;
}

}  // namespace

const std::vector<std::string>& work_names() {
  static const std::vector<std::string> names{"forward", "backward", "tp", "sp", "ep", "pp", "dp"};
  return names;
}

double Training::memory_needed() const {
  const double layer =
      model.attention_parameters() + model.expert_parameters() * model.experts / plan.ep;
  const double parameters =
      layers_of(0) * layer + model.embedding_parameters() * (plan.pp == 1 ? 2 : 1);
  const double activations = kActivations * tokens_at_once(*this) * model.hidden * layers_of(0) *
                             std::min(plan.pp, micro_batches());
  return (parameters * (value_bytes + gradient_bytes + kOptimiserBytes) +
          activations * value_bytes) /
         plan.tp;
}

std::optional<Training::Flaw> Training::flaw() const {
  const auto should_divide = [](const char* key, int degree, std::int64_t count, const char* what) {
    return Flaw{key, fmt::format("is {}, and should divide {}, {}", degree, what, count)};
  };
  if (model.heads % plan.tp != 0)
    return should_divide("tp", plan.tp, model.heads, "the model's heads");
  if (sequence % plan.sp != 0) return should_divide("sp", plan.sp, sequence, "the sequence");
  if (model.experts % plan.ep != 0)
    return should_divide("ep", plan.ep, model.experts, "the model's experts");
  if (plan.sp * plan.dp % plan.ep != 0)
    return should_divide("ep", plan.ep, plan.sp * plan.dp, "sp times dp");
  if (batch % (std::int64_t{plan.dp} * micro_batch) != 0) {
    return Flaw{"dp", fmt::format("is {}; times micro_batch, {}, it should divide the batch, {}",
                                  plan.dp, micro_batch, batch)};
  }
  if (plan.pp > model.layers)
    return Flaw{"pp",
                fmt::format("is {}, and the model has only {} layers", plan.pp, model.layers)};
  for (const int stage : {0, plan.pp - 1}) {
    if (layers_of(stage) % fused == 0) continue;
    return Flaw{"pp", fmt::format("gives a stage {} layers, which fuse, {}, should divide",
                                  layers_of(stage), fused)};
  }
  return std::nullopt;
}

Passes::Passes(const Training& training) {
  const Model& model = training.model;
  const ParallelPlan& plan = training.plan;
  const double tokens = tokens_at_once(training);
  // Forwards, a token takes a multiplication and an addition for each weight that it meets.
  const auto seconds_for = [&](double weights) {
    return 2 * tokens * weights / plan.tp / training.flops;
  };
  const double attention =
      seconds_for(model.attention_parameters() + 2.0 * training.sequence * model.hidden);
  const double experts = seconds_for(model.top_k * model.expert_parameters());
  output_seconds = seconds_for(model.embedding_parameters());

  const double activations = tokens * model.hidden * training.value_bytes;
  boundary_bytes = whole(activations / plan.tp);
  const auto among = [](Work work, Team team, Collective kind, double bytes) {
    return Piece{work, 0, team, {kind, whole(bytes)}};
  };
  const Piece join_attention = among(Work::tp, Team::tp, Collective::all_reduce, activations);
  const Piece join_experts =
      among(Work::tp, Team::tp, Collective::all_reduce, model.top_k * activations);
  const Piece route =
      among(Work::ep, Team::ep, Collective::all_to_all, model.top_k * activations / plan.tp);
  const double keys_and_values =
      2 * tokens * plan.sp * model.kv_width() / plan.tp * training.value_bytes;
  const Piece gather = among(Work::sp, Team::sp, Collective::all_gather, keys_and_values);
  const Piece scatter = among(Work::sp, Team::sp, Collective::reduce_scatter, keys_and_values);
  forward = {without_idle(plan, {gather, {Work::forward, attention}, join_attention}),
             without_idle(plan, {route, {Work::forward, experts}, join_experts, route})};
  backward = {
      without_idle(plan, {route, {Work::backward, 2 * experts}, join_experts, route}),
      without_idle(plan, {gather, {Work::backward, 2 * attention}, scatter, join_attention})};

  const auto average = [&](Team team, double parameters) {
    return among(Work::dp, team, Collective::all_reduce,
                 parameters / plan.tp * training.gradient_bytes);
  };
  const double own_experts = model.expert_parameters() * model.experts / plan.ep;
  gradients = without_idle(
      plan, plan.ep == 1 ? Block{average(Team::dp, model.attention_parameters() + own_experts)}
                         : Block{average(Team::expert_dp, own_experts),
                                 average(Team::dp, model.attention_parameters())});
  for (Block* block :
       {&forward.front(), &forward.back(), &backward.front(), &backward.back(), &gradients}) {
    for (Piece& piece : *block) {
      piece.seconds *= training.fused;
      piece.task.bytes = whole(static_cast<double>(piece.task.bytes) * training.fused);
    }
  }
  embedding_gradients = without_idle(plan, {average(Team::dp, model.embedding_parameters())});
}

}  // namespace weft
