// Two hosts, as perftest's write_bw and write_lat run them. Each message of the first is a lap, and
// each round trip of the second.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "jobs/job_keys.hpp"
#include "jobs/job_reader.hpp"

namespace weft {
namespace {

/// Finding the peak takes its square.
constexpr int kMostIterations = 20'000;

const KeyTable kTable{"perftest", {"scenario.traffic", "traffic.jobs"}};
const ChoiceKey kPerftest{kTable, "perftest", kRequired, {"bandwidth", "latency"}, "The test."};
const QuantityKey kSize{kTable,
                        "size",
                        kBytes,
                        Rule{"64KiB; 2B for latency"},
                        {1, kMaxTransferBytes},
                        "The size of a message, or several as for a collective.",
                        {.list = true, .map = true}};
const WholeKey kIterations{
    kTable, "iterations", 1000, {1, kMostIterations}, "The messages of each size."};
const WholeKey kTxDepth{
    kTable,
    "tx_depth",
    128,
    {1, 16384},
    "For bandwidth: the sends that have not ended. With no acknowledgements one ends as it "
    "leaves, as on an unreliable connection."};

struct Test {
  std::vector<std::int64_t> sizes;
  int iterations;
  int depth;  // 0 for latency

  int laps() const { return static_cast<int>(sizes.size()) * iterations; }
  std::int64_t size_of(int lap) const { return sizes[lap / iterations]; }
};

/// A test of latency: each of two ranks sends when the other's message has come.
class PingPong final : public Program {
 public:
  PingPong(Test test, int rank) : test_(std::move(test)), rank_(rank) {}

  void unfold(WorkGraph& graph, OperationId ended) override {
    if (ended != awaited_) return;
    const bool asks = rank_ == 0;
    if (asks ? lap_ < test_.laps() : lap_ > 0) {
      graph.add_after({.kind = Action::send,
                       .peer = 1 - rank_,
                       .bytes = test_.size_of(asks ? lap_ : lap_ - 1),
                       .opens = asks ? lap_ : kNoLap},
                      {});
    }
    if (lap_ == test_.laps()) return;
    awaited_ = graph.add_after(
        {.kind = Action::receive, .peer = 1 - rank_, .closes = asks ? lap_ : kNoLap}, {});
    ++lap_;
  }

 private:
  Test test_;
  int rank_;
  int lap_ = 0;
  OperationId awaited_ = kNoOperation;
};

/// A test of bandwidth, which keeps `depth` sends going. The receiver says when it has all of one
/// size.
class Flood final : public Program {
 public:
  Flood(Test test, int rank) : test_(std::move(test)), rank_(rank) {}

  void unfold(WorkGraph& graph, OperationId ended) override {
    if (ended != kNoOperation) --going_;
    if (going_ == 0 && lap_ == last_ && last_ < test_.laps()) last_ += test_.iterations;
    while (going_ < test_.depth && lap_ < last_) {
      const OperationId id =
          graph.add_after(rank_ == 0 ? Operation{.kind = Action::send,
                                                 .peer = 1,
                                                 .bytes = test_.size_of(lap_),
                                                 .opens = lap_}
                                     : Operation{.kind = Action::receive, .closes = lap_},
                          {});
      ++going_;
      if (++lap_ < last_ || last_ == test_.laps()) continue;
      graph.add_after(
          {.kind = rank_ == 0 ? Action::receive : Action::send, .peer = 1 - rank_, .bytes = 1},
          {id});
      ++going_;
    }
  }

 private:
  Test test_;
  int rank_;
  int lap_ = 0;
  int last_ = 0;  // of this size
  int going_ = 0;
};

std::vector<double> bandwidth_figures(std::span<const Lap> laps, std::int64_t size) {
  const auto ns_each = [&](std::size_t first, std::size_t last) {
    return in_ns(laps[last].finish - laps[first].start) / static_cast<double>(last - first + 1);
  };
  const double mean = ns_each(0, laps.size() - 1);
  double least = mean;
  for (std::size_t first = 0; first < laps.size(); ++first) {
    for (std::size_t last = first; last < laps.size(); ++last)
      least = std::min(least, ns_each(first, last));
  }
  const double bits = 8 * static_cast<double>(size);
  return {bits / least, bits / mean, 1000 / mean};
}

std::vector<double> latency_figures(std::span<const Lap> laps, std::int64_t /*size*/) {
  std::vector<double> us;
  for (const Lap& lap : laps) us.push_back(in_ns(lap.finish - lap.start) / 2000);
  std::ranges::sort(us);
  const auto count = static_cast<double>(us.size());
  const auto at = [&](double share) {
    return us[static_cast<std::size_t>(std::ceil(share * count)) - 1];
  };
  const double mean = std::reduce(us.begin(), us.end()) / count;
  double squares = 0;
  for (const double each : us) squares += (each - mean) * (each - mean);
  return {us.front(), us.back(), at(0.5), mean, std::round(1e9 * std::sqrt(squares / count)) / 1e9,
          at(0.99),   at(0.999)};
}

std::vector<Job::Row> results(const Test& test, const Job& /*job*/, const Job::Times& times) {
  using Names = std::vector<const char*>;
  const Names names = test.depth != 0 ? Names{"bw_peak_gbps", "bw_average_gbps", "msg_rate_mpps"}
                                      : Names{"t_min_us",   "t_max_us", "t_typical_us", "t_avg_us",
                                              "t_stdev_us", "p99_us",   "p999_us"};
  std::vector<Job::Row> rows;
  for (const std::int64_t size : test.sizes) {
    const auto laps = std::span(times.laps).subspan(rows.size() * test.iterations, test.iterations);
    const auto figures = laps.back().ends == 0
                             ? std::vector<double>()
                             : (test.depth != 0 ? bandwidth_figures : latency_figures)(laps, size);
    Job::Row& row = rows.emplace_back(Job::Row{{"bytes", size}, {"iterations", test.iterations}});
    for (std::size_t index = 0; index < names.size(); ++index)
      row.emplace_back(names[index], figures.empty() ? Job::Figure() : figures[index]);
  }
  return rows;
}

void read(Section& section, const Topology& topology, Job& job) {
  const bool floods = section.read_index(kPerftest) == 0;
  keep_hosts(section, topology, job, 2, "the number that a test takes is");
  const Test test{read_sizes(section, kSize, floods ? 65536 : 2), section.read(kIterations),
                  section.read(kTxDepth) * (floods ? 1 : 0)};
  if (!floods) section.ignore(kTxDepth, "a latency test has one message at a time");

  job.kind = floods ? "bandwidth" : "latency";
  job.uses_library = false;
  job.needs_host = true;
  job.activities = {{"messages"}};
  job.hides_sends = section.read(keys::job::kHideable);
  job.slots = std::max(job.slots, test.depth);
  for (const std::int64_t size : test.sizes) {
    job.count_sends(0, 1, size, test.iterations);
    if (!floods) job.count_sends(1, 0, size, test.iterations);
  }
  if (floods && test.sizes.size() > 1) job.count_sends(1, 0, 1, std::ssize(test.sizes) - 1);
  job.laps = test.laps();
  job.shown_ranks.clear();
  job.program = [=](int rank) -> std::unique_ptr<Program> {
    if (floods) return std::make_unique<Flood>(test, rank);
    return std::make_unique<PingPong>(test, rank);
  };
  job.results = std::bind_front(results, test);
}

const bool kAdded = JobKinds::add("perftest", read);

}  // namespace
}  // namespace weft
