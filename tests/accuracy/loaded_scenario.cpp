#include "accuracy/loaded_scenario.hpp"

#include <fmt/format.h>

#include "support/runs.hpp"
#include "traffic/traffic.hpp"

namespace weft::test {
namespace {

template <class Item>
Item pick(Dice& dice, std::initializer_list<Item> options) {
  return options.begin()[dice.below(static_cast<int>(options.size()))];
}

struct Shape {
  const char* name;
  const char* topology;
  int hosts;
  bool has_routers = false;
};

Shape shape_of(Dice& dice) {
  return pick<Shape>(
      dice, {{"star", "kind: star, hosts: 8", 8},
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

std::string stack_for(const Shape& shape, Dice& dice) {
  if (shape.has_routers) return pick(dice, {"ctp", "rtp", "utp"});
  // GSE's resequencer needs a NIC of one port.
  return shape.name == std::string("planes")
             ? pick(dice, {"infiniband", "roce", "uec", "ant"})
             : pick(dice, {"infiniband", "roce", "uec", "ant", "gse"});
}

std::string flows_of(const std::string& pattern, int hosts, Dice& dice) {
  const int kilobytes = pick(dice, {1000, 2000, 4000});
  if (pattern == "permutation") return fmt::format("flow_size: {}kB", kilobytes);
  return fmt::format("flow_size: {}kB", (pattern == "incast" ? 8 : 1) * kilobytes / hosts);
}

std::string one_slow_link(const std::string& yaml, int gbps, Dice& dice) {
  const Scenario scenario = scenario_of(yaml);
  const int link = dice.below(static_cast<int>(scenario.topology.links().size()));
  return fmt::format("faults: [{{link: {}, at: 0us, rate: {}Gbps}}]\n",
                     scenario.topology.link_name(link), gbps / pick(dice, {2, 4, 10}));
}

}  // namespace

LoadedScenario loaded_scenario(int number) {
  Dice dice(Seed(number) / "loaded");
  const Shape shape = shape_of(dice);
  LoadedScenario made{.fabric = shape.name, .has_flows = dice.below(3) != 0};
  const int gbps = pick(dice, {100, 100, 200, 400});
  const char* delay = pick(dice, {"50ns", "200ns", "500ns", "1us"});
  made.yaml = fmt::format("topology: {{{}}}\n", shape.topology);
  std::string relay = fmt::format("latency: {}", pick(dice, {"20ns", "100ns", "100ns", "300ns"}));
  const bool detours = shape.has_routers && dice.below(2) == 1;
  if (detours) relay += ", routing: detour";
  std::string load;
  if (made.has_flows) {
    made.stack = stack_for(shape, dice);
    made.traffic = pick(dice, {"permutation", "permutation", "all-to-all", "incast"});
    load = flows_of(made.traffic, shape.hosts, dice);
    made.yaml += fmt::format("preset: {}\npacket: {{payload: {}}}\n", made.stack,
                             pick(dice, {"4096B", "4096B", "2048B"}));
  } else {
    made.stack = pick(dice, {"voq", "voq", detours ? "voq" : "fifo"});
    made.traffic = pick(dice, {"uniform", "uniform", "hotspot"});
    const int bytes = pick(dice, {128, 512, 1024, 4096});
    load = fmt::format("load: {}, size: {}B", pick(dice, {0.2, 0.4, 0.6, 0.8, 0.9, 1.0}), bytes);
    relay += fmt::format(", queueing: {}, buffer: {}, speedup: {}, balancing: {}", made.stack,
                         pick(dice, {"64KiB", "256KiB"}), pick(dice, {"1.5", "2", "2"}),
                         pick(dice, {"ecmp", "adaptive"}));
    const int packet_ns = 8 * bytes / gbps + 1;
    made.yaml += fmt::format("measure: {{from: {}ns, to: {}ns}}\n", 10'000 + 200 * packet_ns,
                             15'000 + 1000 * packet_ns);
  }
  made.yaml += fmt::format("{}: {{{}}}\ntraffic: {{pattern: {}, {}}}\n",
                           shape.has_routers ? "router" : "switch", relay, made.traffic, load);
  const bool recovers = made.has_flows && made.stack != "ctp" && made.stack != "utp";
  made.links = pick(dice, {"sound", "sound", "sound", "one slow", recovers ? "lossy" : "sound"});
  made.yaml += fmt::format("link: {{rate: {}Gbps, delay: {}{}}}\n", gbps, delay,
                           made.links == "lossy" ? ", loss: 0.05%" : "");
  if (made.links == "one slow") made.yaml += one_slow_link(made.yaml, gbps, dice);
  return made;
}

}  // namespace weft::test
