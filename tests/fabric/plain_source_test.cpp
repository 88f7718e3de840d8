#include <gmock/gmock.h>

#include "input/input_error.hpp"
#include "support/runs.hpp"

namespace weft::test {
namespace {

const std::string kPlainStar = R"(
topology: {kind: star, hosts: 16}
link: {rate: 100Gbps, delay: 10ns}
traffic: {pattern: uniform, size: 256B, load: 0.5, include_self: true, plain: true}
)";

TEST(PlainSource, SendsAPacketWhenItIsMade) {
  for (const char* fidelity : {"fidelity=tlm", "fidelity=cycle"}) {
    const Result result = run(kPlainStar, {fidelity});
    EXPECT_EQ(result.status(), "complete");
    EXPECT_NEAR(result["load.accepted"], 0.5, 0.01);
    EXPECT_NEAR(result["total_latency_ns.mean"], result["latency_ns.mean"], 0.01);
    EXPECT_EQ(result["packets.delivered"], result["packets.injected"]);
  }
}

// Karol, Hluchyj and Morgan (1987) give 0.60 for 16 ports.
TEST(PlainSource, SaturatesAFifoSwitchAtTheTextbooksLoad) {
  const Result result = run(kPlainStar, {"traffic.load=1", "traffic.size=4096B", "fidelity=cycle",
                                         "switch={queueing: fifo, speedup: 1, virtual_lanes: 1}",
                                         "link.rate=512Gbps", "switch.clock=1GHz"});
  EXPECT_NEAR(result["load.accepted"], 0.60, 0.02);
}

TEST(PlainSource, StopsWhenItIsPausedAndGoesOnWithEachLane) {
  const Result result = run(kPlainStar, {"traffic.pattern=hotspot", "traffic.load=0.9",
                                         "switch={flow_control: pfc, virtual_lanes: 4}"});
  EXPECT_EQ(result.status(), "saturated");
  EXPECT_GT(result["control.pauses"], 0);
  EXPECT_EQ(result["packets.delivered"], result["packets.injected"]);
}

TEST(PlainSource, NeedsAHostOfOneLink) {
  EXPECT_THAT(
      [] {
        plan_of(kPlainStar,
                {"topology={kind: planes, planes: 2, leaves: 2, spines: 2, hosts_per_leaf: 2}"});
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("needs hosts of one link")));
}

}  // namespace
}  // namespace weft::test
