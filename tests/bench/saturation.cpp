// The highest load that a torus and a dragonfly carry, in Weft and in BookSim 2. The routers are
// those of BookSim's own example of a dragonfly: packets of 10 flits, a speedup of 2 and, unless a
// case has more, 256 flits of buffer for each lane.

#include <fmt/format.h>

#include "bench/parts.hpp"
#include "bench/sample.hpp"

namespace weft::test {
namespace {

constexpr int kFlitBytes = 40;
constexpr int kPacketFlits = 10;
/// Of the warm-up, and again of the measurement.
constexpr int kCycles = 10'000;
constexpr int kHalvings = 8;
constexpr double kCarried = 0.98;

struct Network {
  const char* name;
  const char* theirs;
  const char* ours;
  int link_cycles;
};
struct Routing {
  const char* theirs;
  int their_lanes;
  const char* ours;
  int our_lanes;
};
struct Pattern {
  const char* theirs;
  const char* ours;
};
struct Case {
  Network network;
  Routing routing;
  Pattern pattern;
  int lane_flits = 256;
};

constexpr Network kTorus{"8x8 torus", "topology = torus; k = 8; n = 2; use_noc_latency = 0;",
                         "{kind: torus, dimensions: [8, 8], local_links: 1, local_delay: 1ns}", 1};
constexpr Network kDragonfly{"72-host dragonfly", "topology = dragonflynew; k = 2; n = 1;",
                             "{kind: dragonfly, switches_per_group: 4, hosts_per_switch: 2, "
                             "global_links: 2, global_delay: 100ns, host_delay: 1ns}",
                             10};
constexpr Routing kDimensionOrder{"dim_order", 2, "shortest", 2};
constexpr Routing kMinimal{"min", 2, "shortest", 2};
constexpr Routing kUgal{"ugal", 3, "ugal", 4};
constexpr Pattern kUniform{"uniform", "uniform, include_self: true"};
constexpr Pattern kTornado{"tornado", "tornado"};
constexpr Pattern kNextGroup{"bad_dragon", "next-group"};

double accepted_by_booksim(const std::string& program, const Case& each, double load) {
  const ScratchFolder folder;
  const auto configuration = folder.write(
      "booksim.cfg",
      fmt::format("{}\nrouting_function = {}; num_vcs = {}; traffic = {}; vc_buf_size = {};\n"
                  "vc_allocator = islip; sw_allocator = islip; alloc_iters = 1;\n"
                  "wait_for_tail_credit = 0; credit_delay = 2; routing_delay = 0;\n"
                  "internal_speedup = 2.0; packet_size = {}; injection_rate = {:.6f};\n"
                  "injection_rate_uses_flits = 1; sim_type = throughput; latency_thres = -1.0;\n"
                  "warmup_periods = 1; sample_period = {}; max_samples = 2;\n",
                  each.network.theirs, each.routing.theirs, each.routing.their_lanes,
                  each.pattern.theirs, each.lane_flits, kPacketFlits, load, kCycles));
  // Overloaded under UGAL, it can fail to drain once it has printed its samples.
  const ProgramResult run =
      run_program({"prlimit", "--cpu=30", "--core=0", program, configuration}, folder.path());
  return numbers_in(run.out, R"(Accepted flit rate average= ([\d.]+))").at(1);
}

double accepted_by_weft(const Case& each, double load) {
  return run(fmt::format(
      "fidelity: cycle\ntopology: {0}\nlink: {{rate: {1}Gbps, delay: {2}ns}}\n"
      "router: {{clock: 1GHz, latency: 15ns, flits_per_cycle: 4, cell_flits: 2, routing: {3}, "
      "buffer: {4}B, lane_reserve: all}}\n"
      "nic: {{clock: 1GHz, spray: oblivious}}\npacket: {{header: {5}B}}\n"
      "traffic: {{pattern: {6}, load: {7:.6f}, size: {8}B}}\n"
      "measure: {{from: {9}ns, to: {10}ns}}\nstop: {10}ns\n",
      each.network.ours, 8 * kFlitBytes, each.network.link_cycles, each.routing.ours,
      each.routing.our_lanes * each.lane_flits * kFlitBytes, kFlitBytes, each.pattern.ours, load,
      kPacketFlits * kFlitBytes, kCycles, 2 * kCycles))["load.accepted"];
}

double highest_load(const std::function<double(double load)>& accepted_at) {
  double carried = 0;
  double too_high = 1;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double load = (carried + too_high) / 2;
    (accepted_at(load) >= kCarried * load ? carried : too_high) = load;
  }
  return carried;
}

}  // namespace

Table saturation_beside_booksim(const std::string& program) {
  Table table("lllrrrr");
  table.add({"network", "routing", "traffic", "flits a lane", "Weft", "BookSim", "difference"});
  for (const Case& each : std::initializer_list<Case>{{kTorus, kDimensionOrder, kUniform},
                                                      {kTorus, kDimensionOrder, kTornado},
                                                      {kDragonfly, kMinimal, kUniform},
                                                      {kDragonfly, kMinimal, kNextGroup},
                                                      {kDragonfly, kUgal, kUniform},
                                                      {kDragonfly, kUgal, kNextGroup},
                                                      {kDragonfly, kUgal, kUniform, 1024},
                                                      {kDragonfly, kUgal, kNextGroup, 1024}}) {
    const double ours = highest_load(std::bind_front(accepted_by_weft, each));
    const double theirs = highest_load(std::bind_front(accepted_by_booksim, program, each));
    table.add({each.network.name, each.routing.ours, each.pattern.theirs,
               std::to_string(each.lane_flits), fmt::format("{:.3f}", ours),
               fmt::format("{:.3f}", theirs), fmt::format("{:+.1f}%", 100 * (ours / theirs - 1))});
  }
  return table;
}

}  // namespace weft::test
