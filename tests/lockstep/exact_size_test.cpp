#include <gtest/gtest.h>

#include "support/runs.hpp"

namespace weft::test {
namespace {

// What `weft synth` measures for a scenario must be hardware that does that scenario's job.
TEST(Lockstep, HoldsForRtlOfExactlyTheSizesThatAreSynthesised) {
  const std::string yaml =
      "topology: {kind: star, hosts: 3}\nlink: {delay: 20ns}\nswitch: {buffer: 2kB}\npacket: "
      "{payload: 200B}\n"
      "traffic: {pattern: all-to-all, flow_size: 30kB}\nfidelity: {default: cycle, S0: lockstep}\n";
  for (const Settings& settings : {Settings{"switch.queueing=fifo", "fidelity.H0=lockstep"},
                                   Settings{"switch.queueing=voq", "switch.virtual_lanes=3"}}) {
    const Result result = run(yaml, settings, {{.fit = Fit::exact}});
    EXPECT_EQ(result.status(), "complete") << result.text("/failure");
    EXPECT_GT(result["lockstep.busy_cycles"], 2000);
  }
}

}  // namespace
}  // namespace weft::test
