#include "support/random_scenario.hpp"

#include <fmt/ranges.h>

#include <vector>

#include "traffic/traffic.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft::test {
namespace {

class Generator {
 public:
  Generator(std::uint64_t seed, Sizes sizes)
      : seed_(seed), rng_(Seed(seed) / "scenario"), sizes_(sizes) {}

  std::string scenario() {
    add("seed: {}", seed_);
    topology();
    const int rate = pick({10, 25, 100, 100, 200, 400});
    const int delay = pick({2, 7, 33, 100, 500});
    const double errors =
        !has_switches_ ? pick({0.0, 0.0, 2e-6, 2e-5}) : pick({0.0, 0.0, 0.0, 1e-6});
    has_retry_ = !has_switches_ && errors > 0;
    add("link: {{rate: {}Gbps, delay: {}ns, loss: {}, bit_error_rate: {}}}", rate, delay,
        pick({0.0, 0.0, 0.0, 0.002, 0.02}), errors);
    for (int count = rng_.below(4); count > 0; --count) fault(rate);
    open_loop_ = rng_.chance(0.2);
    choose_stack();
    open_loop_ ? open_loop(rate) : flows();
    nic();
    if (has_switches_) device_keys("switch");
    if (has_routers_) device_keys("router");
    if (!faults_.empty()) add("faults: [{}]", fmt::join(faults_, ", "));
    return text_;
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }
  template <class Value>
  Value pick(std::initializer_list<Value> options) {
    return options.begin()[rng_.below(static_cast<int>(options.size()))];
  }
  int between(int least, int most) { return least + rng_.below(most - least + 1); }
  bool is_wide() const { return sizes_ != Sizes::few && seed_ % 2 == 0; }
  bool needs_rtl() const { return sizes_ != Sizes::any; }

  void topology() {
    const int kind = rng_.below(9);
    has_routers_ = kind >= 3 && kind != 5;
    has_switches_ = kind <= 5 && kind != 3;
    has_one_port_hosts_ = kind <= 2;
    links_ = {"H0-T0"};
    if (kind == 0) {
      hosts_ = between(2, 8);
      add("topology: {{kind: star, hosts: {}}}", hosts_);
      links_ = {"H0-S0", "H1-S0"};
    } else if (kind == 1) {
      const int leaves = between(2, 3);
      hosts_ = leaves * between(1, 4);
      add("topology: {{kind: leaf-spine, leaves: {}, spines: 2, hosts_per_leaf: {}, "
          "parallel_links: {}}}",
          leaves, hosts_ / leaves, between(1, 2));
      links_ = {"H0-T0", "T0-S0/0", "T1-S1/0"};
    } else if (kind == 2) {
      const int tiers = between(2, 3);
      hosts_ = tiers == 2 ? 8 : 16;
      add("topology: {{kind: fat-tree, radix: 4, tiers: {}}}", tiers);
    } else if (kind == 6 && sizes_ != Sizes::few) {
      torus_or_dragonfly();
    } else if (kind == 3 || kind == 6) {
      const int width = between(2, 4);
      hosts_ = 2 * width;
      add("topology: {{kind: full-mesh, dimensions: [{}, 2], local_links: {}}}", width,
          between(1, width));
      links_ = {"R0-R1", "R0-R1", "H0-R0/0"};
    } else if (kind == 7) {
      ub_mesh();
    } else {
      ring();
    }
  }

  void torus_or_dragonfly() {
    if (rng_.chance(0.5)) {
      const int ring = between(3, 6);
      hosts_ = 2 * ring;
      add("topology: {{kind: torus, dimensions: [{}, 2], local_links: {}}}", ring, between(1, 3));
    } else {
      const int groups = between(2, 4);
      hosts_ = 3 * groups;
      add("topology: {{kind: dragonfly, groups: {}, switches_per_group: 3, hosts_per_switch: 1, "
          "global_links: {}, planes: {}}}",
          groups, between(1, 2), between(1, 2));
    }
    links_ = {"R0-R1", "R1-R2", "H0-R0/0"};
    devices_ = {"R2"};
  }

  /// Small enough that every router has 8 ports or fewer.
  void ub_mesh() {
    const int racks = between(1, 3);
    const int pods = racks == 1 ? between(1, 2) : 1;
    hosts_ = 4 * racks * pods;
    add("topology: {{kind: ub-mesh, npus_per_board: 2, boards: 2, racks: [{}], pods: {}, planes: "
        "2, cpus: 1, edges: 2, edge_links: 2}}",
        racks, pods);
    links_ = {"R0-R1", "R0-L0", "L0-L4", "L1-L5"};
    devices_ = {"H1", "H2", "L0", "L4"};
  }

  /// It can deadlock. Two of its hosts have two ports, and one pair is joined directly.
  void ring() {
    hosts_ = 5;
    add("topology:\n  kind: custom\n  hosts: [H0, H1, H2, H3, H4]");
    add("  {}", !has_switches_ ? "routers: [A, B, C, D, E]"
                : has_routers_ ? "switches: [A, C, E]\n  routers: [B, D]"
                               : "switches: [A, B, C, D, E]");
    devices_ = {"C"};
    add("  links:");
    for (const char* pair : {"H0, A", "H0, A", "H1, B", "H1, C", "H2, C", "H3, D", "H4, E",
                             "H3, H4", "A, B", "B, C", "C, D", "D, E", "E, A", "E, A"}) {
      add("    - {{between: [{}]{}}}", pair, pick({"", "", "", ", rate: 40Gbps", ", delay: 41ns"}));
    }
    links_ = {"A-B", "H0-A/1", "E-A/0"};
  }

  void fault(int rate) {
    const std::string& link = links_[rng_.below(static_cast<int>(links_.size()))];
    const int at = rng_.below(4000);
    if (!devices_.empty() && rng_.chance(0.3)) {
      return faults_.push_back(fmt::format("{{device: {}, at: {}ns, down: true}}",
                                           devices_[rng_.below(static_cast<int>(devices_.size()))],
                                           at));
    }
    if (rng_.chance(0.5)) {
      faults_.push_back(fmt::format("{{link: {}, at: {}ns, down: true}}", link, at));
      if (rng_.chance(0.1)) return;
      const int back = at + pick({1, 100, 1000, 5000});
      return faults_.push_back(fmt::format("{{link: {}, at: {}ns, down: false}}", link, back));
    }
    const double factor = pick({0.2, 0.5, 1.0, 1.25});
    faults_.push_back(fmt::format("{{link: {}, at: {}ns, rate: {}Gbps}}", link, at, rate * factor));
  }

  void choose_stack() {
    spray_ = pick({"none", "oblivious"});
    if (!open_loop_) {
      spray_ = pick({"none", "none", "oblivious", "ant", "reps", "bitmap", "mixed"});
      recovery_ = pick({"none", "go-back-n", "selective", "dcp"});
      congestion_ = pick({"none", "none", "none", "dcqcn", "nscc", "rccc", "gse"});
      if (!needs_rtl() && has_one_port_hosts_ && recovery_ == "go-back-n" && rng_.chance(0.5))
        spray_ = "containers";
    }
    // Narrow builds have two lanes, or four where the vectors need that size anyway.
    const bool has_four = is_wide() || has_one_port_hosts_;
    cfs_ = has_four && has_switches_ && !open_loop_ && rng_.chance(0.25);
    lanes_ = has_four && !cfs_ ? pick({1, 1, 2, 3}) : 1;
    if (is_wide() && !cfs_) lanes_ = between(2, 3);
    if (!has_switches_) {
      routing_ = pick({"shortest", "detour", "borrow"});
      lanes_ = needs_rtl() ? pick({1, 2, 2, 2}) : pick({1, 2, 2, 4});
      if (sizes_ != Sizes::few && rng_.chance(0.3)) {
        routing_ = pick({"shortest", "valiant", "ugal", "ugal"});
        lanes_ = 4;
      }
      cfs_ = !needs_rtl() && lanes_ <= 2 && !open_loop_ && rng_.chance(0.25);
    }
    reroute_ = pick({"never", "0ns", "300ns", "2us"});
  }

  void open_loop(int rate) {
    largest_ = pick({32, 33, 64, 65, 84, 200, 1024});
    const char* pattern = pick({"uniform", "uniform, include_self: true", "hotspot", "incast"});
    add("traffic: {{pattern: {}, load: {}, size: {}B}}", pattern, pick({0.1, 0.5, 0.9, 1.0}),
        largest_);
    add("measure: {{from: 0ns, to: {}ns}}", std::max(40 * largest_, 12000) * 8 / rate);
  }

  void flows() {
    const int payload = pick({1, 46, 64, 200, 1000, 4096});
    const int overhead = pick({0, 18, 82});
    largest_ = std::max(payload + overhead, 32);
    window_ = payload * pick({1, 2, 5, 40});
    const int header = pick({32, 64, 64, 200});
    add("packet: {{payload: {}B, overhead: {}B, header: {}B}}", payload, overhead, header);
    add("traffic:\n  flows:");
    for (int count = between(1, 24); count > 0; --count) {
      const int from = rng_.chance(0.3) ? 0 : rng_.below(hosts_);
      const int to = rng_.chance(0.3) && from != 1 ? 1 : (from + between(1, hosts_ - 1)) % hosts_;
      const int packets = pick({1, 2, 10, payload > 200 ? 20 : 150});
      const int bytes = between(1, payload * packets);
      add("    - {{from: H{}, to: H{}, size: {}B, start: {}ps, hideable: {}}}", from, to, bytes,
          rng_.chance(0.5) ? 0 : rng_.below(3'000'000), count % 3 == 1);
    }
  }

  void nic() {
    const bool learns = Sprayers::get(spray_).learn != nullptr;
    const bool needs_window = learns || (congestion_ != "none" && congestion_ != "dcqcn");
    add("nic:\n  spray: {}\n  recovery: {}\n  congestion: {}\n  cfs: {}", spray_, recovery_,
        congestion_, cfs_);
    if (spray_ != "none" && rng_.chance(0.3)) add("  entropies: {}", pick({1, 3, 64}));
    if (!open_loop_ && (needs_window || rng_.chance(0.5))) add("  window: {}B", window_);
    if (spray_ != "ant") add("  ack_every: {}", pick({1, 1, 4}));
    if (needs_rtl() || rng_.chance(0.3)) {
      add("  timeout: {}us\n  retries: {}", pick({2, 5, 20}), pick({1, 7, 31}));
      add("  bitmap: {}\n  part: {}", pick({32, 256}), pick({1, 2, 8}));
    }
    if (rng_.chance(0.3)) add("  reorder_tolerance: {}", pick({0, 3}));
    add("  firmware_latency: {}ns", pick({0, 7, 200}));
    add("  dcqcn: {{notify_interval: 500ns, rate_timer: 600ns, alpha_timer: 600ns, byte_counter: "
        "5kB, "
        "least_rate: 2Gbps, additive_step: 10Gbps}}");
    add("  latency: {}ns", pick({0, 0, 3, 20}));
    add("  receive_slots: {}", pick({4, 8, 1024}));
    if (rng_.chance(0.3)) add("  clock: {}", pick({"1GHz", "1.3GHz", "2.1GHz"}));
  }

  void device_keys(const std::string& section) {
    add("{}:\n  virtual_lanes: {}", section, lanes_);
    add("  forwarding: {}", pick({"cut-through", "cut-through", "store-and-forward"}));
    const bool can_be_fifo = routing_ == "shortest" || lanes_ == 1;
    add("  queueing: {}",
        pick({"voq", "voq", can_be_fifo ? "fifo" : "voq", needs_rtl() ? "voq" : "output"}));
    add("  allocator: {}", pick({"islip", "pim"}));
    // Under link retry, adaptive balancing cannot run at `rtl`.
    if (sizes_ != Sizes::few && rng_.chance(0.25)) {
      add("  balancing: {}\n  sample_interval: {}ns\n  flowlet_gap: {}ns\n  flow_table: {}",
          pick({"flowlet", "per-packet"}), pick({20, 300}), pick({10, 500}), pick({2, 512}));
    } else {
      add("  balancing: {}", pick({"ecmp", has_retry_ && sizes_ == Sizes::few ? "ecmp" : "adaptive",
                                   "central", needs_rtl() ? "ecmp" : "containers"}));
    }
    add("  reroute: {}", reroute_);
    add("  latency: {}ns", pick({5, 6, 20, 100}));
    add("  speedup: {}", pick({1.0, 1.3, 2.0, 8.0}));
    add("  buffer: {}B", (largest_ + 320) * (cfs_ ? 2 : 1) * lanes_ * pick({1, 2, 4, 16}));
    flow_control(section == "switch");
    lanes();
    add("  lane_reserve: {}", pick({"packet", "packet", "all"}));
    if (rng_.chance(0.3)) add("  clock: {}", pick({"1.1GHz", "1.7GHz", "3GHz"}));
    if (rng_.chance(0.6))
      add("  ecn: {{min: {}B, max: {}B, probability: 0.7}}", largest_ / 2, 4 * largest_);
    if (section == "router") router();
    if (!is_wide()) return;
    add("  iterations: {}", between(2, 4));
    add("  {}", section == "router" ? "flits_per_cycle: 7" : "flit: 45B\n  flits_per_cycle: 2");
  }

  void router() {
    add("  cell_flits: {}\n  routing: {}", pick({1, 3, 8, 16}), routing_);
    add("  notice: {}\n  notice_time: {}ns", pick({"direct", "direct", "hop-by-hop", "none"}),
        pick({0, 30, 1000}));
    if (has_retry_ && rng_.chance(0.3)) add("  retry_buffer: {}B", (largest_ + 140) * pick({1, 3}));
  }

  void flow_control(bool is_switch) {
    const std::string kind =
        has_retry_
            ? "credit"
            : pick({"credit", "credit", "pfc", "drop", recovery_ == "go-back-n" ? "drop" : "trim"});
    add("  flow_control: {}", kind);
    add("  control_weight: {}", pick({"auto", "auto", "strict", "0.1"}));
    if (kind == "credit") return;
    add("  control_buffer: {}B", pick({200, 2000, 30'000}));
    add("  pfc: {{response: {}ns{}}}", pick({0, 50}),
        pick({"", "", "", ", headroom: 100B", ", xoff: 100B, xon: 100B"}));
    if (rng_.chance(0.5)) add("  queue_limit: {}B", largest_ * pick({1, 3, 10}));
    if (rng_.chance(0.4)) add("  alpha: {}", pick({0.125, 1.0, 4.0}));
    if (rng_.chance(0.2)) add("  injected_loss: 3%");
    if ((is_switch || !needs_rtl()) && rng_.chance(0.4)) shared_memory(is_switch);
  }

  void shared_memory(bool is_switch) {
    add("  shared_buffer: {}B", (largest_ + 100) * pick({1, 8, 60}));
    if (!is_switch) return;
    if (sizes_ != Sizes::few) add("  cell: {}B", needs_rtl() ? 254 : pick({128, 192, 256, 1000}));
    if (rng_.chance(0.3)) add("  packet_rate: {}Mpps", pick({100, 777}));
    if (rng_.chance(0.2)) add("  descriptors: {}", pick({1, 5}));
  }

  void lanes() {
    if (!cfs_) add("  scheduling: {}", pick({"round-robin", "strict", "weighted"}));
    if (rng_.chance(0.5)) return;
    add("  lanes: [{{weight: {}, queue_limit: {}B, ecn: {{min: 0B, max: {}B}}}}]", pick({1, 3, 10}),
        2 * largest_, 3 * largest_);
  }

  std::uint64_t seed_;
  Rng rng_;
  Sizes sizes_;
  std::string text_;
  std::vector<std::string> links_;
  std::vector<std::string> devices_;
  std::vector<std::string> faults_;
  std::string routing_ = "shortest";
  std::string spray_;
  std::string recovery_ = "none";
  std::string congestion_ = "none";
  std::string reroute_;
  int hosts_ = 0;
  int largest_ = 0;
  int window_ = 0;
  int lanes_ = 1;
  bool has_switches_ = false;
  bool has_routers_ = false;
  bool has_retry_ = false;
  bool has_one_port_hosts_ = false;
  bool open_loop_ = false;
  bool cfs_ = false;
};

}  // namespace

std::string random_scenario(std::uint64_t seed, Sizes sizes) {
  return Generator(seed, sizes).scenario();
}

}  // namespace weft::test
