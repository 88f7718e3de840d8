#include "accuracy/long_scenario.hpp"

#include <fmt/format.h>

#include <array>

#include "support/runs.hpp"
#include "traffic/traffic.hpp"

namespace weft::test {
namespace {

constexpr std::array kStacks{"infiniband", "roce", "uec",      "ant",     "gse",
                             "ctp",        "rtp",  "dgx-h100", "dgx-a100"};

const char* drawn(Rng& rng, std::initializer_list<const char*> options) {
  return options.begin()[rng.below(static_cast<int>(options.size()))];
}

/// Each has 16 hosts.
std::string fabric_for(const std::string& stack, Rng& rng) {
  if (stack.starts_with("dgx")) return "topology: {servers: 2}\n";
  const char* topology =
      stack.ends_with("tp")
          ? "kind: full-mesh, dimensions: [4, 4]"
          : drawn(rng, {"kind: star, hosts: 16", "kind: fat-tree, radix: 4",
                        "kind: leaf-spine, leaves: 4, spines: 4, hosts_per_leaf: 4",
                        "kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 8, "
                        "parallel_links: 2"});
  const char* rate = drawn(rng, {"100Gbps", "200Gbps", "400Gbps"});
  return fmt::format("topology: {{{}}}\nlink: {{rate: {}, delay: {}}}\n", topology, rate,
                     drawn(rng, {"100ns", "500ns", "1us"}));
}

std::string job_for(const std::string& work, int megabytes, Rng& rng) {
  if (work == "step") {
    return fmt::format(
        "model: {{layers: 4, hidden: 2048, heads: 16, vocabulary: 8192}}, sequence: {}, batch: 8, "
        "plan: {{{}}}",
        std::max(megabytes / 1000, 1) * 256,
        drawn(rng, {"tp: 4, pp: 2, dp: 2", "tp: 8, dp: 2", "tp: 2, pp: 4, dp: 2"}));
  }
  const bool is_all_reduce = work == "all-reduce";
  return fmt::format(
      "collective: {}, size: {}MB, algorithm: {}", work, megabytes / (is_all_reduce ? 32 : 16),
      is_all_reduce ? drawn(rng, {"auto", "ring", "tree", "halving-doubling"}) : "auto");
}

/// One that is not a host's only link, where there is any.
std::string link_to_harm(const Topology& topology, Rng& rng) {
  std::vector<int> links;
  for (int number = 0; const Topology::Link& link : topology.links()) {
    if (std::min(link.one, link.other) >= topology.hosts()) links.push_back(number);
    ++number;
  }
  return topology.link_name(links.empty() ? 0 : links[rng.below(static_cast<int>(links.size()))]);
}

}  // namespace

LongScenario long_scenario(int number, int megabytes) {
  Rng rng(Seed(number) / "long");
  LongScenario made{.stack = kStacks[number % kStacks.size()]};
  const std::string fabric =
      fmt::format("seed: {}\npreset: {}\n{}", number, made.stack, fabric_for(made.stack, rng));
  made.work = drawn(rng, {"all-reduce", "all-reduce", "all-reduce", "all-gather", "all-to-all",
                          "broadcast", "step", "step"});
  std::string jobs = fmt::format("{{{}}}", job_for(made.work, megabytes, rng));
  const auto with_jobs = [&] { return fmt::format("{}traffic: {{jobs: [{}]}}\n", fabric, jobs); };

  const Plan plan = plan_of(with_jobs());
  const Topology& topology = plan.topology;
  const bool can_lose_a_link = plan.nic_spec().reliable() && std::ssize(topology.links()) > 16;
  made.twist = drawn(rng, {"none", "none", "two jobs", "two jobs", "slow link",
                           can_lose_a_link ? "dead link" : "slow link"});
  // Somewhere in the time that the hosts' links would take.
  const Time at = topology.rate_of(0).time_of(std::int64_t{megabytes} * 1'000'000 / 16) *
                  (1 + rng.below(6)) / 8;
  if (made.twist == "two jobs") {
    jobs += fmt::format(", {{hosts: 'H1..H15:2', start: {}ps, {}}}", at.count(),
                        job_for(drawn(rng, {"all-reduce", "all-to-all"}), megabytes / 2, rng));
  }
  made.yaml = with_jobs();
  if (made.twist.ends_with("link")) {
    made.yaml += fmt::format("faults: [{{link: {}, at: {}ps, {}}}]\n", link_to_harm(topology, rng),
                             at.count(), made.twist == "dead link" ? "down: true" : "rate: 50Gbps");
  }
  return made;
}

}  // namespace weft::test
