#include "traces/streams.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Orders a rank's kernels as their GPU streams would.
class Launches {
 public:
  explicit Launches(Trace::Rank& rank) : rank_(rank) {}

  void add(int node, const Kernel& kernel) {
    Turns awaited;
    if (const auto last = last_.find(kernel.stream); last != last_.end()) awaited.insert(*last);
    for (const auto* extents : {&kernel.reads, &kernel.writes}) {
      for (const Extent& extent : *extents) add_writers(extent, kernel.stream, awaited);
    }
    for (const auto& [stream, turn] : awaited) rank_.edges.push_back({nodes_[turn], node});

    last_[kernel.stream] = nodes_.size();
    for (const Extent& extent : kernel.writes)
      writes_[extent.storage][kernel.stream][extent] = nodes_.size();
    nodes_.push_back(node);
  }

 private:
  /// By stream, a place among the launches. Those before it on that stream end sooner.
  using Turns = std::map<std::int64_t, std::size_t>;

  void add_writers(const Extent& used, std::int64_t own_stream, Turns& awaited) {
    for (const auto& [stream, writes] : writes_[used.storage]) {
      if (stream == own_stream) continue;
      for (const auto& [written, turn] : writes) {
        if (written.from >= used.to) break;
        if (written.to > used.from) awaited[stream] = std::max(awaited[stream], turn);
      }
    }
  }

  Trace::Rank& rank_;
  std::vector<int> nodes_;  // by turn
  Turns last_;
  /// The last turn to write each extent, by storage and stream.
  std::map<std::uint64_t, std::map<std::int64_t, std::map<Extent, std::size_t>>> writes_;
};

}  // namespace

void order_kernels(const std::map<int, Kernel>& kernels, Trace::Rank& rank) {
  if (kernels.empty()) return;
  Launches launches(rank);
  for (const int node : in_file_order(rank)) {
    if (const auto kernel = kernels.find(node); kernel != kernels.end())
      launches.add(node, kernel->second);
  }
}

}  // namespace weft
