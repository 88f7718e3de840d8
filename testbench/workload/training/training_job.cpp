#include "training/training_job.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weft {
namespace {

/// Of all ranks together, in all steps.
constexpr double kMostLayerPasses = 1e9;
constexpr double kMostSecondsAPiece = 1000;

ParallelPlan read_plan(Section& section, int hosts) {
  const Range<int> degrees{1, hosts};
  ParallelPlan plan{.tp = section.count("tp", 1, degrees),
                    .sp = section.count("sp", 1, degrees),
                    .ep = section.count("ep", 1, degrees),
                    .pp = section.count("pp", 1, degrees)};
  if (plan.ranks() > hosts || (!section.has("dp") && hosts % plan.ranks() != 0)) {
    section.refuse("", fmt::format("has tp x sp x pp = {}, which should divide the job's {} hosts",
                                   plan.ranks(), hosts));
  }
  const auto most = static_cast<int>(hosts / plan.ranks());
  plan.dp = section.count("dp", most, {1, most});

  const std::vector<std::string> names{"tp", "sp", "dp", "pp"};
  const std::vector<std::string> order =
      section.has("order") ? section.choices("order", names) : names;
  if (!std::ranges::is_permutation(order, names))
    section.refuse("order", "should list tp, sp, dp and pp, each once, the nearest first");
  section.record_words("order", order);
  std::ranges::transform(order, plan.order.begin(), [&](const std::string& name) {
    return static_cast<Split>(std::ranges::find(names, name) - names.begin());
  });
  return plan;
}

void read_overlap(Section& section, Training& training) {
  const std::vector<std::string> names = section.has("overlap")
                                             ? section.choices("overlap", {"tp", "sp", "ep", "dp"})
                                             : std::vector<std::string>{"dp"};
  section.record_words("overlap", names);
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
  const Passes all(training);
  for (const Block& block :
       {all.backward[0], all.backward[1], all.gradients, all.embedding_gradients,
        Block{{Work::backward, 2 * all.output_seconds},
              {.work = Work::pp, .task = {.bytes = all.boundary_bytes}}}}) {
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
  if (const auto flaw = training.flaw()) section.section("plan").refuse(flaw->key, flaw->why);
  keep_hosts(section, topology, job, training.plan.ranks(), "the plan's ranks are");
  const WorkAlgorithms algorithms = read_algorithms(section);
  read_slicing(section, job);
  read_scale(section, job);
  if (section.has("hideable"))
    section.refuse("hideable", "is not for a training step, whose overlap says what can be hidden");
  refuse_excess(section, training, job.scale);
  if (training.memory_needed() > static_cast<double>(training.memory)) {
    section.section("npu").warn("memory",
                                fmt::format("is less than the {:.1f} GB that this plan needs",
                                            training.memory_needed() / 1e9));
  }
  job.kind = "training";
  add_steps(training, algorithms, job);
  job.results = std::bind_front(results, training);
}

const bool kAdded = JobKinds::add("model", read);

}  // namespace

WorkAlgorithms read_algorithms(Section& section) {
  const bool is_map = section.is_map("algorithm");
  WorkAlgorithms algorithms(work_names().size(),
                            is_map ? "auto" : read_algorithm(section, "algorithm"));
  if (!is_map) return algorithms;
  for (const Work work : {Work::tp, Work::sp, Work::ep, Work::dp}) {
    const auto index = static_cast<int>(work);
    algorithms[index] = read_algorithm(section.section("algorithm"), work_names()[index]);
  }
  return algorithms;
}

Training read_training(Section& section, int hosts) {
  Training training{.model = read_model(section),
                    .plan = read_plan(section.section("plan"), hosts)};
  training.sequence = section.count("sequence", 4096, {1, 1 << 26});
  training.micro_batch = section.count("micro_batch", 1, {1, 1 << 12});
  training.batch = section.count(
      "batch", training.micro_batch * training.plan.dp * training.plan.pp, {1, 1 << 28});
  training.steps = section.count("steps", 1, {1, 1000});
  training.fused = section.count("fuse", 1, {1, training.model.layers});
  training.value_bytes = section.bytes("value_size", 2, {1, 8});
  training.gradient_bytes = section.bytes("gradient_size", training.value_bytes, {1, 8});
  read_overlap(section, training);

  Section& npu = section.section("npu");
  constexpr std::int64_t kTera = 1'000'000'000'000;
  const std::int64_t peak =
      npu.quantity("flops", kFlops, 1000 * kTera, {kTera / 1000, 1'000'000 * kTera});
  training.flops = static_cast<double>(peak) * npu.number("efficiency", 0.5, {0.001, 1});
  training.memory = kNoMemoryLimit;
  if (npu.has("memory"))
    training.memory = npu.quantity("memory", kBytes, kRequired, {1, kNoMemoryLimit});
  return training;
}

}  // namespace weft
