// NCCL ranks algorithms and protocols by a fixed model of its own: a latency, and the size over a
// bandwidth. The figures here are that model's, in version 2.30.7. They decide only what runs; what
// it then costs is simulated.

#include "software/nccl_choice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace weft {
namespace {

constexpr double kGiga = 1e9;
/// A send of up to so many bytes goes by LL.
constexpr double kLargestLlSend = 16384;

/// In microseconds, by protocol.
struct Latencies {
  std::array<double, 3> base;
  std::array<double, 3> local;
  std::array<double, 3> network;
};
constexpr Latencies kRingLatencies{{6.6, 14, 8.4}, {0.6, 1.9, 3.4}, {2.7, 4, 14}};
constexpr Latencies kTreeLatencies{{6.8, 14, 8.4}, {0.6, 1.25, 4}, {5, 8.5, 14}};

/// In GB/s: on one node, on two, and on more.
using ByNodes = std::array<double, 3>;
struct Limits {
  ByNodes ll;          // of all rings together
  ByNodes ring_ll128;  // these three of each ring or tree
  ByNodes tree_ll128;
  ByNodes tree;
};
/// In the order of `Gpu`. Across nodes the limit of LL goes by the processor: these are AMD's for
/// Ampere, and otherwise Intel's.
constexpr std::array kLimits{
    Limits{{87.7, 22.5, 19}, {20, 20, 20}, {20, 20, 20}, {24, 23.6, 17.8}},
    Limits{{141, 39, 20.4}, {36.7, 36.7, 36.7}, {36.7, 36.7, 29}, {38.7, 41.4, 36}},
    Limits{{282, 39, 20.4}, {40, 40, 40}, {55.6, 31.67, 20}, {70, 42.8, 24}}};

/// In tenths, by protocol: what is left of a tree's bandwidth at each power of two from 64 B.
constexpr std::array<std::array<int, 23>, 3> kTreeShares{
    {{10, 10, 10, 10, 9, 8, 7, 7, 7, 7, 6, 5, 4, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10},
     {10, 10, 10, 10, 10, 9, 8, 8, 8, 7, 6, 6, 6, 6, 6, 6, 8, 9, 9, 9, 9, 10, 10},
     {9, 9, 9, 9, 9, 9, 9, 8, 7, 6, 6, 5, 5, 5, 5, 6, 7, 8, 7, 7, 8, 9, 9}}};

/// One collective, with one protocol.
struct Question {
  const Software& software;
  const GroupLinks& links;
  Collective kind;
  double bytes;
  Protocol protocol;

  int index() const { return static_cast<int>(protocol); }
  double limit(ByNodes Limits::* which) const {
    return kGiga * (kLimits[static_cast<int>(software.gpu)].*which)[std::min(links.nodes, 3) - 1];
  }
  /// Each ring or tree that NCCL finds has two blocks.
  double rings() const { return most_blocks(software, links) / 2.0; }
};

double ring_latency(const Question& asked, int steps) {
  const GroupLinks& links = asked.links;
  const int protocol = asked.index();
  const Latencies& ring = kRingLatencies;
  if (has_root(asked.kind))
    return ring.base[protocol] + (links.nodes == 1 ? ring.local : ring.network)[protocol];
  if (links.nodes == 1) return ring.base[protocol] + steps * ring.local[protocol];

  const bool is_simple = asked.protocol == Protocol::simple;
  const double post = (asked.software.gpu == Gpu::ampere ? 2 : 1) * (is_simple ? 3 : 1);
  const int crossings = steps / (links.ranks - 1) * (links.nodes - 1);
  const double crossing = (links.ranks_per_node() == 1 ? kTreeLatencies : ring).network[protocol];
  const double all = ring.base[protocol] + crossings * crossing +
                     (steps - crossings) * std::max(ring.local[protocol], post);
  const bool has_plateau =
      is_simple && steps >= links.ranks && asked.bytes >= 128 * asked.rings() * links.ranks;
  return has_plateau ? 1.4 * all : all;
}

double ring_microseconds(const Question& asked) {
  const int ranks = asked.links.ranks;
  const bool goes_round_twice =
      asked.kind == Collective::all_reduce || asked.kind == Collective::barrier;
  const int steps = has_root(asked.kind) ? ranks : (goes_round_twice ? 2 : 1) * (ranks - 1);
  double rate = asked.links.bus_rate();
  if (asked.protocol == Protocol::ll) rate = std::min(rate / 2, asked.limit(&Limits::ll));
  if (asked.protocol == Protocol::ll128)
    rate = std::min(rate * 0.92, asked.rings() * asked.limit(&Limits::ring_ll128));
  return ring_latency(asked, steps) + 1e6 * asked.bytes * steps / ranks / rate;
}

double tree_microseconds(const Question& asked) {
  const GroupLinks& links = asked.links;
  const int protocol = asked.index();
  // Between two nodes a tree sends half as much as a ring.
  const double bus = links.nodes == 2 && links.local_rate != 0
                         ? std::min(links.local_rate, 2 * links.nics * links.nic_rate)
                         : links.bus_rate();
  double rate = std::min(bus * 0.92, asked.rings() * asked.limit(&Limits::tree));
  if (asked.protocol == Protocol::ll) rate = std::min(rate / 3.8, asked.limit(&Limits::ll));
  if (asked.protocol == Protocol::ll128) {
    rate = std::min(rate * (links.nodes == 1 ? 7.0 / 9 : 120.0 / 128),
                    asked.rings() * asked.limit(&Limits::tree_ll128));
  }
  if (const int power = std::ilogb(std::max(asked.bytes / 64, 1.0));
      power < std::ssize(kTreeShares[protocol]))
    rate *= kTreeShares[protocol][power] / 10.0;
  const Latencies& tree = kTreeLatencies;
  return tree.base[protocol] +
         2 * ((links.ranks_per_node() - 1) * tree.local[protocol] +
              std::ilogb(links.nodes) * tree.network[protocol]) +
         2e6 * asked.bytes / rate;
}

/// Each rank of a node is the *head* of a part. The heads share a link with one more.
double nvls_microseconds(const Question& asked, const NvlsCosts& costs) {
  constexpr int kMostHeads = 32;
  const GroupLinks& links = asked.links;
  const bool is_hopper = asked.software.gpu != Gpu::blackwell;
  const int heads = std::min(links.ranks_per_node(), kMostHeads);
  const double of_head = std::min(links.local_rate / (heads + 1), kGiga * (is_hopper ? 60 : 90));
  double rate = of_head * costs.efficiency * 2 * (heads - 1) / heads;
  if (links.nodes == 2)
    rate = std::min({rate, 2 * links.nic_rate, kGiga * (is_hopper ? 57.7 : 96)});
  if (links.nodes > 2) rate = std::min({rate, links.nic_rate, kGiga * (is_hopper ? 45.5 : 80)});
  return 25 + 2 * std::ilogb(links.nodes) * 20.9 +
         1e6 * asked.bytes * bus_factor(asked.kind, links.ranks) / (heads * rate);
}

}  // namespace

int most_blocks(const Software& software, const GroupLinks& links) {
  if (links.nodes == 1) return software.blocks;
  // From Hopper on, fewer than 8 NICs get twice the blocks each.
  const int for_each_nic = software.gpu != Gpu::ampere && links.nics < 8 ? 4 : 2;
  return std::min(software.blocks, for_each_nic * links.nics);
}

Protocol protocol_of_send(const Software& software, double bytes) {
  return bytes <= kLargestLlSend && software.allows(Protocol::ll) ? Protocol::ll
                                                                  : software.allowed.back();
}

LibraryChoice choose_as_nccl(const Software& software, const GroupLinks& links, Collective kind,
                             double bytes, const std::string& algorithm) {
  if (is_made_of_sends(kind) || links.ranks == 1)
    return {algorithm == "auto" ? "direct" : algorithm,
            protocol_of_send(software, bytes / links.ranks)};
  if (algorithm != "auto" && Algorithms::get(algorithm).in_switches != nullptr)
    return {algorithm, Protocol::simple};
  const bool has_tree = kind == Collective::all_reduce || kind == Collective::barrier;
  LibraryChoice best;
  double least = std::numeric_limits<double>::infinity();
  const auto consider = [&](const std::string& name, Protocol protocol, double microseconds) {
    if (microseconds >= least) return;
    least = microseconds;
    best = {name, protocol};
  };
  for (const Protocol protocol : software.allowed) {
    const Question asked{software, links, kind, bytes, protocol};
    if (has_tree && (algorithm == "auto" || algorithm == "tree"))
      consider("tree", protocol, tree_microseconds(asked));
    if (has_tree && algorithm == "auto" && protocol == Protocol::simple && software.nvls &&
        links.can_reduce && links.ranks_per_node() > 2)
      consider("nvls", protocol, nvls_microseconds(asked, *software.nvls));
    // An algorithm that NCCL lacks takes the protocol that a ring would.
    if (!has_tree || algorithm != "tree")
      consider(algorithm == "auto" ? "ring" : algorithm, protocol, ring_microseconds(asked));
  }
  return best;
}

}  // namespace weft
