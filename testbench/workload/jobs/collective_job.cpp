// One collective at each of some sizes, as nccl-tests runs it.

#include <fmt/ranges.h>

#include "jobs/job_keys.hpp"
#include "jobs/job_reader.hpp"

namespace weft {
namespace {

constexpr int kElementBytes = 4;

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
    kTable, "root", 0, {0, kMaxHosts - 1}, "The rank that is the root, where there is one."};
const WholeKey kIterations{
    kTable, "iterations", 1, {1, 1'000'000}, "How often it runs at each size, back to back."};

/// The program of a job that repeats one collective. The job's calls are the sizes in order, and
/// last the barrier that parts them.
class Repetition final : public Program {
 public:
  Repetition(int sizes, int iterations) : sizes_(sizes), iterations_(iterations) {}

  void unfold(WorkGraph& graph, OperationId /*ended*/) override {
    if (done_ == iterations_) {
      done_ = 0;
      if (++size_ < sizes_) graph.add_after({.kind = Action::collective, .call = sizes_}, {});
      return;
    }
    ++done_;
    graph.add_after({.kind = Action::collective,
                     .call = size_,
                     .opens = size_,
                     .closes = done_ == iterations_ ? size_ : kNoLap},
                    {});
  }

 private:
  int sizes_;
  int iterations_;
  int size_ = 0;
  int done_ = 0;
};

Job::Row row_of(const Job& job, int index, std::int64_t size, const Lap& lap) {
  Task task = job.calls[index].task;
  task.bytes = size;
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
  if (job.software) row.emplace_back("protocol", name_of(job.kernels[index].protocol));
  return row;
}

std::vector<Job::Row> results(const std::vector<std::int64_t>& sizes, const Job& job,
                              const Job::Times& times) {
  std::vector<Job::Row> rows;
  rows.reserve(times.laps.size());
  for (const Lap& lap : times.laps)
    rows.push_back(row_of(job, static_cast<int>(rows.size()), sizes[rows.size()], lap));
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
  const int iterations = section.read(kIterations);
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
  if (job.laps > 1) job.calls.push_back({0, {Collective::barrier}, "auto", job.laps - 1});
  job.shown_ranks.clear();
  job.program = [=, laps = job.laps](int /*rank*/) {
    return std::make_unique<Repetition>(laps, iterations);
  };
  job.results = std::bind_front(results, sizes);
}

const bool kAdded = JobKinds::add("collective", read);

}  // namespace
}  // namespace weft
