#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "input/text_file.hpp"
#include "jobs/job_reader.hpp"
#include "system/paged_file.hpp"

namespace weft {

/// A workload graph as a file gives it, at full size. Each rank is stored in pages as it is read,
/// so that no step needs more than one of them in memory.
struct Trace {
  static constexpr std::size_t kMostNodes = 1 << 24;
  /// Its activities.
  enum Work : std::uint8_t { compute, cpu, memory, collective, messages };

  struct Node {
    Operation operation;  ///< a collective's `call` is one of its rank's `collectives`, until they
                          ///< are joined
    PagedArray<char> name;
    int line = 0;
    // The later steps fill these in.
    int meeting = 0;          ///< a number that all the parts of one collective share
    int first_successor = 0;  ///< among the dry run's edges
    int needed = 0;           ///< of its rank's nodes, once it has ended

    std::string title() const {
      const std::vector<char> text = name.load();
      return {text.begin(), text.end()};
    }
  };
  struct Edge {
    int earlier;
    int later;
    bool needs_only_start = false;
  };
  struct Joining {
    int group;  ///< from `group_number`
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
  };
  struct StoredRank {
    Location file;
    PagedArray<Node> nodes;
    PagedArray<Edge> edges;
    PagedArray<Joining> collectives;
    int first_needed = 0;  ///< of its nodes, at the start

    Rank load() const { return {file, nodes.load(), edges.load(), collectives.load()}; }
    Location where(int node) const { return {file.file, nodes[node].line}; }
  };

  std::unique_ptr<PagedFile> pages = std::make_unique<PagedFile>();
  std::vector<StoredRank> ranks;
  std::map<std::string, int> group_numbers;
  Tags tags;
  /// The groups whose members the files list. Any other has the ranks that use it.
  std::map<std::string, std::vector<int>> groups;
  bool uses_library =
      true;  ///< otherwise its sends are a NIC's, and it has the library's time itself
  /// Where files are all that tell how many ranks there are: the one that another would have.
  std::string next_file;

  PagedArray<char> store_name(std::string_view name) const { return {*pages, name}; }
  StoredRank store(const Rank& rank) const;
  /// The name is empty for all ranks.
  int group_number(const std::string& name);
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

/// Makes the job's groups and calls. The i-th collective of a group is the same on all its ranks.
/// In a group, the numbers of meetings rise in the order of the files.
void join_collectives(Trace& trace, const std::string& algorithm, Section& section, Job& job);
/// Refuses a receive that no send is left for.
void count_messages(const Trace& trace, Section& section);
using EdgesByRank = std::vector<std::vector<Trace::Edge>>;
/// Runs it with rough times, in which each rank sends at `rate`. Refuses operations that wait for
/// each other. Its edges make each collective wait for the one that its group has run before it.
EdgesByRank dry_run(Trace& trace, const Job& job, Rate rate);
/// With some more edges, puts each rank's nodes after all that they wait for, and its edges in the
/// order of the nodes that wait. It has no cycle. Finds when each node is needed.
void sort_nodes(Trace& trace, const EdgesByRank& more);
/// Of a sorted trace: whether two equal receives of a rank are in no fixed order. It can be slow.
bool has_rival_receives(const Trace& trace);

/// Names one node of a trace.
struct NodeId {
  int rank;
  int node;

  auto operator<=>(const NodeId&) const = default;
};

void for_each_node(const Trace& trace, auto visit) {
  for (int rank = 0; rank < std::ssize(trace.ranks); ++rank) {
    const PagedArray<Trace::Node>& nodes = trace.ranks[rank].nodes;
    for (int node = 0; node < std::ssize(nodes); ++node)
      visit(NodeId{rank, node}, nodes[node].operation);
  }
}

/// `change` takes a rank's number and an operation.
void change_each_operation(Trace& trace, auto change) {
  for (int number = 0; Trace::StoredRank & rank : trace.ranks) {
    std::vector<Trace::Node> nodes = rank.nodes.load();
    for (Trace::Node& node : nodes) change(number, node.operation);
    rank.nodes.set(0, nodes);
    ++number;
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
  bool has_wildcard() const { return from == kAnyRank || tag == kAnyTag; }
  auto operator<=>(const Envelope&) const = default;
};

}  // namespace weft
