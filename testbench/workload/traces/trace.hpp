#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "input/text_file.hpp"
#include "jobs/job_reader.hpp"

namespace weft {

/// A workload graph as a file gives it, at full size.
struct Trace {
  static constexpr std::size_t kMostNodes = 1 << 24;
  /// Its activities.
  enum Work : std::uint8_t { compute, cpu, memory, collective, messages };

  struct Node {
    Operation operation;  ///< a collective's `call` is one of its rank's `collectives`, until they
                          ///< are joined
    std::string name;
    int line = 0;
  };
  struct Edge {
    int earlier;
    int later;
    bool needs_only_start = false;
  };
  struct Joining {
    std::string group;  ///< empty for all ranks
    Collective kind;
    std::int64_t input_bytes;  ///< of this rank
    std::optional<int> root;   ///< a rank
  };
  /// A file's tags may have 64 bits, and a message carries 32, so an operation has its tag's
  /// number.
  class Tags {
   public:
    std::int64_t number_of(std::uint64_t tag) {
      const auto [found, is_new] = numbers_.try_emplace(tag, tags_.size());
      if (is_new) tags_.push_back(tag);
      return found->second;
    }
    std::uint64_t tag_of(std::int64_t number) const { return tags_[number & ~kPrivateTag]; }

   private:
    std::unordered_map<std::uint64_t, int> numbers_;
    std::vector<std::uint64_t> tags_;
  };
  struct Rank {
    Location file;
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::vector<Joining> collectives;

    Location where(int node) const { return {file.file, nodes[node].line}; }
  };

  std::vector<Rank> ranks;
  Tags tags;
  /// The groups whose members the files list. Any other has the ranks that use it.
  std::map<std::string, std::vector<int>> groups;
  bool uses_library =
      true;  ///< otherwise its sends are a NIC's, and it has the library's time itself
  /// Where files are all that tell how many ranks there are: the one that another would have.
  std::string next_file;

  /// Names a node, as in "l2 (recv from 3)".
  std::string describe(int rank, int node) const;
};

/// Another tool's way to write a trace.
struct TraceFormat {
  /// Whether a path has this format, by its name and, for a file, its first bytes.
  bool (*recognises)(const TextFile& start);
  /// `section` may have keys of the format's own. Throws `InputError`.
  Trace (*read)(const std::filesystem::path& file, Section& section);
};
using TraceFormats = Registry<TraceFormat>;

// The steps from a trace to a job. All throw `InputError`.

/// The one that the section's `file` names.
Trace load_trace(Section& section);

/// The nodes in the order of the file, but each after all that it waits for.
std::vector<int> in_file_order(const Trace::Rank& rank);

/// By rank and node, a number that all the parts of one collective share. In a group they rise in
/// the order of the files.
using CollectiveNumbers = std::vector<std::map<int, int>>;
/// Makes the job's groups and calls. The i-th collective of a group is the same on all its ranks.
CollectiveNumbers join_collectives(Trace& trace, const std::string& algorithm, Section& section,
                                   Job& job);
/// Refuses a receive that no send is left for.
void count_messages(const Trace& trace, Section& section);
/// Runs it with rough times, in which each rank sends at `rate`. Refuses operations that wait for
/// each other, and makes each collective wait for the one that its group has run before it.
void dry_run(Trace& trace, const CollectiveNumbers& collectives, const Job& job, Rate rate);
/// Puts each rank's nodes after all that they wait for, and its edges in the order of the nodes
/// that wait. It has no cycle.
void sort_nodes(Trace& trace);

/// Names one node of a trace.
struct NodeId {
  int rank;
  int node;

  auto operator<=>(const NodeId&) const = default;
};

void for_each_node(const Trace& trace, auto visit) {
  for (int rank = 0; rank < std::ssize(trace.ranks); ++rank) {
    for (int node = 0; const Trace::Node& each : trace.ranks[rank].nodes)
      visit(NodeId{rank, node++}, each.operation);
  }
}

/// What a send or a receive says of its message.
struct Envelope {
  int to;
  int from;
  std::int64_t tag;

  static Envelope of(int rank, const Operation& operation) {
    return operation.kind == Action::send ? Envelope{operation.peer, rank, operation.tag}
                                          : Envelope{rank, operation.peer, operation.tag};
  }
  auto operator<=>(const Envelope&) const = default;
};

}  // namespace weft
