// `cycle` beside BookSim 2: 4 FIFO lanes of 32 flits, one-iteration iSLIP and uniform traffic.

#include <fmt/format.h>

#include <cmath>

#include "bench/parts.hpp"
#include "bench/sample.hpp"

namespace weft::test {
namespace {

constexpr int kBufferFlits = 4 * 32;
constexpr int kLongDelay = 500;  // cycles

struct Workload {
  std::string name;
  int hosts;
  int packet_flits;
  double load;
  int cycles;
  std::string theirs;
  std::string ours;
  bool has_routers = false;

  /// A router's beat is a whole number of its 20 B flits. Here a beat stands for BookSim's flit.
  int flit_bytes() const { return has_routers ? 40 : 64; }
};

Workload one_switch(int ports, int packet_flits) {
  return {fmt::format("{} ports, {}-flit packets", ports, packet_flits),
          ports,
          packet_flits,
          0.5,
          2'400'000 / ports,
          fmt::format("topology = fly; k = {}; n = 1; routing_function = dest_tag;", ports),
          fmt::format("{{kind: star, hosts: {}}}", ports)};
}

/// Three levels of 16 switches. Those that a link joins differ in one base-4 digit at most.
std::string four_ary_tree() {
  std::string hosts;
  std::string switches;
  std::string links;
  for (int host = 0; host < 64; ++host) {
    hosts += fmt::format("H{}, ", host);
    links += fmt::format("{{between: [H{}, S{}]}}, ", host, host / 4);
  }
  for (int lower = 0; lower < 48; ++lower) {
    switches += fmt::format("S{}, ", lower);
    const int weight = lower < 16 ? 1 : 4;
    for (int digit = 0; digit < 4 && lower < 32; ++digit) {
      links += fmt::format("{{between: [S{}, S{}]}}, ", lower,
                           lower + 16 + (digit - lower / weight % 4) * weight);
    }
  }
  return fmt::format("{{kind: custom, hosts: [{}], switches: [{}], links: [{}]}}", hosts, switches,
                     links);
}

std::vector<Workload> workloads() {
  return {one_switch(16, 1),
          one_switch(16, 16),
          one_switch(64, 1),
          one_switch(64, 16),
          {"8x8 full mesh", 64, 16, 0.3, 24'000,
           "topology = flatfly; k = 8; n = 2; c = 1; x = 8; y = 8; xr = 1; yr = 1;\n"
           "use_noc_latency = 0; routing_function = ran_min;",
           "{kind: full-mesh, dimensions: [8, 8], local_links: 1, local_delay: 1ns}", true},
          {"64-host fat tree", 64, 16, 0.3, 24'000,
           "topology = fattree; k = 4; n = 3; routing_function = nca;", four_ary_tree()}};
}

/// A longer link gets the buffer that covers its round trip too.
Runner our_runner(const Workload& workload, int delay) {
  const int bytes = workload.flit_bytes();
  const std::string scenario = fmt::format(
      "fidelity: cycle\ntopology: {}\nlink: {{rate: {}Gbps, delay: {}ns}}\n"
      "{}: {{clock: 1GHz, latency: 5ns, speedup: 1, queueing: fifo, virtual_lanes: 4, "
      "lane_reserve: all, buffer: {}B{}}}\n"
      "nic: {{clock: 1GHz}}\npacket: {{header: {}B}}\n"
      "traffic: {{pattern: uniform, load: {}, size: {}B, include_self: true, plain: true}}\n"
      "measure: {{from: {}ns, to: {}ns}}\n",
      workload.ours, 8 * bytes, delay, workload.has_routers ? "router" : "switch",
      (kBufferFlits + 2 * (delay - 1)) * bytes,
      workload.has_routers ? ", flits_per_cycle: 2, cell_flits: 2" : "", bytes, workload.load,
      workload.packet_flits * bytes, workload.cycles / 3, workload.cycles);
  return weft_runner(scenario, fmt::format("work.packet_hops * {}", workload.packet_flits),
                     "load.accepted");
}

Sample run_booksim(const std::string& program, const Workload& workload) {
  const ScratchFolder folder;
  const auto configuration = folder.write(
      "booksim.cfg",
      fmt::format("{}\nnum_vcs = 4; vc_buf_size = 32; vc_allocator = islip; sw_allocator = islip;\n"
                  "alloc_iters = 1; routing_delay = 0; credit_delay = 1;\n"
                  "traffic = uniform; packet_size = {}; injection_rate = {};\n"
                  "injection_rate_uses_flits = 1; sim_type = throughput;\n"
                  "warmup_periods = 1; sample_period = {}; max_samples = 3;\n",
                  workload.theirs, workload.packet_flits, workload.load, workload.cycles / 3));
  // Its exit status is not zero when it succeeds.
  const ProgramResult run = run_program({program, configuration}, folder.path());
  const double load = last_number_in(run.out, R"(Accepted flit rate average ?= ([\d.]+))");
  const double cycles = last_number_in(run.out, R"(Time taken is (\d+) cycles)");
  const double hops = last_number_in(run.out, R"(Hops average = ([\d.]+))");
  return {workload.hosts * load * cycles * hops, run.cpu_seconds, run.peak_mib, load};
}

}  // namespace

Table against_booksim(const std::string& program, int repeats) {
  Table table("lrrrrrr");
  table.add(
      {"workload", "M flit-hops", "M a second", "ratio", "with 500 ns links", "accepted", "MiB"});
  const auto ratio = [](const Samples::Round& runs) { return runs[1].speed() / runs[0].speed(); };
  const auto long_ratio = [](const Samples::Round& runs) {
    return runs[2].speed() / runs[0].speed();
  };
  const std::vector<Workload> all = workloads();
  double product = 1;
  double long_product = 1;
  for (const Workload& workload : all) {
    const Samples samples(repeats, {[&] { return run_booksim(program, workload); },
                                    our_runner(workload, 1), our_runner(workload, kLongDelay)});
    const Sample they = samples.typical(0);
    const Sample we = samples.typical(1);
    table.add({workload.name, fmt::format("{:.2f} / {:.2f}", we.work / 1e6, they.work / 1e6),
               fmt::format("{:.2f} / {:.2f}", we.speed() / 1e6, they.speed() / 1e6),
               samples.spread(ratio), samples.spread(long_ratio),
               fmt::format("{:.3f} ({:.3f}) / {:.3f}", we.outcome, samples.typical(2).outcome,
                           they.outcome),
               fmt::format("{:.0f} / {:.0f}", we.peak_mib, they.peak_mib)});
    product *= samples.median(ratio);
    long_product *= samples.median(long_ratio);
  }
  const auto root = [&](double value) {
    return fmt::format("{:.3g}", std::pow(value, 1.0 / static_cast<double>(all.size())));
  };
  table.add({"geometric mean", "", "", root(product), root(long_product), "", ""});
  return table;
}

}  // namespace weft::test
