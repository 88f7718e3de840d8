// A step as a workload graph, unfolded a layer at a time. The pipeline runs one forward and one
// backward pass in turn (1F1B).

#include <algorithm>
#include <cmath>

#include "training/training_job.hpp"

namespace weft {
namespace {

constexpr int kMostShownRanks = 8;
enum Tag : std::uint8_t { kActivationsTag, kGradientsTag };

/// What all of a job's ranks share.
struct Script {
  Training training;
  Passes passes;
  double scale;
  std::int64_t boundary_bytes;
  std::vector<std::array<int, kTeams.size()>> groups;  // by rank and team
  std::map<std::pair<int, Task>, int> calls;           // by group and task, at full size
};

/// The operations of one rank in each training step.
class StepProgram final : public Program {
 public:
  StepProgram(std::shared_ptr<const Script> script, int rank)
      : script_(std::move(script)),
        training_(script_->training),
        passes_(script_->passes),
        rank_(rank),
        stage_(training_.plan.place(rank, Split::pp)) {
    averages_.fill(kNoOperation);
  }

  void unfold(WorkGraph& graph, OperationId ended) override {
    if (ended != last_ || step_ == training_.steps) return;
    graph_ = &graph;
    if (pass_ == 2 * training_.micro_batches()) return end_step();
    const bool ends_pass = layer_ + 1 == training_.fused_layers_of(stage_);
    goes_forwards() ? forward_layer(layer_ == 0, ends_pass)
                    : backward_layer(layer_ == 0, ends_pass);
    layer_ = ends_pass ? 0 : layer_ + 1;
    pass_ += ends_pass ? 1 : 0;
  }

 private:
  bool is_first_stage() const { return stage_ == 0; }
  bool is_last_stage() const { return stage_ == training_.plan.pp - 1; }

  /// A stage starts with a forward pass for each stage after it, and ends with as many backward.
  bool goes_forwards() const {
    const int ahead = std::min(training_.plan.pp - 1 - stage_, training_.micro_batches());
    if (pass_ < ahead) return true;
    return pass_ < 2 * training_.micro_batches() - ahead && (pass_ - ahead) % 2 == 0;
  }

  void forward_layer(bool begins_pass, bool ends_pass) {
    if (begins_pass && !is_first_stage())
      last_ = then(boundary(Action::receive, -1, kActivationsTag));
    for (const Block& block : passes_.forward) run(block);
    if (!ends_pass) return;
    if (is_last_stage()) return run({{Work::forward, passes_.output_seconds}});
    then(boundary(Action::send, 1, kActivationsTag));
  }

  void backward_layer(bool begins_pass, bool ends_pass) {
    if (begins_pass && is_last_stage()) {
      run({{Work::backward, 2 * passes_.output_seconds}});
      average(passes_.embedding_gradients);
    } else if (begins_pass) {
      last_ = then(boundary(Action::receive, 1, kGradientsTag));
    }
    for (const Block& block : passes_.backward) run(block);
    if (ends_pass && !is_first_stage()) then(boundary(Action::send, -1, kGradientsTag));
    average(passes_.gradients);
    if (ends_pass && is_first_stage()) average(passes_.embedding_gradients);
  }

  void end_step() {
    last_ = graph_->add({.closes = step_++}, averages_, {});
    pass_ = 0;
  }

  /// A collective that overlaps starts with its block, and has to end before the next.
  void run(const Block& block) {
    const OperationId start = last_;
    std::vector<OperationId> ends;
    std::map<Team, OperationId> latest;
    for (const Piece& piece : block) {
      if (piece.computes() || !training_.overlaps(piece.work)) {
        last_ = then(operation_of(piece));
        continue;
      }
      OperationId& earlier = latest.try_emplace(piece.team, start).first->second;
      ends.push_back(earlier = graph_->add_after(operation_of(piece), {earlier}));
    }
    if (ends.empty()) return;
    ends.push_back(last_);
    last_ = graph_->add({}, ends, {});
  }

  void average(const Block& gradients) {
    if (pass_ + 1 != 2 * training_.micro_batches()) return;
    for (const Piece& piece : gradients) {
      OperationId& earlier = averages_[static_cast<int>(piece.team)];
      earlier = graph_->add_after(operation_of(piece), {last_, earlier});
      if (!training_.overlaps(Work::dp)) last_ = earlier;
    }
  }

  OperationId then(const Operation& operation) { return graph_->add_after(operation, {last_}); }

  Operation operation_of(const Piece& piece) const {
    const auto activity = static_cast<std::uint8_t>(piece.work);
    if (piece.computes()) {
      return {.kind = Action::compute,
              .activity = activity,
              .duration = Time{std::llround(piece.seconds * 1e12 / script_->scale)}};
    }
    const int group = script_->groups[rank_][static_cast<int>(piece.team)];
    return {.kind = Action::collective,
            .activity = activity,
            .call = script_->calls.at({group, piece.task})};
  }

  Operation boundary(Action kind, int stages_on, Tag tag) const {
    return {.kind = kind,
            .activity = static_cast<std::uint8_t>(Work::pp),
            .peer = rank_ + stages_on * training_.plan.step(Split::pp),
            .bytes = script_->boundary_bytes,
            .tag = tag};
  }

  std::shared_ptr<const Script> script_;
  const Training& training_;
  const Passes& passes_;
  int rank_;
  int stage_;
  int step_ = 0;
  int pass_ = 0;
  int layer_ = 0;
  WorkGraph* graph_ = nullptr;
  OperationId last_ = kNoOperation;                    // that the next computation waits for
  std::array<OperationId, kTeams.size()> averages_{};  // the latest of each team
};

void add_calls(int stage, const Block& pieces, std::int64_t times, const WorkAlgorithms& algorithms,
               Script& script, Job& job) {
  const Training& training = script.training;
  for (const Piece& piece : pieces) {
    if (piece.computes() || times == 0) continue;
    const auto work = static_cast<int>(piece.work);
    const auto team = static_cast<int>(piece.team);
    for (const std::vector<int>& ranks : training.plan.teams(piece.team, stage)) {
      if (script.groups[ranks.front()][team] < 0) {
        for (const int rank : ranks)
          script.groups[rank][team] = static_cast<int>(job.groups.size());
        job.groups.push_back({ranks, work, training.overlaps(piece.work)});
      }
      const int group = script.groups[ranks.front()][team];
      const auto [call, is_new] =
          script.calls.emplace(std::pair(group, piece.task), job.calls.size());
      if (is_new) {
        job.calls.push_back({group,
                             {piece.task.kind, job.scaled(piece.task.bytes)},
                             where_it_can(algorithms[work], piece.task.kind)});
      }
      job.calls[call->second].times += times * training.steps;
    }
  }
}

}  // namespace

void add_steps(const Training& training, const WorkAlgorithms& algorithms, Job& job) {
  const ParallelPlan& plan = training.plan;
  const auto script = std::make_shared<Script>(Script{training, Passes(training), job.scale});
  const Passes& passes = script->passes;
  script->boundary_bytes = job.scaled(passes.boundary_bytes);
  script->groups.assign(job.ranks(), {-1, -1, -1, -1, -1});
  for (const std::string& name : work_names())
    job.activities.push_back({name, job.activities.size() < 2});

  for (int stage = 0; stage < plan.pp; ++stage) {
    const std::int64_t layers = training.fused_layers_of(stage);
    const int embeddings = (stage == 0 ? 1 : 0) + (stage == plan.pp - 1 ? 1 : 0);
    for (const Block& block :
         {passes.forward[0], passes.forward[1], passes.backward[0], passes.backward[1]})
      add_calls(stage, block, layers * training.micro_batches(), algorithms, *script, job);
    add_calls(stage, passes.gradients, layers, algorithms, *script, job);
    add_calls(stage, passes.embedding_gradients, embeddings, algorithms, *script, job);
  }
  job.activity_of_sends = static_cast<int>(Work::pp);
  const int onward = plan.step(Split::pp);
  const std::int64_t crossings = std::int64_t{training.micro_batches()} * training.steps;
  for (int rank = 0; rank < job.ranks(); ++rank) {
    if (plan.place(rank, Split::pp) == 0) continue;
    job.count_sends(rank - onward, rank, script->boundary_bytes, crossings);
    job.count_sends(rank, rank - onward, script->boundary_bytes, crossings);
  }

  job.laps = training.steps;
  const int shown = std::min(plan.pp, kMostShownRanks);
  for (int index = 1; index < shown; ++index)
    job.shown_ranks.push_back(index * (plan.pp - 1) / (shown - 1) * onward);
  job.program = [script](int rank) { return std::make_unique<StepProgram>(script, rank); };
}

}  // namespace weft
