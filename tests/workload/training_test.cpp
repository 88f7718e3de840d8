// A training step beside Megatron-LM's formulas (arXiv 2104.04473).

#include <gmock/gmock.h>

#include "support/runs.hpp"
#include "training/training_job.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

constexpr double kLayers = 4;
constexpr double kHidden = 256;
constexpr double kSequence = 512;
/// A sequence's activations.
constexpr double kTensor = 2 * kSequence * kHidden;
constexpr double kBytesPerNs = 12.5 * 4096 / 4178;

/// At 1,000 operations a nanosecond.
const std::string kStep =
    "topology: {kind: star, hosts: 8}\n"
    "traffic: {model: {layers: 4, hidden: 256, heads: 8}, sequence: 512, batch: 8, npu: {flops: "
    "2TFLOPS}}";

double step_operations(double vocabulary = 0) {
  return 72 * 8 * kSequence * kLayers * kHidden * kHidden *
         (1 + kSequence / (6 * kHidden) + vocabulary / (12 * kLayers * kHidden));
}

/// With no pipeline all ranks end together, so time that no activity has been charged shows as
/// idle.
void expect_all_time_charged(const Result& result) {
  EXPECT_LT(result["jobs.0.idle_ns"], 0.001 * result["jobs.0.time_ns"]);
}

TEST(Training, EveryPlanSharesOutTheSameComputation) {
  for (const char* plan :
       {"{}", "{tp: 8}", "{sp: 4}", "{pp: 4}", "{tp: 2, sp: 2, pp: 2, order: [pp, sp, dp, tp]}"}) {
    const Result result =
        run(kStep, {std::string("traffic.plan=") + plan, "traffic.model.vocabulary=1000"});
    EXPECT_NEAR(result["jobs.0.compute_ns"], step_operations(1000) / 8 / 1000, 1) << plan;
  }
}

TEST(Training, TensorParallelismIsExposedWhole) {
  const Result result = run(kStep, {"traffic.plan.tp=8"});
  const double bytes = 8 * kLayers * 4 * 2 * 7 / 8 * kTensor;
  EXPECT_EQ(result["jobs.0.sent_bytes.tp"], bytes);
  EXPECT_GT(result["jobs.0.exposed_ns.tp"], bytes / kBytesPerNs);
  EXPECT_LT(result["jobs.0.exposed_ns.tp"], 1.07 * bytes / kBytesPerNs);
  expect_all_time_charged(result);
  EXPECT_EQ(run(kStep, {"traffic.plan.tp=8", "traffic.overlap=[tp]",
                        "traffic.npu.flops=1TFLOPS"})["jobs.0.exposed_ns.tp"],
            0);
}

TEST(Training, ThePipelinesBubbleIsAStageForEachButOne) {
  for (const int stages : {2, 4}) {
    const Result result = run(kStep, {"traffic.plan={dp: 1, pp: " + std::to_string(stages) + "}",
                                      "traffic.npu.flops=20GFLOPS"});
    EXPECT_NEAR(result["jobs.0.time_ns"] / result["jobs.0.compute_ns"], 1 + (stages - 1) / 8.0,
                1e-3);
    EXPECT_EQ(result["jobs.0.sent_bytes.pp"] * stages, 8 * 2 * (stages - 1) * kTensor);
  }
}

TEST(Training, OverlapHidesTheGradientsOfAllLayersButTheLast) {
  const double layer = 2 * 7 / 8.0 * 12 * kHidden * kHidden * 2 / kBytesPerNs;
  EXPECT_NEAR(run(kStep)["jobs.0.exposed_ns.dp"], layer, 0.01 * layer);
  EXPECT_NEAR(run(kStep, {"traffic.overlap=[]"})["jobs.0.exposed_ns.dp"], 4 * layer, 0.04 * layer);
}

TEST(Training, SequenceAndExpertParallelismSendWhatTheirTensorsHold) {
  const Result result = run(kStep, {"traffic.plan={sp: 2, ep: 4}", "traffic.model.experts=8",
                                    "traffic.model.kv_heads=2"});
  const double passes = 2 * kLayers;
  EXPECT_EQ(result["jobs.0.sent_bytes.sp"], passes * 3 * (2 * kTensor / 4) / 2);
  EXPECT_EQ(result["jobs.0.sent_bytes.ep"], passes * 4 * (2 * kTensor / 2) * 3 / 4);
  // Two experts of its own with one other rank, and the attention's weights with seven.
  EXPECT_EQ(result["jobs.0.sent_bytes.dp"],
            kLayers * 2 * kHidden * kHidden * (2 * 8 + 2.5 * 2 * 7 / 8));
  expect_all_time_charged(result);
}

TEST(Training, InterleavingDividesTheBubbleAndMultipliesTheSends) {
  const Result result = run(kStep, {"traffic.plan={dp: 1, pp: 4, interleave: 2}",
                                    "traffic.model.layers=8", "traffic.npu.flops=20GFLOPS"});
  EXPECT_NEAR(result["jobs.0.time_ns"] / result["jobs.0.compute_ns"], 1 + 3 / 8.0 / 2, 2e-3);
  EXPECT_EQ(result["jobs.0.sent_bytes.pp"] * 4, 8 * 2 * 7 * kTensor);
}

TEST(Training, RecomputingCostsAnotherForwardPassOrItsScores) {
  EXPECT_NEAR(run(kStep, {"traffic.recompute=full"})["jobs.0.compute_ns"],
              step_operations() * 4 / 3 / 8000, 1);
  const double scores = 8 * kLayers * 4 * kSequence * kSequence * kHidden;
  EXPECT_NEAR(run(kStep, {"traffic.recompute=selective"})["jobs.0.compute_ns"],
              (step_operations() + scores) / 8000, 1);
}

// By ZeRO's paper (arXiv 1910.02054): twice the weights, and three times at stage 3.
TEST(Training, ShardingTheWeightsSendsHalfAsMuchAgainAndSavesMemory) {
  const double weights = kLayers * 12 * kHidden * kHidden;
  const Result plain = run(kStep);
  for (const auto& [stage, times, saved] : {std::tuple{1, 2, 12.0}, {2, 2, 14.0}, {3, 3, 16.0}}) {
    const Result result = run(kStep, {"traffic.plan.zero=" + std::to_string(stage)});
    EXPECT_EQ(result["jobs.0.sent_bytes.dp"], times * 2 * weights * 7 / 8) << stage;
    const double gathered = stage == 3 ? 2 * 2 * weights / kLayers : 0;
    EXPECT_NEAR(plain["jobs.0.results.0.memory_bytes"] - result["jobs.0.results.0.memory_bytes"],
                saved * weights * 7 / 8 - gathered, 1)
        << stage;
  }
}

TEST(Training, TheFavouriteExpertHoldsTheStepUp) {
  const Settings plan{"traffic.plan={ep: 8}", "traffic.model.experts=8", "traffic.model.top_k=1",
                      "traffic.npu.flops=20GFLOPS"};
  const Result even = run(kStep, plan);
  Settings skewed = plan;
  skewed.emplace_back("traffic.expert_skew=1");
  // By Zipf's law it has 1 / (1 + 1/2 + ... + 1/8) of the tokens. Ten operations take a nanosecond.
  const double load = 8 / (761.0 / 280);
  const double experts_ns = 6 * kSequence * kLayers * 8 * kHidden * kHidden / 10;
  EXPECT_NEAR(run(kStep, skewed)["jobs.0.time_ns"] - even["jobs.0.time_ns"],
              (load - 1) * experts_ns, 0.01 * experts_ns);
}

TEST(Training, ScalingAndFusingKeepTheTotalsAndTheExcessIsForetold) {
  const Settings plan{"traffic.plan.tp=8", "traffic.algorithm=direct"};
  const Result whole = run(kStep, plan);
  for (const char* fuse : {"traffic.fuse=1", "traffic.fuse=4"}) {
    const Result scaled = run(kStep, {plan[0], plan[1], fuse, "traffic.scale=8"});
    EXPECT_NEAR(scaled["jobs.0.compute_ns"], whole["jobs.0.compute_ns"], 10);
    EXPECT_EQ(scaled["jobs.0.sent_bytes.tp"], whole["jobs.0.sent_bytes.tp"]);
    const double excess = scaled["jobs.0.scaling_excess_ns"];
    EXPECT_NEAR(scaled["jobs.0.time_ns"] - whole["jobs.0.time_ns"], excess, 0.5 * excess);
  }
}

TEST(Training, TheExcessCoversAPipelinesFillingAndFlowsAreNotScaled) {
  for (const char* batch : {"traffic.batch=1", "traffic.batch=8"}) {
    Settings settings{"traffic.plan={pp: 4, dp: 1}", "traffic.steps=2", batch};
    const double whole = run(kStep, settings)["jobs.0.time_ns"];
    settings.emplace_back("traffic.scale=32");
    const Result scaled = run(kStep, settings);
    EXPECT_NEAR((scaled["jobs.0.time_ns"] - whole) / scaled["jobs.0.scaling_excess_ns"], 1, 0.1)
        << batch;
  }
  EXPECT_THAT(
      plan_of(kStep, {"traffic.scale=4", "traffic.flows=[{from: H0, to: H1, size: 1MB}]"}).warnings,
      testing::ElementsAre(HasSubstr("traffic.flows is not scaled")));
}

TEST(Training, StepsFollowEachOther) {
  const Result one = run(kStep);
  EXPECT_NEAR(run(kStep, {"traffic.steps=3"})["jobs.0.results.0.step_ns"], one["jobs.0.time_ns"],
              1);
}

TEST(Training, TheTimelineHoldsTheComputation) {
  const Result result = run(kStep);
  EXPECT_EQ(result.text("/jobs/0/timeline/tracks/0/activity"), "forward");
  const double forward =
      result["sum(jobs.0.timeline.tracks.0.percent.*) * jobs.0.timeline.interval_ns / 100"];
  EXPECT_NEAR(forward / result["jobs.0.compute_ns"], 1 / 3.0, 1e-3);
}

TEST(Training, ThePresetsHaveTheirPublishedSizes) {
  for (const auto& [name, parameters] :
       {std::pair{"gpt3-175b", 175e9}, {"llama3-70b", 70.55e9}, {"mixtral-8x7b", 46.70e9}}) {
    const Node node = parse_yaml(std::string("model: ") + name, {});
    std::vector<std::string> warnings;
    Section section(node, "", warnings);
    EXPECT_NEAR(read_model(section).parameters() / parameters, 1, 0.002) << name;
  }
}

TEST(Training, OnlyWhatOverlapsIsMarkedForCfs) {
  const Plan plan = plan_of(kStep, {"traffic.plan={tp: 2, pp: 2}", "nic.cfs=true"});
  EXPECT_TRUE(plan.cfs);
  for (const QueuePair& pair : plan.traffic.workload.queue_pairs)
    EXPECT_EQ(pair.hideable, std::abs(pair.from - pair.to) == 2) << pair.from << " to " << pair.to;
}

TEST(Training, APlanThatDoesNotFitIsRefusedOrWarnedOf) {
  for (const auto& [setting, words] : std::vector<std::pair<std::string, std::string>>{
           {"traffic.plan.tp=3", "should divide the job's 8 hosts"},
           {"traffic.plan={tp: 3, dp: 2}", "should divide the model's heads"},
           {"traffic.plan.pp=8", "only 4 layers"},
           {"traffic.plan.ep=2", "the model's experts"},
           {"traffic.plan.order=[tp, dp]", "each once"},
           {"traffic.batch=12", "divide the batch"},
           {"traffic.fuse=3", "fuse, 3, should divide"},
           {"traffic.batch=268435456", "the limit"},
           {"traffic.model={preset: llama3-70b, heads: 4}", "kv_heads"}}) {
    EXPECT_THAT([&] { plan_of(kStep, {setting}); },
                testing::ThrowsMessage<InputError>(HasSubstr(words)));
  }
  EXPECT_THAT(plan_of(kStep, {"traffic.npu.memory=1MB"}).warnings,
              testing::ElementsAre(HasSubstr("this plan needs")));
}

}  // namespace
}  // namespace weft::test
