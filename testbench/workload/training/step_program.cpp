// A step as a workload graph, unfolded a layer at a time.

#include <algorithm>
#include <cmath>

#include "training/pipeline.hpp"
#include "training/training_job.hpp"

namespace weft {
namespace {

constexpr int kMostShownRanks = 8;
enum Tag : std::uint8_t { kActivationsTag, kGradientsTag };

/// What all of a job's ranks share.
struct Script {
  Training training;
  std::vector<double> loads;  // these two by place among the `ep` ranks
  std::vector<Passes> passes;
  double scale;
  std::int64_t boundary_bytes;
  std::vector<std::array<int, kTeams.size()>> groups;       // by rank and team
  std::map<std::tuple<int, Task, Call::Sized>, int> calls;  // by group and task, at full size

  const Passes& passes_of(int rank) const {
    const std::vector<int> team = training.plan.team_of(rank, Team::ep);
    return passes[std::ranges::find(team, rank) - team.begin()];
  }
};

/// The operations of one rank in each training step.
class StepProgram final : public Program {
 public:
  StepProgram(std::shared_ptr<const Script> script, int rank)
      : script_(std::move(script)),
        training_(script_->training),
        passes_(script_->passes_of(rank)),
        rank_(rank),
        order_{training_.plan.place(rank, Split::pp), training_.plan.pp, training_.plan.interleave,
               training_.micro_batches()} {
    among_replicas_.fill(kNoOperation);
  }

  void unfold(WorkGraph& graph, OperationId ended) override {
    if (ended != last_ || step_ == training_.steps) return;
    graph_ = &graph;
    if (passes_done_ == order_.passes()) return end_step();
    pass_ = order_.pass(passes_done_);
    const bool ends_pass = layer_ + 1 == training_.fused_layers_of(order_.stage) / order_.chunks;
    pass_.goes_forwards ? forward_layer(layer_ == 0, ends_pass)
                        : backward_layer(layer_ == 0, ends_pass);
    layer_ = ends_pass ? 0 : layer_ + 1;
    passes_done_ += ends_pass ? 1 : 0;
  }

 private:
  bool has_first_layers() const { return order_.stage == 0 && pass_.chunk == 0; }
  bool has_last_layers() const {
    return order_.stage == order_.stages - 1 && pass_.chunk == order_.chunks - 1;
  }
  /// Unless the weights themselves are sharded, they are gathered once after the optimiser's step.
  bool gathers_weights() const {
    return training_.plan.zero == 3 || (pass_.goes_forwards && pass_.micro_batch == 0);
  }

  void forward_layer(bool begins_pass, bool ends_pass) {
    if (begins_pass && has_first_layers()) await_weights(gather(passes_.embedding));
    if (begins_pass) next_weights_ = gather(passes_.layer);
    if (begins_pass && !has_first_layers())
      last_ = then(boundary(Action::receive, -1, kActivationsTag));
    begin_layer(ends_pass);
    for (const Block& block : passes_.forward) run(block);
    if (!ends_pass) return;
    if (!has_last_layers())
      return static_cast<void>(then(boundary(Action::send, 1, kActivationsTag)));
    await_weights(gather(passes_.embedding));
    run({{Work::forward, passes_.output_seconds}});
  }

  /// The output layer's weights are still at hand from its forward pass.
  void backward_layer(bool begins_pass, bool ends_pass) {
    if (begins_pass) next_weights_ = gather(passes_.layer);
    if (begins_pass && has_last_layers()) {
      run({{Work::backward, 2 * passes_.output_seconds}});
      reduce_gradients(passes_.embedding);
    } else if (begins_pass) {
      last_ = then(boundary(Action::receive, 1, kGradientsTag));
    }
    begin_layer(ends_pass);
    for (const Block& block : passes_.backward) run(block);
    if (ends_pass && !has_first_layers()) then(boundary(Action::send, -1, kGradientsTag));
    reduce_gradients(passes_.layer);
    if (ends_pass && has_first_layers()) reduce_gradients(passes_.embedding);
  }

  /// The next layer's weights come while this one runs.
  void begin_layer(bool ends_pass) {
    await_weights(std::exchange(next_weights_, {}));
    if (!ends_pass) next_weights_ = gather(passes_.layer);
  }

  void await_weights(std::vector<OperationId> gathers) {
    if (gathers.empty()) return;
    gathers.push_back(last_);
    last_ = graph_->add({}, gathers, {});
  }

  void end_step() {
    last_ = graph_->add({.closes = step_++}, among_replicas_, {});
    passes_done_ = 0;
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

  std::vector<OperationId> gather(const Passes::Replicas& weights) {
    return gathers_weights() ? run_among_replicas(weights.gather_weights)
                             : std::vector<OperationId>();
  }

  /// Gradients that are not sharded add up on the rank until the last micro-batch.
  void reduce_gradients(const Passes::Replicas& weights) {
    if (training_.plan.zero >= 2 || pass_.micro_batch + 1 == order_.micro_batches)
      run_among_replicas(weights.reduce_gradients);
  }

  std::vector<OperationId> run_among_replicas(const Block& collectives) {
    std::vector<OperationId> added;
    for (const Piece& piece : collectives) {
      OperationId& earlier = among_replicas_[static_cast<int>(piece.team)];
      added.push_back(earlier = graph_->add_after(operation_of(piece), {last_, earlier}));
      if (!training_.overlaps(Work::dp)) last_ = earlier;
    }
    return added;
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
            .call = script_->calls.at({group, piece.task, piece.sized})};
  }

  Operation boundary(Action kind, int stages_on, Tag tag) const {
    return {.kind = kind,
            .activity = static_cast<std::uint8_t>(Work::pp),
            .peer = training_.plan.stages_on(rank_, stages_on),
            .bytes = script_->boundary_bytes,
            .tag = tag};
  }

  std::shared_ptr<const Script> script_;
  const Training& training_;
  const Passes& passes_;
  int rank_;
  StageOrder order_;
  StageOrder::Pass pass_{};
  int step_ = 0;
  int passes_done_ = 0;
  int layer_ = 0;
  WorkGraph* graph_ = nullptr;
  OperationId last_ = kNoOperation;                          // that the next computation waits for
  std::array<OperationId, kTeams.size()> among_replicas_{};  // the latest of each team
  std::vector<OperationId> next_weights_;                    // that are being gathered
};

/// Makes a job's groups, and counts the collectives that each will call.
class Announcer {
 public:
  Announcer(const WorkAlgorithms& algorithms, Script& script, Job& job)
      : algorithms_(algorithms), script_(script), training_(script.training), job_(job) {}

  void add_stage(int stage) {
    const ParallelPlan& plan = training_.plan;
    const std::int64_t layers = training_.fused_layers_of(stage);
    const int embeddings = (stage == 0 ? 1 : 0) + (stage == plan.pp - 1 ? 1 : 0);
    const std::int64_t passes = training_.micro_batches();
    for (const auto way : {&Passes::forward, &Passes::backward}) {
      for (std::size_t index = 0; index < (script_.passes.front().*way).size(); ++index)
        add(
            stage, [&](const Passes& own) -> const Block& { return (own.*way)[index]; },
            layers* passes);
    }
    const auto add_replicas = [&](Passes::Replicas Passes::* weights, std::int64_t count,
                                  int gathers) {
      add(
          stage, [&](const Passes& own) -> const Block& { return (own.*weights).gather_weights; },
          count*(plan.zero == 3 ? gathers * passes : 1));
      add(
          stage, [&](const Passes& own) -> const Block& { return (own.*weights).reduce_gradients; },
          count*(plan.zero >= 2 ? passes : 1));
    };
    add_replicas(&Passes::layer, layers, 2);
    add_replicas(&Passes::embedding, embeddings, 1);
  }

 private:
  /// Every rank's block has the same pieces, but for their sizes.
  void add(int stage, auto block_of, std::int64_t times) {
    const Block& pieces = block_of(script_.passes.front());
    for (std::size_t index = 0; index < pieces.size() && times != 0; ++index) {
      if (pieces[index].computes()) continue;
      for (const std::vector<int>& ranks : training_.plan.teams(pieces[index].team, stage))
        call_of(ranks, block_of(script_.passes_of(ranks.front()))[index]).times +=
            times * training_.steps;
    }
  }

  Call& call_of(const std::vector<int>& ranks, const Piece& piece) {
    const auto work = static_cast<int>(piece.work);
    const auto team = static_cast<int>(piece.team);
    if (script_.groups[ranks.front()][team] < 0) {
      for (const int rank : ranks)
        script_.groups[rank][team] = static_cast<int>(job_.groups.size());
      const bool overlaps = training_.overlaps(piece.work);
      job_.groups.push_back(
          {ranks, work, overlaps, overlaps && piece.work == Work::dp && training_.plan.zero == 0});
    }
    const int group = script_.groups[ranks.front()][team];
    const auto [call, is_new] =
        script_.calls.emplace(std::tuple(group, piece.task, piece.sized), job_.calls.size());
    if (!is_new) return job_.calls[call->second];
    // Where ranks relay nothing, each message can have a size of its own.
    const bool is_even = piece.sized == Call::Sized::evenly;
    return job_.calls.emplace_back(
        Call{.group = group,
             .task = {piece.task.kind, job_.scaled(piece.task.bytes)},
             .algorithm = is_even ? where_it_can(algorithms_[work], piece.task.kind) : "direct",
             .sized = piece.sized,
             .loads = is_even ? std::vector<double>() : script_.loads});
  }

  const WorkAlgorithms& algorithms_;
  Script& script_;
  const Training& training_;
  Job& job_;
};

}  // namespace

void add_steps(const Training& training, const WorkAlgorithms& algorithms, Job& job) {
  const ParallelPlan& plan = training.plan;
  const auto script =
      std::make_shared<Script>(Script{training, training.expert_loads(), {}, job.scale});
  for (const double load : script->loads) script->passes.emplace_back(training, load);
  script->boundary_bytes = job.scaled(script->passes.front().boundary_bytes);
  script->groups.assign(job.ranks(), {-1, -1, -1, -1, -1});
  for (const std::string& name : work_names())
    job.activities.push_back({name, job.activities.size() < 2});

  Announcer announcer(algorithms, *script, job);
  for (int stage = 0; stage < plan.pp; ++stage) announcer.add_stage(stage);
  job.activity_of_sends = static_cast<int>(Work::pp);
  for (int rank = 0; rank < job.ranks(); ++rank) {
    const int chunks = plan.interleave - (plan.place(rank, Split::pp) == 0 ? 1 : 0);
    const std::int64_t crossings = std::int64_t{chunks} * training.micro_batches() * training.steps;
    if (crossings == 0) continue;
    job.count_sends(plan.stages_on(rank, -1), rank, script->boundary_bytes, crossings);
    job.count_sends(rank, plan.stages_on(rank, -1), script->boundary_bytes, crossings);
  }

  job.laps = training.steps;
  const int shown = std::min(plan.pp, kMostShownRanks);
  for (int index = 1; index < shown; ++index)
    job.shown_ranks.push_back(index * (plan.pp - 1) / (shown - 1) * plan.step(Split::pp));
  job.program = [script](int rank) { return std::make_unique<StepProgram>(script, rank); };
}

}  // namespace weft
