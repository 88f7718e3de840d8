#include "training/training_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "training/training_keys.hpp"

namespace weft {
namespace {

/// The most passes through a layer, over all ranks and steps.
constexpr double kMostLayerPasses = 1e9;
constexpr double kMostSecondsAPiece = 1000;

ParallelPlan read_plan(Section& section, int hosts) {
  const Range<int> degrees{1, hosts};
  ParallelPlan plan{.tp = section.read_within(keys::parallelism::kTp, degrees),
                    .sp = section.read_within(keys::parallelism::kSp, degrees),
                    .ep = section.read_within(keys::parallelism::kEp, degrees),
                    .pp = section.read_within(keys::parallelism::kPp, degrees),
                    .zero = section.read(keys::parallelism::kZero),
                    .interleave = section.read(keys::parallelism::kInterleave)};
  if (plan.ranks() > hosts || (!section.has(keys::parallelism::kDp) && hosts % plan.ranks() != 0)) {
    section.refuse("", fmt::format("has tp x sp x pp = {}, which should divide the job's {} hosts",
                                   plan.ranks(), hosts));
  }
  const auto most = static_cast<int>(hosts / plan.ranks());
  plan.dp = section.read(keys::parallelism::kDp, most, {1, most});

  const std::vector<std::string> names{"tp", "sp", "dp", "pp"};
  const std::vector<std::string> order = section.has(keys::parallelism::kOrder)
                                             ? section.choices(keys::parallelism::kOrder, names)
                                             : names;
  if (!std::ranges::is_permutation(order, names))
    section.refuse(keys::parallelism::kOrder,
                   "should list tp, sp, dp and pp, each once, the nearest first");
  section.record_words(keys::parallelism::kOrder, order);
  std::ranges::transform(order, plan.order.begin(), [&](const std::string& name) {
    return static_cast<Split>(std::ranges::find(names, name) - names.begin());
  });
  return plan;
}

void read_overlap(Section& section, Training& training) {
  const std::vector<std::string> names =
      section.has(keys::training::kOverlap)
          ? section.choices(keys::training::kOverlap, {"tp", "sp", "ep", "dp"})
          : std::vector<std::string>{"dp"};
  section.record_words(keys::training::kOverlap, names);
  for (const std::string& name : names)
    training.overlapped.set(std::ranges::find(work_names(), name) - work_names().begin());
}

void refuse_excess(Section& section, const Training& training, double scale) {
  const double passes = 2.0 * training.steps * training.micro_batches() *
                        training.fused_layers_of(0) * static_cast<double>(training.plan.ranks());
  if (passes > kMostLayerPasses) {
    section.refuse(
        "", fmt::format("makes {:.3g} passes of a layer on a rank, and the limit is {:.0e}", passes,
                        kMostLayerPasses));
  }
  const Passes all(training, std::ranges::max(training.expert_loads()));
  std::vector<Block> blocks = all.backward;
  blocks.insert(blocks.end(), {all.layer.gather_weights, all.layer.reduce_gradients,
                               all.embedding.gather_weights, all.embedding.reduce_gradients,
                               Block{{Work::backward, 2 * all.output_seconds},
                                     {.work = Work::pp, .task = {.bytes = all.boundary_bytes}}}});
  for (const Block& block : blocks) {
    for (const Piece& piece : block) {
      if (static_cast<double>(piece.task.bytes) > kMaxTransferBytes * scale ||
          piece.seconds > kMostSecondsAPiece * scale)
        section.refuse(
            "", "has a transfer of over 1 TiB, or a computation of over 1,000 s; give a scale");
    }
  }
}

std::vector<Job::Row> results(const Training& training, const Job& job, const Job::Times& times) {
  Job::Figure step_ns;
  Job::Figure tokens;
  if (times.whole && *times.whole > Time{}) {
    const double ns = in_ns(*times.whole) * job.scale / training.steps;
    step_ns = ns;
    tokens = 1e9 * training.batch * training.sequence / ns;
  }
  return {{{"step_ns", step_ns},
           {"tokens_per_s", tokens},
           {"micro_batches", training.micro_batches()},
           {"parameters", training.model.parameters()},
           {"memory_bytes", training.memory_needed()}}};
}

void read(Section& section, const Topology& topology, Job& job) {
  const Training training = read_training(section, job.ranks());
  if (const auto flaw = training.flaw())
    section.section(keys::training::kPlan).refuse(flaw->key, flaw->why);
  keep_hosts(section, topology, job, training.plan.ranks(), "the plan's ranks are");
  const WorkAlgorithms algorithms = read_algorithms(section);
  read_slicing(section, job);
  read_scale(section, job);
  if (section.has(keys::job::kHideable))
    section.refuse(keys::job::kHideable,
                   "is not for a training step, whose overlap says what can be hidden");
  refuse_excess(section, training, job.scale);
  if (training.memory_needed() > static_cast<double>(training.memory)) {
    section.section(keys::training::kNpu)
        .warn(keys::npu::kMemory, fmt::format("is less than the {:.1f} GB that this plan needs",
                                              training.memory_needed() / 1e9));
  }
  job.kind = "training";
  add_steps(training, algorithms, job);
  job.results = std::bind_front(results, training);
}

const bool kAdded = JobKinds::add("model", read);

}  // namespace

WorkAlgorithms read_algorithms(Section& section) {
  const bool is_map = section.is_map(keys::training::kAlgorithm);
  WorkAlgorithms algorithms(work_names().size(),
                            is_map ? "auto" : section.read(keys::training::kAlgorithm));
  if (!is_map) return algorithms;
  for (const Work work : {Work::tp, Work::sp, Work::ep, Work::dp}) {
    const auto index = static_cast<int>(work);
    algorithms[index] = section.section(keys::training::kAlgorithm)
                            .choice(work_names()[index], "auto", algorithm_choices());
  }
  return algorithms;
}

Training read_training(Section& section, int hosts) {
  Training training{.model = read_model(section),
                    .plan = read_plan(section.section(keys::training::kPlan), hosts)};
  training.sequence = section.read(keys::training::kSequence);
  training.micro_batch = section.read(keys::training::kMicroBatch);
  training.batch = section.read(keys::training::kBatch,
                                training.micro_batch * training.plan.dp * training.plan.pp);
  training.steps = section.read(keys::training::kSteps);
  training.fused = section.read_within(keys::training::kFuse, {1, training.model.layers});
  training.value_bytes = section.read(keys::training::kValueSize);
  training.gradient_bytes = section.read(keys::training::kGradientSize, training.value_bytes);
  read_overlap(section, training);
  training.recomputation =
      static_cast<Recomputation>(section.read_index(keys::training::kRecompute));
  training.expert_skew = section.read(keys::training::kExpertSkew);
  if (training.plan.ep == 1)
    section.ignore(keys::training::kExpertSkew, "every rank has all the experts");
  if (training.plan.ep == 1) training.expert_skew = 0;

  Section& npu = section.section(keys::training::kNpu);
  const std::int64_t peak = npu.read(keys::npu::kFlops);
  training.flops = static_cast<double>(peak) * npu.read(keys::npu::kEfficiency);
  training.memory = kNoMemoryLimit;
  if (npu.has(keys::npu::kMemory)) training.memory = npu.read(keys::npu::kMemory);
  return training;
}

}  // namespace weft
