#include "training/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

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

Piece among(Work work, Team team, Collective kind, double bytes) {
  return {work, 0, team, {kind, whole(bytes)}};
}

void add_replicas(const Training& training, Team team, double parameters,
                  Passes::Replicas& replicas) {
  const double own = parameters / training.plan.tp;
  const bool is_sharded = training.plan.zero > 0;
  if (is_sharded)
    replicas.gather_weights.push_back(
        among(Work::dp, team, Collective::all_gather, own * training.value_bytes));
  replicas.reduce_gradients.push_back(
      among(Work::dp, team, is_sharded ? Collective::reduce_scatter : Collective::all_reduce,
            own * training.gradient_bytes));
}

/// Makes it stand for so many layers, and leaves out what has nothing to do.
void settle(const ParallelPlan& plan, int layers, Block& pieces) {
  std::erase_if(pieces, [&](const Piece& piece) {
    return !piece.computes() && (plan.size(piece.team) == 1 || piece.task.bytes == 0);
  });
  for (Piece& piece : pieces) {
    piece.seconds *= layers;
    piece.task.bytes = whole(static_cast<double>(piece.task.bytes) * layers);
  }
}

}  // namespace

const std::vector<std::string>& work_names() {
  static const std::vector<std::string> names{"forward", "backward", "tp", "sp", "ep", "pp", "dp"};
  return names;
}

std::vector<double> Training::expert_loads() const {
  if (expert_skew == 0) return std::vector<double>(plan.ep, 1);
  std::vector<double> weights(model.experts);
  for (int expert = 0; double& weight : weights) weight = std::pow(++expert, -expert_skew);
  // A token takes an expert at most once, so what the favourites cannot have goes to the others.
  double shares_left = 1;
  double weights_left = std::reduce(weights.begin(), weights.end());
  std::vector<double> loads(plan.ep);
  for (int expert = 0; const double weight : weights) {
    const double share =
        std::min(shares_left * weight / std::max(weights_left, weight), 1.0 / model.top_k);
    shares_left -= share;
    weights_left -= weight;
    loads[expert++ % plan.ep] += share * plan.ep;
  }
  return loads;
}

double Training::memory_needed() const {
  const double experts = model.expert_parameters() * model.experts / plan.ep;
  const double others = layers_of(0) * model.attention_parameters() +
                        model.embedding_parameters() * (plan.pp == 1 ? 2 : 1);
  const auto held = [&](int sharded_from) {
    if (plan.zero < sharded_from) return others + layers_of(0) * experts;
    return others / plan.size(Team::dp) + layers_of(0) * experts / plan.size(Team::expert_dp);
  };
  // The layer that runs, and the next.
  const double gathered = plan.zero == 3 ? 2 * (model.attention_parameters() + experts) : 0;

  const int passes_ahead = plan.interleave == 1 ? plan.pp : (plan.interleave + 1) * plan.pp - 1;
  const double layers = 1.0 * layers_of(0) / plan.interleave *
                        std::min(passes_ahead, micro_batches() * plan.interleave);
  const double values =
      recomputation == Recomputation::full ? layers + kActivations : kActivations * layers;
  return (held(1) * kOptimiserBytes + held(2) * gradient_bytes +
          (held(3) + gathered + values * tokens_at_once(*this) * model.hidden) * value_bytes) /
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
  if (plan.interleave == 1) return std::nullopt;
  if (plan.pp == 1) return Flaw{"interleave", "needs a pipeline; give pp too"};
  if (model.layers % (std::int64_t{plan.pp} * plan.interleave * fused) != 0) {
    return Flaw{"interleave",
                fmt::format("is {}; times pp and fuse, it should divide the model's layers, {}",
                            plan.interleave, model.layers)};
  }
  if (micro_batches() % plan.pp != 0) {
    return Flaw{"interleave",
                fmt::format("needs micro-batches that pp divides, and the batch makes {}",
                            micro_batches())};
  }
  return std::nullopt;
}

Passes::Passes(const Training& training, double expert_load) {
  const Model& model = training.model;
  const ParallelPlan& plan = training.plan;
  const double tokens = tokens_at_once(training);
  // Forwards, a token takes a multiplication and an addition for each weight that it meets.
  const auto seconds_for = [&](double weights) {
    return 2 * tokens * weights / plan.tp / training.flops;
  };
  const double score_weights = 2.0 * training.sequence * model.hidden;
  const double attention = seconds_for(model.attention_parameters() + score_weights);
  const double experts = seconds_for(model.top_k * model.expert_parameters()) * expert_load;
  output_seconds = seconds_for(model.embedding_parameters());

  const double activations = tokens * model.hidden * training.value_bytes;
  boundary_bytes = whole(activations / plan.tp);
  const Piece join_attention = among(Work::tp, Team::tp, Collective::all_reduce, activations);
  const Piece join_experts =
      among(Work::tp, Team::tp, Collective::all_reduce, model.top_k * activations * expert_load);
  Piece dispatch =
      among(Work::ep, Team::ep, Collective::all_to_all, model.top_k * activations / plan.tp);
  Piece combine = dispatch;
  if (training.expert_skew != 0) {
    dispatch.sized = Call::Sized::by_receiver;
    combine.sized = Call::Sized::by_sender;
  }
  const double keys_and_values =
      2 * tokens * plan.sp * model.kv_width() / plan.tp * training.value_bytes;
  const Piece gather = among(Work::sp, Team::sp, Collective::all_gather, keys_and_values);
  const Piece scatter = among(Work::sp, Team::sp, Collective::reduce_scatter, keys_and_values);
  const auto forwards_as = [&](Work work) {
    return std::vector<Block>{{gather, {work, attention}, join_attention},
                              {dispatch, {work, experts}, join_experts, combine}};
  };
  forward = forwards_as(Work::forward);
  if (training.recomputation == Recomputation::full) backward = forwards_as(Work::backward);
  const double scores_again =
      training.recomputation == Recomputation::selective ? seconds_for(score_weights) : 0;
  backward.push_back({dispatch, {Work::backward, 2 * experts}, join_experts, combine});
  backward.push_back(
      {gather, {Work::backward, 2 * attention + scores_again}, scatter, join_attention});

  const double own_experts = model.expert_parameters() * model.experts / plan.ep;
  if (plan.ep > 1) add_replicas(training, Team::expert_dp, own_experts, layer);
  add_replicas(training, Team::dp, model.attention_parameters() + (plan.ep > 1 ? 0 : own_experts),
               layer);
  add_replicas(training, Team::dp, model.embedding_parameters(), embedding);

  for (std::vector<Block>* pass : {&forward, &backward}) {
    for (Block& block : *pass) settle(plan, training.fused, block);
  }
  for (Block Replicas::* block : {&Replicas::gather_weights, &Replicas::reduce_gradients}) {
    settle(plan, training.fused, layer.*block);
    settle(plan, 1, embedding.*block);
  }
}

}  // namespace weft
