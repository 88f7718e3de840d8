// Open loops on each side of a capacity that is known in advance.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "output/json_text.hpp"
#include "report/result_json.hpp"
#include "report/status_text.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

/// Each of the 7 others sends H0 a tenth of its packets, and a seventh of the rest.
const std::string kHotspot =
    "topology: {kind: star, hosts: 8}\nlink: {delay: 50ns}\n"
    "traffic: {pattern: hotspot, share: 0.1, size: 256B}\n";
constexpr double kCapacity = 1 / (7 * 0.1 + 0.9);

Result at_load(double utilisation, Settings settings = {}, const SimulationOptions& options = {}) {
  settings.push_back(fmt::format("traffic.load={}", utilisation * kCapacity));
  return run(kHotspot, settings, options);
}

TEST(SteadyState, OneOverloadedDestinationSaturatesWhateverHoldsOrDropsTheExcess) {
  for (const char* buffers : {"{buffer: 2KiB}", "{buffer: 16MiB}", "{flow_control: pfc}",
                              "{flow_control: drop, queue_limit: 16KiB}"}) {
    const Result over = at_load(1.04, {fmt::format("switch={}", buffers)});
    EXPECT_EQ(over.status(), "saturated") << buffers;
    const Result under = at_load(0.9, {fmt::format("switch={}", buffers)});
    EXPECT_EQ(under.status(), "complete") << buffers;
    EXPECT_EQ(under.text("/backlog/trend"), "steady") << buffers;
  }
}

TEST(SteadyState, ALightLoadNeedsOneWindowAndALoadNearCapacityMore) {
  // 1,000 slots of 20.48 ns, in whole microseconds.
  EXPECT_EQ(at_load(0.5).text("/scenario/measure/to"), "105us");
  const Result near = at_load(0.98);
  EXPECT_EQ(near.status(), "complete");
  EXPECT_GT(near["simulated_ns"], 500'000);
}

TEST(SteadyState, ASaturatedRunGoesOnUntilTheBuffersAreFull) {
  // 7 inputs of 256 packets fill in 9,000 slots. Then the others get as much as H0's link lets
  // them, and H0 itself sends all that it offers.
  const Result result = at_load(1.2, {"switch.buffer=64KiB"});
  EXPECT_EQ(result["backlog.filling"], 0);
  EXPECT_NEAR(result["load.accepted"], (7 + 1.2) / 8 * kCapacity, 0.01);

  const Result deep = at_load(1.2, {"switch.buffer=64MiB"});
  EXPECT_EQ(deep["backlog.filling"], 1);
  EXPECT_THAT(deep.text("/backlog/place"), testing::HasSubstr("H0"));
  EXPECT_NEAR(deep["backlog.rise_packets"], 0.2 * 100'000, 1500);
}

TEST(SteadyState, AnOverloadedLinkBetweenSwitchesIsFound) {
  // Of each leaf's four hosts' packets, four in seven take its one uplink.
  const std::string yaml =
      "topology: {kind: leaf-spine, leaves: 2, hosts_per_leaf: 4, spines: 1}\nlink: {delay: 50ns}\n"
      "switch: {buffer: 8MiB}\ntraffic: {pattern: uniform, size: 256B}\n";
  EXPECT_EQ(run(yaml, {fmt::format("traffic.load={}", 1.04 * 7 / 16)}).status(), "saturated");
  EXPECT_EQ(run(yaml, {fmt::format("traffic.load={}", 0.9 * 7 / 16)}).status(), "complete");
}

TEST(SteadyState, LossOnALinkIsNoSaturation) {
  const Result result = at_load(0.5, {"link.loss=5%"});
  EXPECT_NEAR(result["load.accepted / load.offered"], 0.95 * 0.95, 0.01);
  EXPECT_EQ(result.status(), "complete");
}

TEST(SteadyState, AGivenWindowIsKeptAndOneThatIsTooShortIsSaidToBe) {
  const Result early = at_load(1.5, {"link.delay=2us", "measure={from: 0us, to: 2us}"});
  EXPECT_EQ(early.text("/scenario/measure/to"), "2us");
  EXPECT_THAT(backlog_warning(read_run_result(early.json.as_object())),
              testing::HasSubstr("too short"));
  EXPECT_EQ(at_load(1.5, {"measure={from: 0us, to: 10us}"}).status(), "saturated");
}

TEST(SteadyState, ALaterWindowGivesTheSameBytesOnRanksAndWhenItIsGiven) {
  for (const char* setting : {"fidelity=tlm", "fidelity=cycle"}) {
    const Settings settings{setting, "switch.buffer=16KiB", "topology.hosts=4", "traffic.share=0.5",
                            "traffic.load=0.55"};
    const Result alone = run(kHotspot, settings);
    EXPECT_EQ(alone.status(), "saturated") << setting;  // H0 is offered 2 x 0.55
    EXPECT_NE(alone.text("/scenario/measure/to"), "105us") << setting;
    EXPECT_EQ(to_json_text(run(kHotspot, settings, {.local_processes = 2}).json),
              to_json_text(alone.json));
    EXPECT_EQ(to_json_text(run(alone.text("/scenario")).json), to_json_text(alone.json));
  }
}

}  // namespace
}  // namespace weft::test
