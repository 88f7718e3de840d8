#include "weft/switch/output_scheduler.hpp"

#include <gtest/gtest.h>

#include "system/rng.hpp"

namespace weft {
namespace {

constexpr int kSchedulerPorts = 5;
constexpr int kTheOutput = 2;

SwitchSpec draw_spec_of_free_inputs(Rng& rng) {
  SwitchSpec spec{.ports = kSchedulerPorts,
                  .lanes = {.data = 1 + rng.below(3), .has_control = rng.chance(0.8)},
                  .queueing = Queueing::output,
                  .flow_control = FlowControl::drop,
                  .shared_bytes = rng.chance(0.5) ? 1 << 20 : 0};
  if (rng.chance(0.5)) spec.control_weight = 0.1;
  if (rng.chance(0.5)) spec.shares = {.scheduling = Scheduling::strict};
  return spec;
}

/// Gives both the same requests and open lanes, with time for each grant to be
/// counted.
void compare_with_core(const SwitchSpec& spec, Rng& rng) {
  const auto core = make_scheduler({.spec = spec});
  OutputScheduler<SmallPortSet> alone(spec, spec.shares_memory());
  Availability free(kSchedulerPorts);
  free.outputs.add(kTheOutput);
  for (int input = 0; input < kSchedulerPorts; ++input) free.inputs.add(input);

  for (std::uint32_t step = 1; step <= 500; ++step) {
    const Cycle now = Cycle{100} * step;
    if (rng.chance(0.5)) {
      const CrossbarRequest& request =
          alone.place_of(step) = {step, static_cast<std::uint16_t>(rng.below(kSchedulerPorts)),
                                  kTheOutput, static_cast<std::uint16_t>(64 + rng.below(4000)),
                                  static_cast<std::uint8_t>(rng.below(spec.lanes.count()))};
      if (alone.waiting(kTheOutput) == 0 && rng.chance(0.5)) {
        core->grant_alone(request, now);
        alone.grant_alone(request, now);
      } else {
        core->enqueue(request);
        alone.enqueue(request);
      }
      continue;
    }
    free.lanes[kTheOutput] = spec.lanes.all() & ~(1U << rng.below(8));
    const LaneSet candidates = alone.waiting(kTheOutput) & free.lanes[kTheOutput];
    const Grants& expected = core->grant(free, now);
    ASSERT_EQ(expected.requests.size(), candidates != 0 ? 1 : 0);
    if (candidates == 0) continue;
    ASSERT_EQ(alone.grant(kTheOutput, candidates, {}, now)->packet,
              expected.requests.front().packet);
  }
}

TEST(OutputScheduler, ChoosesAsTheCoresDoForAnOutputWithNoRival) {
  for (int seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    Rng rng{Seed(seed)};
    compare_with_core(draw_spec_of_free_inputs(rng), rng);
  }
}

}  // namespace
}  // namespace weft
