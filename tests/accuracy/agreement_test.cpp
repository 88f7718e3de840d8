// The promises between the fidelities.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "accuracy/comparison.hpp"
#include "support/random_scenario.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

/// All of a result but what names its fidelity.
std::string outcome(Result result) {
  EXPECT_EQ(result.text("/failure"), "");
  result.json.as_object().erase("scenario");
  result.json.as_object().erase("lockstep");
  return result.text("");
}

void expect_cycle_equals_rtl(const std::string& yaml) {
  EXPECT_EQ(outcome(run(yaml, {"fidelity=cycle"})), outcome(run(yaml, {"fidelity=rtl"}))) << yaml;
}

void expect_skipping_equals_ticking(const std::string& yaml) {
  const Result skipped = run(yaml, {"fidelity=lockstep"});
  const Result ticked = run(yaml, {"fidelity=lockstep"}, {.tick_every_cycle = true});
  EXPECT_EQ(outcome(skipped), outcome(ticked)) << yaml;
  EXPECT_LT(skipped["lockstep.cycles"], ticked["lockstep.cycles"]);
}

/// Short and congested, at sizes of RTL that the vectors need anyway.
std::vector<std::string> quick_scenarios() {
  std::vector<std::string> all;
  for (const char* preset : {"infiniband", "uec", "ant"}) {
    all.push_back(kRig + fmt::format("preset: {}\nlink: {{delay: 50ns, loss: 1%}}\nstop: 15us\n"
                                     "traffic: {{pattern: incast, flow_size: 16kB}}\n",
                                     preset));
  }
  all.emplace_back(
      "topology: {kind: full-mesh, dimensions: [2, 2]}\nlink: {delay: 50ns}\n"
      "traffic: {pattern: all-to-all, flow_size: 16kB}\n");
  return all;
}

TEST(Agreement, CycleAndRtlGiveTheSameResult) {
  std::ranges::for_each(quick_scenarios(), expect_cycle_equals_rtl);
}

TEST(Agreement, SkippingIdleCyclesEqualsTickingThem) {
  std::ranges::for_each(quick_scenarios(), expect_skipping_equals_ticking);
}

TEST(LongAgreement, CycleAndRtlGiveTheSameResultOnRandomScenarios) {
  optimise_rtl();
  for (int seed = 1; seed <= 12; ++seed) expect_cycle_equals_rtl(random_scenario(seed, Sizes::few));
}

TEST(LongAgreement, SkippingIdleCyclesEqualsTickingThemOnRandomScenarios) {
  optimise_rtl();
  for (int seed = 21; seed <= 26; ++seed)
    expect_skipping_equals_ticking(random_scenario(seed, Sizes::few));
}

TEST(Agreement, SkippingBodiesEqualsTickingEveryBeat) {
  // Without a stop, a lost packet's time-outs would be ticked through too.
  const Settings settings{"fidelity=cycle", "stop=40us"};
  for (int seed = 1; seed <= 150; ++seed) {
    const std::string yaml = random_scenario(seed, Sizes::any);
    ASSERT_TRUE(outcome(run(yaml, settings)) ==
                outcome(run(yaml, settings, {.tick_every_cycle = true})))
        << yaml;
  }
}

// `tlm` was tuned on the first 200, so these are the next. If 95% are within their bands, as is the
// aim, 49 in 50 such samples have ten or more that are.
TEST(Agreement, UnderLoadTlmIsWithinItsBands) {
  std::vector<int> misses;
  for (int number = 201; number <= 212; ++number) {
    if (compare_fidelities(loaded_scenario(number), 3).worst() > 1) misses.push_back(number);
  }
  EXPECT_LE(misses.size(), 2) << testing::PrintToString(misses);
}

TEST(Agreement, AMissOfTheBandsIsReported) {
  // Clock edges are a large share of this path, and `tlm` does not round to them.
  const LoadedScenario coarse{.yaml =
                                  "topology: {kind: star, hosts: 2}\n"
                                  "link: {rate: 1Gbps, delay: 1ns}\n"
                                  "switch: {clock: 10MHz, latency: 500ns}\n"
                                  "traffic: {flows: [{from: H0, to: H1, size: 1B}]}",
                              .has_flows = true};
  EXPECT_GT(compare_fidelities(coarse, 3).worst(), 1);
}

TEST(Agreement, WithoutContentionTlmIsWithinAPeriodOfEachDevice) {
  Rng rng(Seed(5));
  const auto pick = [&](std::initializer_list<const char*> options) {
    return options.begin()[rng.below(static_cast<int>(options.size()))];
  };
  for (int round = 0; round < 150; ++round) {
    const std::string yaml = fmt::format(
        "topology: {{kind: custom, hosts: [H0, H4], switches: [A, C], routers: [B], links: [\n"
        "  {{between: [H0, A], rate: {}}}, {{between: [A, B]}}, {{between: [B, C], rate: {}}}, "
        "{{between: [C, H4]}}]}}\n"
        "link: {{delay: {}ps}}\n"
        "packet: {{payload: {}, header: {}}}\n"
        "switch: {{forwarding: {}, latency: {}ns, clock: {}, speedup: {}}}\n"
        "router: {{forwarding: {}, clock: 1.25GHz}}\n"
        "traffic: {{flows: [{{from: H0, to: H4, size: {}B, start: {}ps}}]}}\n",
        pick({"100G", "100G", "25G"}), pick({"100G", "100G", "40G", "200G"}),
        2000 + rng.below(500'000), pick({"256B", "1000B", "4096B"}), pick({"64B", "40B", "150B"}),
        pick({"cut-through", "store-and-forward"}), 5 + rng.below(200), pick({"1GHz", "1.3GHz"}),
        pick({"1.5", "2"}), pick({"cut-through", "store-and-forward"}), 1 + rng.below(50'000),
        rng.below(10'000));
    const double late =
        run(yaml, {"fidelity=cycle"})["flows.0.finish_ns"] - run(yaml)["flows.0.finish_ns"];
    ASSERT_LE(std::abs(late), 1 + 1 + 0.8 + 1) << yaml;  // the sending NIC, A, B and C
  }
}

TEST(Agreement, UnderBitErrorsAndDetoursTlmsGoodputIsCloseToCycles) {
  const std::string yaml =
      "topology: {kind: full-mesh, dimensions: [4, 4]}\nrouter: {routing: detour}\n"
      "link: {bit_error_rate: 1e-6}\ntraffic: {pattern: permutation, flow_size: 4MB}";
  const char* goodput = "mean(flows.*.goodput_gbps)";
  EXPECT_NEAR(run(yaml)[goodput] / run(yaml, {"fidelity=cycle"})[goodput], 1, 0.02);
}

TEST(Agreement, AdaptiveRoutingSeesPacketsThatAreStillInThePipeline) {
  // Those make fast links look busy, which sends more to the slow one.
  const std::string yaml = kRig +
                           "link: {delay: 50ns}\nswitch: {latency: 100ns, balancing: adaptive}\n"
                           "faults: [{link: T1-S1/1, at: 0us, rate: 10Gbps}]\n"
                           "traffic: {pattern: uniform, load: 0.4, size: 512B}\n"
                           "measure: {from: 20us, to: 200us}";
  const char* tail = "latency_ns.p99";
  EXPECT_NEAR(run(yaml)[tail] / run(yaml, {"fidelity=cycle"})[tail], 1, 0.1);
}

TEST(Agreement, ABadCopyIsNotScrappedBeforeItsTailHasCome) {
  // A packet takes 33 us on the slow link, and all but one in 28 are damaged.
  const std::string yaml =
      "topology: {kind: custom, hosts: [H0, H1], routers: [A, B], links: [{between: [H0, A]},\n"
      "  {between: [A, B], rate: 1Gbps, bit_error_rate: 1e-4}, {between: [B, H1]}]}\n"
      "router: {balancing: adaptive}\ntraffic: {flows: [{from: H0, to: H1, size: 4096B}]}";
  for (const char* stop : {"stop=10us", "stop=200us"}) {
    EXPECT_EQ(run(yaml, {stop}).incidents("discard"),
              run(yaml, {stop, "fidelity=cycle"}).incidents("discard"))
        << stop;
  }
}

TEST(Agreement, MessagesPostedTogetherTakeTheirTurnsInOneOrder) {
  const std::string yaml =
      "topology: {kind: star, hosts: 5}\n"
      "traffic: {flows: [{from: H0, to: H1, size: 12KiB}, {from: H0, to: H2, size: 12KiB},\n"
      "                  {from: H0, to: H3, size: 12KiB}, {from: H0, to: H4, size: 12KiB}]}";
  const Result tlm = run(yaml);
  const Result cycle = run(yaml, {"fidelity=cycle"});
  for (int flow = 0; flow < 4; ++flow) {
    const std::string finish = fmt::format("flows.{}.finish_ns", flow);
    EXPECT_NEAR(tlm[finish], cycle[finish], 2) << finish;  // a period of the NIC and of the switch
  }
}

TEST(Agreement, ASlowPortOfAnOpenLoopHostDoesNotHoldUpItsFastOne) {
  const std::string yaml =
      "topology: {kind: custom, hosts: [H0, H1], links: [{between: [H0, H1], rate: 400Gbps},\n"
      "                                                  {between: [H0, H1], rate: 10Gbps}]}\n"
      "traffic: {pattern: uniform, load: 1, size: 256B}\nmeasure: {from: 5us, to: 30us}";
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"})
    EXPECT_NEAR(run(yaml, {fidelity})["load.accepted"], 1, 0.02) << fidelity;
}

TEST(Agreement, TlmAndAnyMixOfFidelitiesKeepTheRules) {
  optimise_rtl();
  for (int seed = 101; seed <= 250; ++seed) {
    const std::string yaml = random_scenario(seed, Sizes::few);
    ASSERT_EQ(run(yaml).text("/failure"), "") << yaml;

    Rng rng(Seed(seed) / "mix");
    Settings mix;
    const Plan plan = plan_of(yaml);
    for (const Topology::Device& device : plan.topology.devices()) {
      mix.push_back("fidelity." + device.name + "=" +
                    fidelity_names()[rng.below(seed % 10 == 0 ? 3 : 2)]);
    }
    if (seed % 10 == 1) mix.insert(mix.end(), {"switch.queueing=output", "router.queueing=output"});
    ASSERT_EQ(run(yaml, mix).text("/failure"), "") << yaml << testing::PrintToString(mix);
  }
}

TEST(Agreement, TheOrderOfDevicesChangesNothingOnOneClockOrTwo) {
  const auto flows = [](const char* switches, const char* nic_clock, int processes) {
    const Result result =
        run(fmt::format("topology: {{kind: custom, hosts: [H0, H1, H2], switches: [{}], links: [\n"
                        "  {{between: [H0, A]}}, {{between: [H1, A]}}, {{between: [A, B]}}, "
                        "{{between: [B, H2]}}]}}\nlink: {{delay: 1ns}}\nnic: {{clock: {}}}\n"
                        "fidelity: {{default: cycle, A: rtl, H1: rtl}}\n"
                        "traffic: {{pattern: all-to-all, flow_size: 9kB}}",
                        switches, nic_clock),
            {}, {.local_processes = processes});
    EXPECT_EQ(result.status(), "complete");
    return result.text("/flows");
  };
  for (const char* clock : {"1GHz", "1.3GHz"}) {
    const std::string first = flows("A, B", clock, 1);
    EXPECT_EQ(flows("B, A", clock, 1), first) << clock;
    EXPECT_EQ(flows("A, B", clock, 2), first) << clock;
  }
}

}  // namespace
}  // namespace weft::test
