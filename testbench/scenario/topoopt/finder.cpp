#include "topoopt/finder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weft {
namespace {

/// The heaviest pair's weight in a matching, which is exact only on whole numbers.
constexpr double kHeaviest = 0x1p40;

void add_pair(Needs& needs, int one, int other, double bytes) {
  if (one != other) needs.pairs[std::minmax(one, other)] += bytes;
}

void add_call(Needs& needs, const std::vector<int>& hosts, const Call& call) {
  const auto size = static_cast<int>(hosts.size());
  if (size < 2) return;
  const Collective kind = call.task.kind;
  const double sent = static_cast<double>(call.task.bytes) * static_cast<double>(call.times) *
                      bus_factor(kind, size);
  const Topology::Rings rings{size, hosts[1] - hosts[0]};
  const bool goes_round = kind <= Collective::all_gather;
  if (goes_round && rings.spacing > 0 && needs.hosts % (size * rings.spacing) == 0 &&
      rings.go_round(hosts)) {
    needs.rings[{size, rings.spacing}] += sent * size;
    return;
  }
  for (int member = 0; member < size; ++member) {
    if (kind == Collective::all_to_all) {
      for (const int other : hosts) add_pair(needs, hosts[member], other, sent / (size - 1));
    } else if (kind == Collective::gather || kind == Collective::scatter) {
      add_pair(needs, hosts[member], hosts[call.task.root], sent / (size - 1));
    } else {
      add_pair(needs, hosts[member], hosts[(member + 1) % size], sent);
    }
  }
}

/// Each stride goes to the family that then has most bytes for each port. Those for rings of all
/// hosts come first.
std::vector<Topology::Rings> share_among_rings(const Needs& needs, int ports, int spanning) {
  std::map<std::pair<int, int>, int> strides;
  const auto give = [&](std::pair<int, int> family) {
    ++strides[family];
    ports -= ports_for_stride(family.first);
  };
  for (; spanning > 0; --spanning) give({needs.hosts, 1});
  while (true) {
    std::pair<double, std::pair<int, int>> best{};
    for (const auto& [family, bytes] : needs.rings) {
      const int each = ports_for_stride(family.first);
      const int had = strides.contains(family) ? each * strides[family] : 0;
      // With no ring, its bytes would cross many links.
      if (each <= ports)
        best = std::max(best, {had == 0 ? bytes * family.first : bytes / had, family});
    }
    if (best.first == 0) break;
    give(best.second);
  }
  std::vector<Topology::Rings> rings;
  rings.reserve(strides.size());
  for (const auto& [family, count] : strides)
    rings.push_back({family.first, family.second, choose_strides(family.first, count)});
  return rings;
}

/// A link halves what its pair still needs, so that others get their turn.
void add_matchings(const Needs& needs, int ports, DirectConnect& fabric) {
  double most = 0;
  for (const auto& [pair, bytes] : needs.pairs) most = std::max(most, bytes);
  std::map<HostPair, std::int64_t> weights;
  for (const auto& [pair, bytes] : needs.pairs)
    weights[pair] = 1 + std::llround(kHeaviest * bytes / std::max(most, 1.0));
  const auto serve = [&](const HostPair& link) {
    const auto found = weights.find(std::minmax(link.first, link.second));
    if (found != weights.end()) found->second = (found->second + 1) / 2;
  };
  std::ranges::for_each(fabric.links(), serve);
  std::vector<int> free(needs.hosts, ports);
  while (true) {
    std::map<HostPair, std::int64_t> open;
    for (const auto& [pair, weight] : weights) {
      // Of equals, those that earlier matchings have left out go first.
      if (free[pair.first] > 0 && free[pair.second] > 0)
        open[pair] = 256 * weight + free[pair.first] + free[pair.second];
    }
    if (open.empty()) return;
    for (const HostPair& pair : heaviest_matching(needs.hosts, open)) {
      serve(fabric.pairs.emplace_back(pair));
      --free[pair.first];
      --free[pair.second];
    }
  }
}

}  // namespace

Needs::Needs(int hosts, const Traffic& traffic) : hosts(hosts) {
  for (const Flow& flow : traffic.flows)
    add_pair(*this, flow.from, flow.to, static_cast<double>(flow.bytes));
  for (const Job& job : traffic.workload.jobs) {
    for (const Call& call : job.calls) add_call(*this, job.hosts_of(job.groups[call.group]), call);
    for (const auto& [ranks, stream] : job.streams)
      add_pair(*this, job.hosts[ranks.first], job.hosts[ranks.second],
               static_cast<double>(stream.bytes));
  }
}

std::vector<int> choose_strides(int size, int count) {
  // Links run both ways, so a stride also gives its negative.
  std::vector<int> coprime = span_of(1, size / 2);
  std::erase_if(coprime, [&](int stride) { return std::gcd(stride, size) != 1; });
  const double ratio = std::pow(size, 1.0 / count);
  std::vector<int> chosen;
  std::vector<int> unused;
  for (int turn = 0; turn < count; ++turn) {
    const double aim = unused.empty() ? 1 : ratio * chosen.back();
    if (unused.empty()) unused = coprime;
    chosen.push_back(
        std::ranges::min(unused, {}, [&](int stride) { return std::abs(stride - aim); }));
    std::erase(unused, chosen.back());
  }
  return chosen;
}

std::vector<DirectConnect> candidate_fabrics(const Needs& needs, int degree) {
  std::vector<DirectConnect> fabrics;
  std::vector<std::vector<Topology::Rings>> tried;
  for (int for_rings = degree; for_rings >= (needs.pairs.empty() ? degree : 0); --for_rings) {
    const int most = for_rings / ports_for_stride(needs.hosts);
    for (const int spanning : {0, std::min(most, 1), most}) {
      DirectConnect fabric{needs.hosts, share_among_rings(needs, for_rings, spanning)};
      if (std::ranges::count(tried, fabric.rings) > 0) continue;
      tried.push_back(fabric.rings);
      int left = degree;
      for (const Topology::Rings& rings : fabric.rings)
        left -= ports_for_stride(rings.size) * static_cast<int>(rings.strides.size());
      add_matchings(needs, left, fabric);
      if (fabric.is_connected()) fabrics.push_back(std::move(fabric));
    }
  }
  return fabrics;
}

}  // namespace weft
