#include "accuracy/loaded_scenario.hpp"

#include <fmt/format.h>

#include "support/runs.hpp"
#include "traffic/traffic.hpp"

namespace weft::test {
namespace {

template <class Item>
Item one_of(Rng& rng, std::initializer_list<Item> options) {
  return options.begin()[rng.below(static_cast<int>(options.size()))];
}

struct Shape {
  const char* name;
  const char* topology;
  int hosts;
  bool has_routers = false;
};

Shape shape_of(Rng& rng) {
  return one_of<Shape>(
      rng, {{"star", "kind: star, hosts: 8", 8},
            {"star", "kind: star, hosts: 24", 24},
            {"leaf-spine",
             "kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4, parallel_links: 2", 8},
            {"leaf-spine", "kind: leaf-spine, leaves: 4, spines: 2, hosts_per_leaf: 4", 16},
            {"fat-tree", "kind: fat-tree, radix: 4", 16},
            {"fat-tree", "kind: fat-tree, radix: 8, tiers: 2", 32},
            {"planes", "kind: planes, planes: 2, leaves: 2, spines: 2, hosts_per_leaf: 4", 8},
            {"full-mesh", "kind: full-mesh, dimensions: [6]", 6, true},
            {"full-mesh", "kind: full-mesh, dimensions: [3, 3]", 9, true}});
}

std::string stack_for(const Shape& shape, Rng& rng) {
  if (shape.has_routers) return one_of(rng, {"ctp", "rtp", "utp"});
  // GSE's resequencer needs a NIC of one port.
  return shape.name == std::string("planes")
             ? one_of(rng, {"infiniband", "roce", "uec", "ant"})
             : one_of(rng, {"infiniband", "roce", "uec", "ant", "gse"});
}

std::string flows_of(const std::string& pattern, int hosts, Rng& rng) {
  const int kilobytes = one_of(rng, {1000, 2000, 4000});
  if (pattern == "permutation") return fmt::format("flow_size: {}kB", kilobytes);
  return fmt::format("flow_size: {}kB", (pattern == "incast" ? 8 : 1) * kilobytes / hosts);
}

std::string one_slow_link(const std::string& yaml, int gbps, Rng& rng) {
  const Plan scenario = plan_of(yaml);
  const int link = rng.below(static_cast<int>(scenario.topology.links().size()));
  return fmt::format("faults: [{{link: {}, at: 0us, rate: {}Gbps}}]\n",
                     scenario.topology.link_name(link), gbps / one_of(rng, {2, 4, 10}));
}

}  // namespace

LoadedScenario loaded_scenario(int number) {
  Rng rng(Seed(number) / "loaded");
  const Shape shape = shape_of(rng);
  LoadedScenario made{.fabric = shape.name, .has_flows = rng.below(3) != 0};
  const int gbps = one_of(rng, {100, 100, 200, 400});
  const char* delay = one_of(rng, {"50ns", "200ns", "500ns", "1us"});
  made.yaml = fmt::format("topology: {{{}}}\n", shape.topology);
  std::string device_keys =
      fmt::format("latency: {}", one_of(rng, {"20ns", "100ns", "100ns", "300ns"}));
  const bool detours = shape.has_routers && rng.below(2) == 1;
  if (detours) device_keys += ", routing: detour";
  std::string load;
  if (made.has_flows) {
    made.stack = stack_for(shape, rng);
    made.traffic = one_of(rng, {"permutation", "permutation", "all-to-all", "incast"});
    load = flows_of(made.traffic, shape.hosts, rng);
    made.yaml += fmt::format("preset: {}\npacket: {{payload: {}}}\n", made.stack,
                             one_of(rng, {"4096B", "4096B", "2048B"}));
  } else {
    made.stack = one_of(rng, {"voq", "voq", detours ? "voq" : "fifo"});
    made.traffic = one_of(rng, {"uniform", "uniform", "hotspot"});
    const int bytes = one_of(rng, {128, 512, 1024, 4096});
    load = fmt::format("load: {}, size: {}B", one_of(rng, {0.2, 0.4, 0.6, 0.8, 0.9, 1.0}), bytes);
    device_keys += fmt::format(", queueing: {}, buffer: {}, speedup: {}, balancing: {}", made.stack,
                               one_of(rng, {"64KiB", "256KiB"}), one_of(rng, {"1.5", "2", "2"}),
                               one_of(rng, {"ecmp", "adaptive"}));
    const int packet_ns = 8 * bytes / gbps + 1;
    made.yaml += fmt::format("measure: {{from: {}ns, to: {}ns}}\n", 10'000 + 200 * packet_ns,
                             15'000 + 1000 * packet_ns);
  }
  made.yaml +=
      fmt::format("{}: {{{}}}\ntraffic: {{pattern: {}, {}}}\n",
                  shape.has_routers ? "router" : "switch", device_keys, made.traffic, load);
  const bool recovers = made.has_flows && made.stack != "ctp" && made.stack != "utp";
  made.links = one_of(rng, {"sound", "sound", "sound", "one slow", recovers ? "lossy" : "sound"});
  made.yaml += fmt::format("link: {{rate: {}Gbps, delay: {}{}}}\n", gbps, delay,
                           made.links == "lossy" ? ", loss: 0.05%" : "");
  if (made.links == "one slow") made.yaml += one_slow_link(made.yaml, gbps, rng);
  return made;
}

}  // namespace weft::test
