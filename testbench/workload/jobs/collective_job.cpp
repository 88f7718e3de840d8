// One collective at each of some sizes, as nccl-tests runs it.

#include <fmt/ranges.h>

#include "jobs/job_keys.hpp"
#include "jobs/job_reader.hpp"

namespace weft {
namespace {

constexpr int kElementBytes = 4;
constexpr std::int64_t kIterationsOfNcclTests = 20;
/// Repeating a collective beyond this would change its mean time little, and take long.
constexpr std::int64_t kMostRepeatedBytes = std::int64_t{256} << 20;

const KeyTable kTable{"collective", {"scenario.traffic", "traffic.jobs"}};
const ChoiceKey kCollective{kTable, "collective", kRequired,
                            [] { return std::vector<std::string>(collective_names()); },
                            "The operation."};
const QuantityKey kSize{
    kTable,
    "size",
    kBytes,
    Rule{"required, but for a barrier"},
    {1, kMaxTransferBytes},
    "The size of the largest buffer, as in nccl-tests. A list, or a range with the keys "
    "below, runs each in turn with a barrier between.",
    {.list = true, .map = true}};
const WholeKey kRoot{
    kTable, "root", 0, {0, kMaxRanks - 1}, "The rank that is the root, where there is one."};
const WholeKey kIterations{
    kTable,
    "iterations",
    Rule{"`auto`"},
    {1, 1'000'000},
    "How often it runs at each size, back to back. `auto` is 1, but for a collective with a root "
    "under [software](machines.md#software): that overlaps the next, so it runs 20 times as in "
    "nccl-tests, or as often as fits in 256 MiB.",
    {.words = "auto"}};

/// The program of a job that repeats one collective. The job's calls are the sizes in order, and
/// last the barrier that parts them.
class Repetition final : public Program {
 public:
  explicit Repetition(std::vector<std::int64_t> iterations)
      : iterations_(std::move(iterations)), sizes_(static_cast<int>(iterations_.size())) {}

  void unfold(WorkGraph& graph, OperationId /*ended*/) override {
    if (size_ == sizes_) return;
    if (done_ == iterations_[size_]) {
      done_ = 0;
      if (++size_ < sizes_) graph.add_after({.kind = Action::collective, .call = sizes_}, {});
      return;
    }
    ++done_;
    graph.add_after({.kind = Action::collective,
                     .call = size_,
                     .opens = size_,
                     .closes = done_ == iterations_[size_] ? size_ : kNoLap},
                    {});
  }

 private:
  std::vector<std::int64_t> iterations_;  // by size
  int sizes_;
  int size_ = 0;
  int done_ = 0;
};

void write_program(Job& job) {
  std::vector<std::int64_t> iterations;
  iterations.reserve(job.laps);
  for (int lap = 0; lap < job.laps; ++lap) iterations.push_back(job.calls[lap].times);
  job.program = [=](int /*rank*/) { return std::make_unique<Repetition>(iterations); };
}

void repeat_as_nccl_tests(Job& job) {
  for (int lap = 0; lap < job.laps; ++lap) {
    Call& call = job.calls[lap];
    const auto bytes = std::llround(static_cast<double>(call.task.bytes) * job.scale);
    call.times = std::clamp<std::int64_t>(kMostRepeatedBytes / bytes, 1, kIterationsOfNcclTests);
  }
  write_program(job);
}

Job::Row row_of(const Job& job, int index, Task task, const Lap& lap) {
  const std::int64_t iterations = job.calls[index].times;
  const bool is_split = task.kind != Collective::all_reduce && task.kind != Collective::broadcast &&
                        task.kind != Collective::reduce;
  Job::Figure time;
  Job::Figure algorithm_bandwidth;
  Job::Figure bus_bandwidth;
  if (lap.ends == job.ranks()) {
    const double ns = in_ns(lap.finish - lap.start) * job.scale / static_cast<double>(iterations);
    time = ns / 1000;
    algorithm_bandwidth = static_cast<double>(task.bytes) / ns;
    bus_bandwidth = static_cast<double>(task.bytes) / ns * bus_factor(task.kind, job.ranks());
  }
  Job::Row row{{"size_bytes", task.bytes},
               {"count", task.bytes / kElementBytes / (is_split ? job.ranks() : 1)},
               {"type", "float"},
               {"redop", reduces(task.kind) ? "sum" : "none"},
               {"root", has_root(task.kind) ? task.root : -1},
               {"time_us", time},
               {"algbw_gbyte_s", algorithm_bandwidth},
               {"busbw_gbyte_s", bus_bandwidth},
               {"wrong", {}},
               {"algorithm", job.schedules[index].algorithm()}};
  if (const auto& kernel = job.kernels[index])
    row.emplace_back("protocol", name_of(kernel->protocol));
  return row;
}

std::vector<Job::Row> results(const std::vector<std::int64_t>& sizes, int root, const Job& job,
                              const Job::Times& times) {
  std::vector<Job::Row> rows;
  rows.reserve(times.laps.size());
  for (const Lap& lap : times.laps)
    rows.push_back(row_of(job, static_cast<int>(rows.size()),
                          {job.calls.front().task.kind, sizes[rows.size()], root}, lap));
  return rows;
}

std::string read_able_algorithm(Section& section, Collective kind) {
  std::string algorithm = section.read(keys::schedule::kAlgorithm);
  if (where_it_can(algorithm, kind) == algorithm) return algorithm;
  std::vector<std::string> able = Algorithms::names();
  std::erase_if(able, [&](const std::string& name) { return where_it_can(name, kind) != name; });
  section.refuse(keys::schedule::kAlgorithm,
                 fmt::format("is {}, which has no {}; use auto, {}", algorithm, name_of(kind),
                             fmt::join(able, ", ")));
}

void read(Section& section, const Topology& /*topology*/, Job& job) {
  const auto kind = static_cast<Collective>(section.read_index(kCollective));
  if (job.ranks() < 2) section.refuse(kCollective, "needs two hosts or more");
  const std::string algorithm = read_able_algorithm(section, kind);
  const bool is_barrier = kind == Collective::barrier;
  if (is_barrier) section.ignore(kSize, "a barrier carries no data");
  const auto sizes =
      is_barrier ? std::vector<std::int64_t>{0} : read_sizes(section, kSize, kRequired);
  const int root = section.read_within(kRoot, {0, job.ranks() - 1});
  if (!has_root(kind)) section.ignore(kRoot, name_of(kind) + " has none");
  const bool is_auto = !section.has(kIterations) || section.peek(kIterations) == "auto";
  const int iterations = is_auto ? 1 : section.read(kIterations);
  if (is_auto) section.record(kIterations, "auto");
  if (is_auto && has_root(kind)) job.adapt_to_software = repeat_as_nccl_tests;
  read_slicing(section, job);
  read_scale(section, job);

  job.kind = name_of(kind);
  job.activities = {{"collective"}};
  job.groups = {{span_of(0, job.ranks()), 0, section.read(keys::job::kHideable)}};
  for (const std::int64_t size : sizes)
    job.calls.push_back({0,
                         {kind, is_barrier ? 0 : job.scaled(size), has_root(kind) ? root : 0},
                         algorithm,
                         iterations});
  job.laps = static_cast<int>(sizes.size());
  if (job.laps > 1)
    job.calls.push_back({.group = 0,
                         .task = {Collective::barrier},
                         .algorithm = "auto",
                         .times = job.laps - 1,
                         .uses_library = false});
  job.shown_ranks.clear();
  write_program(job);
  job.results = std::bind_front(results, sizes, root);
}

const bool kAdded = JobKinds::add("collective", read);

}  // namespace
}  // namespace weft
