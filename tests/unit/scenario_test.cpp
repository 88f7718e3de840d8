#include <gmock/gmock.h>

#include "output/json_text.hpp"
#include "support/random_scenario.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

const std::string kTwoLines = kRig + one_flow("1MB");

void expect_refusal(const std::string& yaml, int line, const std::string& words) {
  EXPECT_THAT([&] { plan_of(yaml); },
              ThrowsMessage<InputError>(
                  AllOf(StartsWith("test.yaml:" + std::to_string(line) + ": "), HasSubstr(words))))
      << yaml;
}

TEST(Plan, RefusesBadSettingsWithTheLineAndTheRemedy) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"swich: {}", "did you mean 'switch'"},
           {"switch: {bufer: 1MiB}", "did you mean 'buffer'"},
           {"switch: {ecn: {mini: 1B}}", "did you mean 'min'"},
           {"switch: {ecn: {threshold: 1B}}", "The keys here are: min, max"},
           {"switch: {buffer: 65536}", "with its unit"},
           {"switch: {buffer: }", "has no value"},
           {"switch: {buffer: 4KiB}", "4224B or more"},
           {"switch: {allocator: best}", "one of islip, pim"},
           {"switch: {clock: 100MHz, flits_per_cycle: 1}", "too slow"},
           {"switch: {speedup: 0.5}", "from 1"},
           {"switch: fast", "should be a map"},
           {"link: {delay: -1ns}", "from 0ps"},
           {"link: {loss: 101%}", "from 0 to 1"},
           {"link: {bit_error_rate: 2}", "from 0 to 1"},
           {"preset: [uec, ethernet]", "can list only ant,"},
           {"switch: {virtual_lanes: 2, lane_reserve: 129KiB}", "to 128KiB"},
           {"faults: [{link: T0-S0/0, serdes_lanes: 2}]", "from 1 to 1"},
           {"faults: [{device: T0}]", "down is missing"},
           {"faults: [{device: T9, down: true}]", "no device 'T9'"},
           {"preset: ethernet", "one of ant, clos-pod,"},
           {"switch: {shared_buffer: 1MiB, flow_control: credit}",
            "cannot go with a shared memory"},
           {"switch: {flow_control: pfc, pfc: {xoff: 10kB, xon: 20kB}}", "to 10kB"},
           {"switch: {flow_control: trim, queue_limit: 100B}", "from 4178B"},
           {"switch: {flow_control: trim, queue_limit: 0BDP}", "such as 1BDP"},
           {"switch: {lanes: [{}, {}]}", "the fabric has 1"},
           {"nic: {congestion: nscc, window: none}", "needs one"},
           {"nic: {recovery: selective, bitmap: 100}", "power of two"},
           {"nic: {recovery: dcp, spray: containers}", "Use go-back-n or none"},
           {"nic: {congestion: dcqcn, dcqcn: {gain: 1}}", "did you mean"},
           {"nic: {spray: ant, window: none}", "needs acknowledgements"},
           {"nic: {spray: ant, ack_every: 2}", "every packet"},
           {"nic: {window: 100B}", "from 4KiB"},
           {"packet: {payload: 65500B}", "65535 B"},
           {"faults: [{link: T0-S0, rate: 1G}]", "several links"},
           {"faults: [{link: T0-T1/0, rate: 1G}]", "no link"},
           {"fidelity: {T9: rtl}", "no device 'T9'"},
           {"measure: {from: 2us, to: 1us}", "later"},
           {"seed: 1.5", "whole number"}}) {
    expect_refusal(kTwoLines + line, 3, words);
  }
}

TEST(Plan, NamesTheFidelitiesThatHaveASetting) {
  expect_refusal(kTwoLines + "switch: {queueing: output}\nfidelity: {S1: rtl}", 3,
                 "run S1 at tlm or cycle");
  expect_refusal("fidelity: rtl\ntopology: {kind: star, hosts: 65}\n" + one_flow("1B"), 2,
                 "tlm or cycle");
}

// 60 kB at 1 Mb/s are 0.48 s, and 2^30 cycles at 10 GHz are 0.11 s.
TEST(Plan, RefusesAPacketThatOutlastsTheRtlsTimer) {
  const std::string fast_clock =
      "topology: {kind: star, hosts: 5}\nfidelity: rtl\npacket: {payload: 60kB}\n"
      "switch: {clock: 10GHz}\n" +
      one_flow("1B");
  const std::string slow_link = fast_clock + "link: {rate: 1Mbps}";
  expect_refusal(slow_link, 1, "over 2^30 cycles");
  expect_refusal(fast_clock + "faults: [{link: H0-S0/0, at: 1us, rate: 1Mbps}]", 1, "S0-H0/0");
  for (const char* remedy : {"switch.clock=1GHz", "fidelity=cycle"})
    EXPECT_NO_THROW(plan_of(slow_link, {remedy})) << remedy;
}

TEST(Plan, APresetYieldsToAnyKeyAndWarnsOfNothing) {
  for (const std::string preset : {"infiniband", "roce", "uec", "gse", "ant"}) {
    EXPECT_THAT(plan_of(kTwoLines, {"preset=" + preset}).warnings, testing::IsEmpty()) << preset;
  }
  const Plan plan = plan_of(kTwoLines + "preset: uec\nnic: {spray: none}\nswitch:");
  EXPECT_EQ(plan.nic_spec().spray, "none");
  EXPECT_EQ(plan.nic_spec().recovery, "selective");
  EXPECT_EQ(plan.switch_spec().flow_control, FlowControl::trim);
  EXPECT_THAT(plan.warnings, testing::IsEmpty());
}

TEST(Plan, RefusesAPresetThatCannotWorkAtTheLineToChange) {
  expect_refusal(kTwoLines + "preset: roce\nswitch: {ecn: off}", 4, "works from its marks");
  expect_refusal(kTwoLines + "preset: gse\nfidelity: rtl", 3, "from preset gse");
  expect_refusal(kRig + "traffic: {pattern: uniform, load: 0.5}\nnic: {spray: ant}", 3,
                 "needs flows");
  expect_refusal(kTwoLines + "preset: roce\nswitch: {flow_control: trim}", 3,
                 "cannot use a trimmed header");
  expect_refusal("topology: {kind: full-mesh, dimensions: [4, 2]}\npreset: gse\n" + one_flow("1B"),
                 2, "one link");
}

TEST(Plan, APresetSpraysOpenLoopTrafficObliviouslyAndSaysSo) {
  const Plan plan = plan_of(kRig + "traffic: {pattern: uniform, load: 0.5}\npreset: uec");
  EXPECT_EQ(plan.nic_spec().spray, "oblivious");
  EXPECT_THAT(plan.warnings, testing::Contains(testing::HasSubstr("sprayed obliviously")));
}

TEST(Plan, RefusesABadTopologyOrFlowAtItsLine) {
  const std::string start = one_flow("1MB") + "topology:\n  kind: custom\n  switches: [A, B]\n";
  const std::string hosts = "  hosts: [H0, H4]\n  links:\n    - {between: [H0, A]}\n";
  expect_refusal(start + "  hosts: [H0,\n    H0]", 6, "two devices are named 'H0'");
  expect_refusal(start + hosts + "    - {between: [A, B]}", 5, "H4 has no link");
  expect_refusal(start + hosts + "    - {between: [H4, C]}", 8, "no device 'C'");
  expect_refusal(start + hosts + "    - {between: [A, A]}", 8, "to itself");
  expect_refusal(start + hosts + "    - {between: [H4, B]}", 1, "no path leads from H0 to H4");
  expect_refusal("topology: {kind: star,\n  host: 4}\n" + one_flow("1B"), 2,
                 "did you mean 'hosts'");
  expect_refusal("topology: {kind: fat-tree, radix: 512}\n" + one_flow("1B"), 1, "the limit");
  expect_refusal(kRig + "traffic: {flows: [{from: H0, to: T0, size: 1B}]}", 2, "should be a host");
  expect_refusal(kRig + one_flow("0B"), 2, "from 1B");
}

TEST(Plan, WarnsOfWhatHasNoEffectOrIsRaised) {
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"nic: {entropies: 64}", "nic.entropies has no effect"},
           {"nic: {ack_every: 2}", "nic.ack_every has no effect"},
           {"router: {latency: 0ns}", "router has no effect"},
           {"switch: {queueing: output, allocator: pim}", "switch.allocator has no effect"},
           {"switch: {queue_limit: 1BDP}", "switch.queue_limit has no effect"},
           {"switch: {pfc: {xoff: 10kB}}", "switch.pfc has no effect"},
           {"switch: {reroute: 1us}", "no link goes down"},
           {"switch: {flow_control: pfc, pfc: {headroom: 1kB}}", "packets may be dropped"},
           {"nic: {timeout: 1ms}", "nic.timeout has no effect"},
           {"nic: {cfs: true}", "no flow is hideable"},
           {"nic: {dcqcn: {g: 0.5}}", "nic.dcqcn has no effect"},
           {"nic: {recovery: go-back-n, spray: oblivious}", "reorders for a loss"},
           {"switch: {queue_limit: 0.5BDP}\npreset: uec", "may share unevenly"},
           {"switch: {latency: 0ns}", "raised to 15ns"},
           {"link: {delay: 1ps}", "raised to 1ns"}}) {
    EXPECT_THAT(plan_of(kTwoLines + line).warnings,
                ElementsAre(AllOf(StartsWith("test.yaml:3: warning: "), HasSubstr(words))));
  }
  EXPECT_THAT(plan_of(kTwoLines).warnings, testing::IsEmpty());
}

TEST(Plan, ADeviceThatIsNotThereLimitsNothing) {
  EXPECT_NO_THROW(
      plan_of(kTwoLines + "packet: {payload: 60kB}\nswitch: {virtual_lanes: 8, buffer: 1MB}"));
}

TEST(Plan, OpenLoopRecordsNoWindowAndTakesTheDefaultMeasure) {
  const Plan plan = plan_of(kRig +
                            "traffic: {pattern: uniform, load: 0.5}\nnic: {window: 16KiB}\n"
                            "measure: none\nfaults: [{link: H0-T0, down: false}]");
  EXPECT_EQ(plan.settings.find("nic")->find("window")->text, "none");
  EXPECT_THAT(plan.warnings, ElementsAre(HasSubstr("nic.window has no effect")));
  EXPECT_TRUE(plan.measure.has_value());
}

TEST(Plan, ItsSettingsReadBackAsThemselves) {
  for (int seed = 1; seed <= 200; ++seed) {
    const std::string saved =
        to_json_text(to_json(plan_of(random_scenario(seed, Sizes::any)).settings));
    const Plan again = plan_of(saved);
    ASSERT_EQ(to_json_text(to_json(again.settings)), saved);
    ASSERT_THAT(again.warnings, testing::IsEmpty()) << saved;
  }
}

TEST(Plan, RefusesWhatRoutersCannotDo) {
  const std::string mesh = "topology: {kind: full-mesh, dimensions: [8, 8]}\n" + one_flow("1MB");
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"router: {routing: detour, queueing: fifo}", "one lane would hold up the other"},
           {"router: {routing: detour, virtual_lanes: 16}\nnic: {window: 1BDP}", "14 or fewer"},
           {"router: {retry_buffer: 4kB}", "from 4240B"},
           {"router: {flow_control: pfc}\nlink: {bit_error_rate: 1e-9}", "should be credit"},
           {"link: {bit_error_rate: 1e-3}", "over 1,000 tries"},
           {"faults: [{link: H0-R0/0, serdes_lanes: 1}]", "no SerDes"}}) {
    expect_refusal(mesh + line, 3, words);
  }
  expect_refusal(mesh + "link: {rate: 600G}", 1, "14 links need 84 lanes");
  EXPECT_NO_THROW(plan_of(mesh + "link: {rate: 600G}\nrouter: {serdes_lanes: 84}"));
  expect_refusal(
      "topology: {kind: custom, hosts: [H0, H4], switches: [A], routers: [B], links: [{between: "
      "[H0, A]}, {between: [A, B]}, {between: [B, H4]}]}\n" +
          one_flow("1B") + "router: {routing: detour}",
      3, "a switch cannot follow");
}

TEST(Plan, ALaterPresetOverridesAnEarlier) {
  EXPECT_EQ(plan_of(one_flow("1B") + "preset: [ub-board, utp]").nic_spec().spray, "none");
  EXPECT_EQ(plan_of(one_flow("1B") + "preset: [utp, ub-board]").nic_spec().spray, "oblivious");
}

TEST(Plan, AChangeToItsSavedSettingsStillGetsAdvice) {
  Node saved = parse_yaml(to_json_text(to_json(plan_of(kTwoLines + "preset: roce").settings)),
                          Location::of("saved.json"));
  apply_setting(saved, "nic.timeout=1us", 1);
  EXPECT_THAT(resolve(saved).warnings, ElementsAre(HasSubstr("below the round trip")));
}

TEST(Plan, APermutationHasNoFixedPoint) {
  for (int seed = 1; seed <= 30; ++seed) {
    std::set<int> receivers;
    const Plan plan = plan_of(kRig + "traffic: {pattern: permutation, flow_size: 1B}",
                              {"seed=" + std::to_string(seed)});
    for (const Flow& flow : plan.traffic.flows) {
      EXPECT_NE(flow.from, flow.to);
      receivers.insert(flow.to);
    }
    EXPECT_EQ(receivers.size(), 8);
  }
}

}  // namespace
}  // namespace weft::test
