#pragma once

// The keys of a training step.

#include "input/key.hpp"
#include "jobs/job_keys.hpp"
#include "system/product_files.hpp"
#include "training/step.hpp"

namespace weft::keys {

inline constexpr int kMostModelWidth = 1 << 22;

inline std::vector<std::string> model_names() {
  return yaml_names_in(product_folder("vectors/models"));
}

namespace training {

inline const KeyTable kTable{"training", {"scenario.traffic", "traffic.jobs"}};
inline const ChoiceKey kModel{
    kTable,
    "model",
    kRequired,
    model_names,
    "One of the files of `vectors/models`, or [a map](training.md#the-model).",
    {.map = true}};
inline const NestedKey kPlan{kTable,
                             "plan",
                             Rule{"data parallelism alone"},
                             "[How the step is divided](training.md#the-plan) among the ranks.",
                             {.map = true}};
inline const NestedKey kNpu{
    kTable, "npu", Rule{"none"}, "[The accelerator](training.md#the-accelerator).", {.map = true}};
inline const WholeKey kSequence{
    kTable, "sequence", 4096, {1, 1 << 26}, "The tokens of a sequence."};
inline const WholeKey kBatch{kTable,
                             "batch",
                             Rule{"a micro-batch for each stage and replica"},
                             {1, 1 << 28},
                             "The sequences in a step."};
inline const WholeKey kMicroBatch{
    kTable, "micro_batch", 1, {1, 1 << 12}, "The sequences that go through at once."};
inline const WholeKey kSteps{kTable, "steps", 1, {1, 1000}, "The steps to run."};
inline const BytesKey kValueSize{
    kTable, "value_size", 2, {1, 8}, "The size of a weight or an activation."};
inline const BytesKey kGradientSize{
    kTable, "gradient_size", Rule{"`value_size`"}, {1, 8}, "The size of a gradient."};
inline const NestedKey kOverlap{
    kTable,
    "overlap",
    Rule{"`[dp]`"},
    "Those of `tp`, `sp`, `ep` and `dp` that run beside computation, and are marked hideable "
    "for CFS.",
    {.list = true}};
inline const ChoiceKey kAlgorithm{
    kTable,
    "algorithm",
    "auto",
    algorithm_choices,
    "As for a collective, or a map such as `{tp: multi-ring, ep: multi-path}`. A collective "
    "that it lacks takes `auto`.",
    {.any_keys = true}};
inline const ChoiceKey kRecompute{
    kTable,
    "recompute",
    "none",
    {"none", "selective", "full"},
    "What the backward pass [computes again](training.md#recomputation): nothing, attention's "
    "scores, or each layer's whole forward pass."};
inline const NumberKey kExpertSkew{kTable,
                                   "expert_skew",
                                   0,
                                   {0, 10},
                                   "How [unevenly](training.md#skewed-routing) tokens choose their "
                                   "experts, as the exponent of Zipf's law."};
inline const WholeKey kFuse{
    kTable, "fuse", 1, {1, 4096}, "So many layers are [simulated as one](training.md#scale)."};

}  // namespace training

namespace model {

inline const KeyTable kTable{"model", {"training.model"}};
inline const ChoiceKey kPreset{kTable, "preset", Rule{"none"}, model_names,
                               "A model that the other keys change."};
inline const WholeKey kLayers{kTable, "layers", kRequired, {1, 4096}, "Its layers."};
inline const WholeKey kHidden{
    kTable, "hidden", kRequired, {1, kMostModelWidth / 4}, "Its hidden size."};
inline const WholeKey kFfn{kTable,
                           "ffn",
                           Rule{"4 × `hidden`"},
                           {1, kMostModelWidth},
                           "The width of its feed-forward blocks."};
inline const FlagKey kGated{kTable, "gated", Rule{"`false`"}, "A gated block has three matrices."};
inline const WholeKey kHeads{
    kTable, "heads", Rule{"`hidden` / 128"}, {1, kMostModelWidth}, "Its attention heads."};
inline const WholeKey kKvHeads{kTable,
                               "kv_heads",
                               Rule{"`heads`"},
                               {1, kMostModelWidth},
                               "Those with keys and values of their own."};
inline const WholeKey kVocabulary{
    kTable,
    "vocabulary",
    0,
    {0, kMostModelWidth},
    "For the embedding, and an output layer with weights of its own."};
inline const WholeKey kExperts{kTable, "experts", 1, {1, 4096}, "The experts in each layer."};
inline const WholeKey kTopK{
    kTable, "top_k", Rule{"2, if there are several"}, {1, 4096}, "The experts for each token."};

}  // namespace model

namespace parallelism {

inline const KeyTable kTable{"parallelism", {"training.plan"}};
inline const WholeKey kTp{
    kTable,
    "tp",
    1,
    {1, kMaxRanks},
    "Tensor parallelism. The product of `tp`, `sp`, `pp` and `dp` is the job's ranks."};
inline const WholeKey kSp{kTable, "sp", 1, {1, kMaxRanks}, "Sequence (context) parallelism."};
inline const WholeKey kPp{kTable, "pp", 1, {1, kMaxRanks}, "Pipeline parallelism."};
inline const WholeKey kDp{
    kTable, "dp", Rule{"as much as fills the hosts"}, {1, kMaxRanks}, "Data parallelism."};
inline const WholeKey kEp{kTable,
                          "ep",
                          1,
                          {1, kMaxRanks},
                          "The experts are divided among so many of the `sp` × `dp` ranks."};
inline const WholeKey kZero{
    kTable,
    "zero",
    0,
    {0, 3},
    "What data parallelism [shards](training.md#sharding): 1 the optimiser's state, 2 the "
    "gradients too, and 3 also the weights, as FSDP does."};
inline const WholeKey kInterleave{kTable,
                                  "interleave",
                                  1,
                                  {1, 4096},
                                  "Each stage has so many chunks of layers, and the pipeline [goes "
                                  "round](training.md#pipelines) as often."};
inline const NestedKey kOrder{kTable,
                              "order",
                              Rule{"`[tp, sp, dp, pp]`"},
                              "The first has neighbouring ranks.",
                              {.list = true}};

}  // namespace parallelism

namespace npu {

inline const KeyTable kTable{"npu", {"training.npu"}};
inline const QuantityKey kFlops{kTable,
                                "flops",
                                weft::kFlops,
                                1'000'000'000'000'000,
                                {1'000'000'000, 1'000'000'000'000'000'000},
                                "Its peak speed."};
inline const NumberKey kEfficiency{
    kTable, "efficiency", 0.5, {0.001, 1}, "The share of that which it sustains."};
inline const QuantityKey kMemory{kTable,
                                 "memory",
                                 kBytes,
                                 Rule{"none"},
                                 {1, kNoMemoryLimit},
                                 "A plan that needs more gets a warning."};

}  // namespace npu

}  // namespace weft::keys
