#include "defaults/drawn_scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "system/rng.hpp"

namespace weft::test {
namespace {

/// Of payload in one scenario, so that thousands can run at `cycle`.
constexpr double kMostBytes = 24e6;

template <class Item>
Item pick(Rng& rng, std::initializer_list<Item> options) {
  return options.begin()[rng.below(static_cast<int>(options.size()))];
}

double log_uniform(Rng& rng, double least, double most) {
  return least * std::pow(most / least, rng.share());
}

struct Fabric {
  std::string name;
  std::string topology;  // empty for a preset
  int hosts;             // that take part
  bool has_one_port = true;
};

Fabric draw_fabric(Rng& rng) {
  const int kind = rng.below(20);
  if (kind < 7) {
    const int hosts = 3 + rng.below(14);
    return {"star", fmt::format("kind: star, hosts: {}", hosts), hosts};
  }
  if (kind < 13) {
    const int leaves = 2 + rng.below(3);
    const int spines = 1 + rng.below(4);
    const int each = 2 + rng.below(3);
    return {"leaf-spine",
            fmt::format("kind: leaf-spine, leaves: {}, spines: {}, hosts_per_leaf: {}", leaves,
                        spines, each),
            leaves * each};
  }
  if (kind < 15) return {"fat-tree", "kind: fat-tree, radix: 4", 16};
  if (kind < 18) {
    const int rows = 2 + rng.below(2);
    const int columns = 2 + rng.below(2);
    return {"full-mesh", fmt::format("kind: full-mesh, dimensions: [{}, {}]", rows, columns),
            rows * columns, false};
  }
  // A pod's preset differs from its rack's in size alone, and takes seconds to build.
  return {pick(rng, {"ub-board", "ub-rack", "clos-rack", "nvl72", "nvswitch-ib", "cloudmatrix384"}),
          "", 8, false};
}

std::string flows_among(const std::string& pattern, int hosts, const std::string& size) {
  const auto flow = [&](int from, int to) {
    return fmt::format("{{from: H{}, to: H{}, size: {}}}, ", from, to, size);
  };
  std::string flows;
  if (pattern == "lone flow") flows = flow(0, hosts - 1);
  for (int from = 0; from < hosts; ++from) {
    if (pattern == "incast" && from != 0) flows += flow(from, 0);
    if (pattern == "permutation") flows += flow(from, (from + hosts / 2) % hosts);
    for (int ahead = 1; pattern == "all-to-all" && ahead < hosts; ++ahead)
      flows += flow(from, (from + ahead) % hosts);
  }
  return "flows: [" + flows + "]";
}

std::string draw_traffic(const std::string& pattern, const Fabric& fabric, Rng& rng) {
  const int hosts = fabric.hosts;
  const int flows = pattern == "lone flow"    ? 1
                    : pattern == "all-to-all" ? hosts * (hosts - 1)
                                              : hosts;
  const double most = kMostBytes / flows / (pattern == "all-reduce" ? 2 : 1);
  const std::string size = fmt::format("{:.0f}kB", log_uniform(rng, 50e3, most) / 1000);
  if (pattern == "all-reduce")
    return fmt::format("collective: all-reduce, size: {}, hosts: {}", size, hosts);
  if (pattern == "lone flow" || fabric.topology.empty()) return flows_among(pattern, hosts, size);
  return fmt::format("pattern: {}, flow_size: {}", pattern, size);
}

}  // namespace

std::string DrawnScenario::yaml(int times_rate, double times_delay) const {
  // Four SerDes lanes a link keep every router within its budget.
  return fmt::format("{}link: {{rate: {}Gbps, delay: {:.3f}ns, serdes_rate: {}Gbps}}\n", rest,
                     gbps * times_rate, delay_ns * times_delay, gbps * times_rate / 4);
}

DrawnScenario drawn_scenario(int number) {
  Rng rng(Seed(number) / "defaults");
  const Fabric fabric = draw_fabric(rng);
  DrawnScenario drawn{.fabric = fabric.name};
  if (fabric.topology.empty()) {
    drawn.stack = pick(rng, {"none", "rtp", "ctp"});
  } else if (fabric.has_one_port) {
    drawn.stack = pick(rng, {"infiniband", "roce", "uec", "gse", "ant", "infiniband", "roce", "uec",
                             "gse", "ant", "none", "rtp", "ctp", "utp"});
  } else {
    // GSE needs hosts of one link.
    drawn.stack = pick(rng, {"rtp", "rtp", "ctp", "utp", "infiniband", "roce", "uec", "ant"});
  }
  drawn.traffic = pick(rng, {"incast", "incast", "incast", "permutation", "permutation",
                             "all-to-all", "all-reduce", "lone flow"});
  drawn.gbps = pick(rng, {100, 200, 400, 800, 1600});
  drawn.delay_ns = std::round(log_uniform(rng, 10, 10'000));
  const std::string fabric_lines =
      fabric.topology.empty()
          ? fmt::format("preset: [{}, {}]\n", fabric.name, drawn.stack)
          : fmt::format("preset: {}\ntopology: {{{}}}\n", drawn.stack, fabric.topology);
  drawn.rest = fmt::format("seed: {}\n{}traffic: {{{}}}\n", number, fabric_lines,
                           draw_traffic(drawn.traffic, fabric, rng));
  return drawn;
}

}  // namespace weft::test
