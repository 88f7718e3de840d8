#include <gmock/gmock.h>

#include <map>

#include "weft/policy/allocator.hpp"
#include "weft/policy/credit_counter.hpp"
#include "weft/policy/credit_returner.hpp"
#include "weft/policy/ecn_marker.hpp"
#include "weft/policy/route_selector.hpp"
#include "weft/policy/scheduler.hpp"
#include "weft/policy/sprayer.hpp"

namespace weft {
namespace {

using testing::ElementsAre;

std::size_t match_everything(Allocator<PortSet>& allocator, int ports) {
  Requests<PortSet> requests(ports);
  for (int output = 0; output < ports; ++output) {
    requests.outputs.add(output);
    for (int input = 0; input < ports; ++input) requests.inputs[output].add(input);
  }
  std::vector<Pairing> pairs;
  allocator.allocate(requests, pairs);
  return pairs.size();
}

// McKeown, 1999: under full load the pointers move apart, one more in each cycle.
TEST(Islip, ReachesAFullMatchAfterOneCycleAPort) {
  for (const int ports : {4, 70}) {
    const auto islip = Allocators::get("islip").make<PortSet>(ports, 1, Seed());
    for (int cycle = 1; cycle < 2 * ports; ++cycle) {
      ASSERT_EQ(match_everything(*islip, ports), std::min(cycle, ports));
    }
  }
}

TEST(Allocators, GiveAMaximalMatchWithAnIterationAPort) {
  for (const std::string& name : Allocators::names()) {
    const auto allocator = Allocators::get(name).make<PortSet>(8, 8, Seed());
    for (int cycle = 0; cycle < 50; ++cycle) ASSERT_EQ(match_everything(*allocator, 8), 8) << name;
  }
}

class SchedulerTest : public testing::Test {
 protected:
  void build(Queueing queueing, std::optional<double> control_weight = {}) {
    SwitchSpec spec{.ports = 3, .lanes = {2, true}, .queueing = queueing};
    spec.control_weight = control_weight;
    scheduler_ = make_scheduler({.spec = spec});
    for (int port = 0; port < 3; ++port) {
      free_.inputs.add(port);
      free_.outputs.add(port);
      free_.lanes[port] = 0b111;
    }
  }
  void add(std::uint16_t input, std::uint16_t output, std::uint8_t lane) {
    scheduler_->enqueue({packets_++, input, output, 64, lane});
  }
  std::vector<std::uint32_t> grant() {
    std::vector<std::uint32_t> packets;
    for (const CrossbarRequest& request : scheduler_->grant(free_, now_ += 10).requests)
      packets.push_back(request.packet);
    return packets;
  }

  std::unique_ptr<Scheduler> scheduler_;
  Availability free_{3};
  std::uint32_t packets_ = 0;
  Cycle now_ = 0;
};

TEST_F(SchedulerTest, ABlockedHeadHoldsUpAFifoButNotVirtualOutputQueues) {
  for (const Queueing queueing : {Queueing::fifo, Queueing::voq}) {
    build(queueing);
    add(0, 1, 0);
    add(0, 2, 0);
    free_.outputs.remove(1);
    EXPECT_EQ(grant().size(), queueing == Queueing::voq ? 1 : 0);
  }
}

TEST_F(SchedulerTest, AcknowledgementsGoFirstAndLeaveTheDataTurnsAlone) {
  build(Queueing::voq);
  add(1, 0, 0);
  add(1, 0, 0);
  add(2, 0, 0);
  EXPECT_THAT(grant(), ElementsAre(0));
  add(0, 0, 2);
  EXPECT_THAT(grant(), ElementsAre(3));
  EXPECT_THAT(grant(), ElementsAre(2));
}

TEST_F(SchedulerTest, ALaneWithNoCreditHoldsUpNoOther) {
  build(Queueing::fifo);
  add(0, 1, 0);
  add(0, 1, 1);
  free_.lanes[1] = 0b110;
  EXPECT_THAT(grant(), ElementsAre(1));
}

TEST_F(SchedulerTest, ABusyInputIsOwedItsTurnOnALaneThatIsNotOffered) {
  build(Queueing::voq, 1);
  add(0, 2, 1);
  free_.inputs.remove(0);
  for (int count = 0; count < 3; ++count) add(1, 2, 0);
  // The other has its turn, and runs one round ahead.
  EXPECT_THAT(grant(), ElementsAre(1));
  EXPECT_THAT(grant(), ElementsAre(2));
  EXPECT_THAT(grant(), ElementsAre());
}

TEST_F(SchedulerTest, OutputQueuesLetOneInputFeedTwoOutputs) {
  build(Queueing::output);
  add(0, 1, 0);
  add(0, 2, 0);
  EXPECT_THAT(grant(), ElementsAre(0, 1));
}

TEST(CreditCounter, KeepsEachLanesReserveWhenAnotherTakesThePool) {
  CreditCounter credits(
      {.lanes = {2, true}, .reserve = 2, .shared = 4, .control = 1, .control_packet = 1});
  for (int packet = 0; packet < 3; ++packet) {
    EXPECT_EQ(credits.open_lanes(), 0b111);
    credits.charge(0, 128);
  }
  EXPECT_EQ(credits.open_lanes(), 0b110);
  credits.charge(1, 65);
  credits.charge(2, 32);
  EXPECT_EQ(credits.open_lanes(), 0);
}

TEST(CreditCounter, HealsFromLostUpdatesAcrossTheWrap) {
  CreditCounter credits({.reserve = 100, .shared = 300});
  CreditReturner returner;
  for (int round = 0; round < 100'000; ++round) {
    Credit latest;
    for (int packet = 0; packet < 4; ++packet) {
      ASSERT_EQ(credits.open_lanes(), 1);
      credits.charge(0, 6400);
      latest = returner.free(0, 100);
    }
    ASSERT_EQ(credits.open_lanes(), 0);
    credits.update(latest);
  }
}

TEST(EcnMarker, FollowsTheRamp) {
  EcnMarker marker{Seed()};
  for (const auto& [waiting, share] :
       {std::pair{1000U, 0.0}, {3000, 0.25}, {4999, 0.5}, {5000, 1.0}}) {
    int marks = 0;
    for (int packet = 0; packet < 20'000; ++packet)
      marks += marker.marks({1000, 5000, 0.5}, waiting) ? 1 : 0;
    EXPECT_NEAR(marks / 20'000.0, share, 0.015) << waiting;
  }
}

TEST(RouteSelector, TwoSaltsChooseEvenlyAndIndependently) {
  const Route route{{0, 1, 2}};
  const auto idle = [](int /*port*/) { return 0U; };
  std::map<std::pair<int, int>, int> counts;
  for (std::uint16_t entropy = 0; entropy < 9000; ++entropy) {
    const Header header{.destination = 4, .entropy = entropy};
    ++counts[{RouteSelector({}, 1).select(route, header, 0, 0, idle),
              RouteSelector({}, 2).select(route, header, 0, 0, idle)}];
  }
  ASSERT_EQ(counts.size(), 9);
  for (const auto& [ports, count] : counts) EXPECT_NEAR(count, 1000, 120);  // four deviations
}

TEST(RouteSelector, AdaptiveTakesTheLightestAllowedPort) {
  const std::array<std::uint32_t, 4> load{0, 900, 300, 500};
  EXPECT_EQ(RouteSelector({.balancing = "adaptive"}, 1)
                .select({{1, 2, 3}}, {}, 0, 0, [&](int port) { return load[port]; }),
            2);
}

TEST(Ant, ReusesAPathUnlessItWasSlow) {
  const Sprayer& ant = Sprayers::get("ant");
  const auto after = [&](std::uint32_t trip, bool marked) {
    PathMemory paths{.mean_trip = 1000};
    ant.learn(paths, {.entropy = 7, .trip = trip, .marked = marked});
    return ant.choose(paths, {.own = 1, .fresh = 99});
  };
  EXPECT_EQ(after(1500, false), 7);
  EXPECT_EQ(after(1501, false), 99);
  EXPECT_EQ(after(1250, true), 7);
  EXPECT_EQ(after(1251, true), 99);
}

TEST(Ant, ProbesOnlyInPlaceOfPathsThatAreNoQuickerThanTheMean) {
  const Sprayer& ant = Sprayers::get("ant");
  const auto probes = [&](std::uint32_t trip) {
    PathMemory paths;
    int count = 0;
    for (int packet = 0; packet < 352; ++packet) {
      paths.mean_trip = 1000;
      ant.learn(paths, {.entropy = 32, .trip = trip});  // a gap of 64, and then of 32
      count += ant.choose(paths, {.fresh = 99}) == 99 ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(probes(900), 0);
  EXPECT_EQ(probes(1000), 10);
  EXPECT_EQ(probes(1100), 10);
}

TEST(Reps, ReusesTheLastEightUnmarkedEntropiesInOrder) {
  const Sprayer& reps = Sprayers::get("reps");
  PathMemory paths;
  for (std::uint16_t entropy = 0; entropy < 12; ++entropy) {
    reps.learn(paths, {.entropy = entropy, .marked = entropy == 10});
  }
  for (const int entropy : {3, 4, 5, 6, 7, 8, 9, 11, 99})
    EXPECT_EQ(reps.choose(paths, {.fresh = 99}), entropy);
}

TEST(Bitmap, TakesPathsInTurnAndSkipsAMarkedOneOnceAndATrimmedOneFourTimes) {
  const Sprayer& bitmap = Sprayers::get("bitmap");
  PathMemory paths;
  bitmap.learn(paths, {.own = 65535, .entropy = 65535, .trimmed = true});
  bitmap.learn(paths, {.own = 65535, .entropy = 1, .marked = true});
  for (const int entropy : {0, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 65535, 0})
    EXPECT_EQ(bitmap.choose(paths, {.own = 65535, .entropies = 4}), entropy);
}

TEST(Mixed, RecyclesFirstAndThenGoesOnWithTheBitmap) {
  const Sprayer& mixed = Sprayers::get("mixed");
  PathMemory paths;
  mixed.learn(paths, {.own = 10, .entropy = 13});
  mixed.learn(paths, {.own = 10, .entropy = 11, .marked = true});
  for (const int entropy : {13, 10, 12, 13})
    EXPECT_EQ(mixed.choose(paths, {.own = 10, .entropies = 64}), entropy);
}

TEST(PathMemory, KeepsToKnownPathsAfterATimeOutUnlessTheyFailToo) {
  PathMemory paths{.heard = true};
  paths.cache(7);
  paths.time_out();
  for (int packet = 0; packet < kFrozenPackets; ++packet) ASSERT_EQ(paths.reuse(99), 7);
  EXPECT_EQ(paths.reuse(99), 99);

  paths.heard = true;
  paths.time_out();
  EXPECT_EQ(paths.frozen, 2 * kFrozenPackets);
  paths.time_out();
  EXPECT_EQ(paths.reuse(99), 99);
}

TEST(RouteSelector, KeepsAContainerTogetherAndAvoidsPortsThatAreDown) {
  RouteSelector selector({.balancing = "containers"}, 1);
  const Route route{{0, 1, 2}};
  const auto lightest = [](int best) {
    return [best](int port) { return port == best ? 0U : 1U; };
  };
  EXPECT_EQ(selector.select(route, {.entropy = 5}, 0, 0, lightest(1)), 1);
  EXPECT_EQ(selector.select(route, {.entropy = 6}, 0, 0, lightest(2)), 2);
  EXPECT_EQ(selector.select(route, {.entropy = 5}, 0, 0, lightest(2)), 1);
  EXPECT_EQ(selector.select(selector.alive(route, [](int port) { return port == 1; }),
                            {.entropy = 5}, 0, 0, lightest(0)),
            0);
  EXPECT_EQ(selector.alive(route, [](int /*port*/) { return true; }), route);
}

}  // namespace
}  // namespace weft
