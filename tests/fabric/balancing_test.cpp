// Balancing by sampled load, by flowlet and by packet.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/at_each_fidelity.hpp"

namespace weft::test {
namespace {

const std::string kFourSpines =
    "topology: {kind: leaf-spine, leaves: 2, spines: 4, hosts_per_leaf: 4}\n";
constexpr double kLineRate = 100.0 * 4096 / 4178;

/// From each host of one leaf to one of the other, so many microseconds apart.
std::string four_flows(int apart, const char* size) {
  std::string yaml = "traffic:\n  flows:\n";
  for (int host = 0; host < 4; ++host) {
    yaml += fmt::format("    - {{from: H{}, to: H{}, size: {}, start: {}us}}\n", host, host + 4,
                        size, host * apart);
  }
  return yaml;
}

class Balancing : public AtEachFidelity {};

INSTANTIATE_TEST_SUITE_P(At, Balancing, each_fidelity(), fidelity_name);

// A hash gives four flows four different spines for 4! / 4^4 of the seeds, which is under a tenth.
TEST_P(Balancing, AFlowletAvoidsThePortsWhoseLoadHasBeenSampled) {
  const std::string yaml = kFourSpines + four_flows(10, "600kB") +
                           "switch: {balancing: flowlet, sample_interval: 1us}\n";
  for (const char* architecture : {"crossbar", "shared-memory"}) {
    for (const char* seed : {"seed=1", "seed=2", "seed=3"}) {
      const Result result = run(yaml, {seed, std::string("switch.architecture=") + architecture});
      for (int spine = 0; spine < 4; ++spine)
        EXPECT_EQ(result.sent_on(fmt::format("T0-S{}/0", spine)), 147) << architecture << seed;
    }
  }
}

TEST_P(Balancing, AFlowWithNoGapKeepsOnePortAndOneWithGapsMoves) {
  const std::string yaml =
      kFourSpines + one_flow("400kB") + "switch: {balancing: flowlet, sample_interval: 1us}\n";
  const auto most_on_a_spine = [](const Result& result) {
    double most = 0;
    for (int spine = 0; spine < 4; ++spine)
      most = std::max(most, result.sent_on(fmt::format("T0-S{}/0", spine)));
    return most;
  };
  // A packet comes every 334 ns.
  EXPECT_EQ(most_on_a_spine(run(yaml, {"switch.flowlet_gap=340ns"})), 98);
  EXPECT_LT(most_on_a_spine(run(yaml, {"switch.flowlet_gap=330ns"})), 49);
}

// Every packet takes the port that was lightest, until the next sample shows what that has done.
TEST_P(Balancing, OlderSamplesMakeLongerQueues) {
  const std::string yaml =
      kFourSpines + four_flows(0, "1MB") + "switch: {balancing: per-packet, load_bands: 256}\n";
  const Result fresh = run(yaml, {"switch.sample_interval=100ns"});
  const Result stale = run(yaml, {"switch.sample_interval=10us"});
  EXPECT_GT(stale["latency_ns.mean"], 2 * fresh["latency_ns.mean"]);
  EXPECT_GT(fresh["min(flows.*.goodput_gbps)"], 0.9 * kLineRate);
}

// A sampler that never stopped would hide it, since the fabric would never come to rest.
TEST_P(Balancing, ADeadlockIsStillFound) {
  EXPECT_EQ(
      run(RingOfSwitches(7, 3, "400Gbps").yaml() + "switch: {balancing: flowlet, buffer: 9KiB}")
          .status(),
      "deadlocked");
}

TEST(Flowlets, SuitGoBackNWhichPacketsDoNot) {
  const std::string yaml = "preset: roce\n" + kFourSpines + four_flows(100, "8MB");
  const Result result = run(yaml, {"switch.balancing=flowlet"});
  EXPECT_EQ(result["packets.retransmitted"], 0);
  EXPECT_THAT(plan_of(yaml, {"switch.balancing=flowlet"}).warnings, testing::IsEmpty());
  EXPECT_THAT(plan_of(yaml, {"switch.balancing=per-packet"}).warnings,
              testing::Contains(testing::HasSubstr("go-back-n")));
}

TEST(Flowlets, ATableThatIsNoPowerOfTwoIsRefused) {
  EXPECT_THAT(
      [] { plan_of(kRig + one_flow("1kB") + "switch: {balancing: flowlet, flow_table: 500}"); },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("power of two")));
}

}  // namespace
}  // namespace weft::test
