// Where short packets overload a port, data gets only the cycles that headers leave. A small error
// in what a packet costs is then a large one in throughput.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/runs.hpp"

namespace weft::test {
namespace {

double tlm_over_cycle(std::vector<std::string> settings) {
  const auto accepted = [&] {
    return run(
        "{topology: {kind: star}, link: {rate: 800Gbps, delay: 50ns}, switch: {flow_control: "
        "trim}, "
        "traffic: {load: 1}, measure: {from: 5us, to: 20us}}",
        settings)["load.accepted"];
  };
  const double at_tlm = accepted();
  settings.emplace_back("fidelity=cycle");
  return at_tlm / accepted();
}

TEST(TrimmedHeaders, TakeACycleEachOnTheirWayToTheWire) {
  for (const char* kind :
       {"switch.shared_buffer=128KiB", "switch.architecture=crossbar", "switch.queueing=output"}) {
    for (const char* size : {"traffic.size=1500B", "traffic.size=4000B"}) {
      EXPECT_NEAR(tlm_over_cycle({"traffic.pattern=incast", "topology.hosts=16", kind, size}), 1,
                  0.02)
          << kind << " " << size;
    }
  }
}

TEST(TrimmedHeaders, FollowAPacketFromAClockEdge) {
  EXPECT_NEAR(tlm_over_cycle({"traffic.pattern=incast", "topology.hosts=4", "traffic.size=257B",
                              "switch.queueing=output", "switch.buffer=64KiB"}),
              1, 0.02);
}

TEST(TrimmedHeaders, WaitForBanksAndInputsAsInTheCore) {
  for (const char* size : {"traffic.size=257B", "traffic.size=600B"}) {
    EXPECT_NEAR(tlm_over_cycle({"traffic.pattern=uniform", "topology.hosts=16", size,
                                "link.rate=1600Gbps", "switch.shared_buffer=512KiB"}),
                1, 0.02)
        << size;
  }
}

// An output that always lost would fill the inputs' control buffers, and the others would run out
// of headers.
TEST(TrimmedHeaders, OfNoOutputAlwaysLoseTheirInput) {
  EXPECT_NEAR(tlm_over_cycle({"traffic.pattern=uniform", "topology.hosts=4", "traffic.size=130B",
                              "switch.shared_buffer=128KiB"}),
              1, 0.02);
}

TEST(ShortPackets, MeetInACrossbarsAllocator) {
  for (const char* pattern : {"traffic.pattern=uniform", "traffic.pattern=hotspot"}) {
    EXPECT_NEAR(tlm_over_cycle({pattern, "topology.hosts=8", "traffic.size=129B",
                                "switch.flow_control=credit"}),
                1, 0.02)
        << pattern;
  }
}

// Several are matched while a pause is on its way to the scheduler.
TEST(ShortPackets, ThatOverrunAPauseByThePipelineBreakNoRule) {
  const Result result = run(R"(
fidelity: cycle
topology: {kind: leaf-spine, leaves: 3, spines: 2, hosts_per_leaf: 3}
link: {rate: 800Gbps, delay: 50ns}
switch: {flow_control: pfc, queueing: output, pfc: {response: 100ns}}
traffic: {pattern: hotspot, load: 0.7, size: 130B}
measure: {from: 2us, to: 6us}
)");
  EXPECT_EQ(result.status(), "saturated");
  EXPECT_GT(result.incidents("pause"), 0);
  EXPECT_EQ(result.incidents("drop"), 0);
}

}  // namespace
}  // namespace weft::test
