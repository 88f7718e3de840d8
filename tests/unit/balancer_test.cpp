#include <gtest/gtest.h>

#include <cmath>

#include "weft/policy/load_sampler.hpp"
#include "weft/policy/route_selector.hpp"
#include "weft/policy/ugal.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;

/// Each port can send 12,500 B in an interval of 1,000 cycles.
SwitchSetup sampled(LoadSampling sampling) {
  sampling.interval = 1us;
  return {.spec = {.sampling = sampling}, .fastest_port = Rate::gbps(100)};
}

std::uint32_t band_at(LoadSampler& sampler, Cycle now, int port = 0) {
  sampler.note_arrival(now);
  return sampler.band(now, port);
}

// After n samples the mean is 1 - (3/4)^n of the load, which is here four fifths of the port's
// rate.
TEST(LoadSampler, TheMeanApproachesTheLoadByAQuarterASample) {
  LoadSampler sampler(sampled({.exponent = 2, .queue_sixteenths = 0, .bands = 256}));
  sampler.note_arrival(0);
  for (int samples = 0; samples < 12; ++samples) {
    EXPECT_NEAR(band_at(sampler, 1000 * samples + 500), 256 * 0.8 * (1 - std::pow(0.75, samples)),
                1);
    sampler.note_sent(1000 * samples + 600, 0, 10'000);
  }
  EXPECT_EQ(band_at(sampler, 12'000, 1), 0);
}

TEST(LoadSampler, MixesWhatWasSentWithWhatWaitsAndStopsAtTheTopBand) {
  LoadSampler sampler(sampled({.exponent = 0, .queue_sixteenths = 4, .bands = 100}));
  sampler.note_sent(0, 0, 5000);
  sampler.note_queued(10, 0, 10'000);
  sampler.note_queued(10, 1, 1'000'000);
  EXPECT_EQ(band_at(sampler, 1000), 0);
  EXPECT_EQ(band_at(sampler, 1020), (0.75 * 5000 + 0.25 * 10'000) / 125);
  EXPECT_EQ(band_at(sampler, 1020, 1), 99);
}

TEST(LoadSampler, ForgetsALoadOverAnyIdleTimeAndThenStartsAgain) {
  constexpr Cycle kMuchLater = 1'000'000'000'000'000;
  LoadSampler sampler(sampled({.exponent = 1, .queue_sixteenths = 0, .bands = 100}));
  sampler.note_sent(0, 0, 12'500);
  EXPECT_EQ(band_at(sampler, 1500), 50);
  EXPECT_EQ(band_at(sampler, kMuchLater), 0);
  sampler.note_sent(kMuchLater, 0, 5000);
  EXPECT_EQ(band_at(sampler, kMuchLater + 1500), 20);
}

class Flowlet : public testing::Test {
 protected:
  int port_of(std::uint16_t flow, Cycle now, int lightest, const Route& route = {{0, 1, 2}},
              int input = 0) {
    return selector_.select(route, {.entropy = flow}, input, now,
                            [&](int port) { return port == lightest ? 0U : 1U; });
  }

 private:
  RouteSelector selector_{{.balancing = "flowlet", .flowlets = {100ns, 16}}, 1};
};

TEST_F(Flowlet, KeepsItsPortUntilItHasBeenIdleForTheGap) {
  EXPECT_EQ(port_of(5, 0, 1), 1);
  for (Cycle now = 99; now <= 990; now += 99) EXPECT_EQ(port_of(5, now, 2), 1);
  EXPECT_EQ(port_of(6, 1000, 0), 0);
  EXPECT_EQ(port_of(5, 1090, 2), 2);
}

TEST_F(Flowlet, LeavesAPortThatIsNoLongerAllowed) {
  EXPECT_EQ(port_of(5, 0, 1), 1);
  EXPECT_EQ(port_of(5, 1, 2, {{0, 2}}), 2);
  EXPECT_EQ(port_of(5, 2, 1), 2);
}

TEST_F(Flowlet, TakesFlowsThatCollideAtOneInputForOne) {
  EXPECT_EQ(port_of(5, 0, 1), 1);
  EXPECT_EQ(port_of(5 + 16, 1, 2), 1);
  EXPECT_EQ(port_of(5 + 16, 2, 2, {{0, 1, 2}}, 1), 2);
}

TEST(Ugal, TakesADetourOfTwiceTheHopsOnlyIfItsPortHasUnderHalfTheLoad) {
  const Detour detour{.port = 1, .minimal_port = 0, .weight = 2 << kWeightFractionBits};
  const auto takes = [&](std::uint32_t minimal, std::uint32_t other, int down = -1) {
    return takes_detour(
        detour, 100, [&](int port) { return port == down; },
        [&](int port) { return port == 0 ? minimal : other; });
  };
  EXPECT_FALSE(takes(100, 0));
  EXPECT_TRUE(takes(101, 0));
  EXPECT_FALSE(takes(1100, 500));
  EXPECT_TRUE(takes(1101, 500));
  EXPECT_TRUE(takes(0, 9999, 0));
  EXPECT_FALSE(takes(9999, 0, 1));
}

TEST(SourceRoute, ADetourSteersByItsWaypointUntilItsHopsAreSpent) {
  const SourceRoute route =
      SourceRoute(Detour{.waypoint = 70'000, .hops = 2, .port = 3, .weight = 20}).as_sent();
  EXPECT_EQ(route.target(9), 70'000);
  EXPECT_EQ(route.hops(), 0);
  EXPECT_EQ(route.after_hop().target(9), 70'000);
  EXPECT_EQ(route.with_hops(7).after_hop().after_hop(), SourceRoute().with_hops(7));
}

}  // namespace
}  // namespace weft::test
