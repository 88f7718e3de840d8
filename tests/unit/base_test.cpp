#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "measure/histogram.hpp"
#include "traffic/traffic.hpp"
#include "weft/base/per_lane.hpp"
#include "weft/base/pool.hpp"
#include "weft/base/port_set.hpp"
#include "weft/base/registry.hpp"
#include "weft/base/ring.hpp"
#include "weft/base/time_grid.hpp"
#include "weft/base/time_queue.hpp"
#include "weft/base/timetable.hpp"
#include "weft/link/wire.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

template <class Set>
void check_against_std_set() {
  Rng rng(Seed(1));
  Set set;
  std::set<int> reference;
  for (int step = 0; step < 4000; ++step) {
    const int port = rng.below(Set::kCapacity);
    const bool member = rng.chance(step < 2000 ? 0.5 : 0.02);
    set.set(port, member);
    member ? void(reference.insert(port)) : void(reference.erase(port));
    ASSERT_EQ(set.count(), std::ssize(reference));
    ASSERT_EQ(set.empty(), reference.empty());
    if (reference.empty()) continue;
    const int start = rng.below(Set::kCapacity + 1);
    const auto later = reference.lower_bound(start);
    ASSERT_EQ(set.first_from(start), later == reference.end() ? *reference.begin() : *later);
    const int rank = rng.below(set.count());
    ASSERT_EQ(set.nth(rank), *std::next(reference.begin(), rank));
  }
}

TEST(PortSet, SmallAgreesWithStdSet) { check_against_std_set<SmallPortSet>(); }
TEST(PortSet, LargeAgreesWithStdSet) { check_against_std_set<PortSet>(); }

TEST(Ring, AgreesWithDequeAsItGrows) {
  Rng rng(Seed(2));
  Ring<int> ring;
  std::deque<int> reference;
  for (int step = 0; step < 3000; ++step) {
    if (reference.empty() || rng.chance(0.55)) {
      ring.push(step);
      reference.push_back(step);
    } else {
      ASSERT_EQ(ring.front(), reference.front());
      ring.pop();
      reference.pop_front();
    }
    ASSERT_EQ(ring.size(), reference.size());
  }
}

TEST(Registry, RefusesANameThatIsTaken) {
  struct Variant {
    int number;
  };
  Registry<Variant>::add("first", {1});
  EXPECT_THROW(Registry<Variant>::add("first", {2}), std::logic_error);
  EXPECT_EQ(Registry<Variant>::get("first").number, 1);
}

TEST(TimeGrid, AgreesWithDivisionAroundMultiplesOfEverySize) {
  for (const std::int64_t step : {1, 3, 7, 769, 1000, 333'333, 1'000'000'007}) {
    const TimeGrid grid(Time{step});
    for (std::int64_t near = kNever.count() - 1; near > step; near -= near / 5 + 1) {
      for (const std::int64_t offset : {-1, 0, 1}) {
        const std::int64_t time = near / step * step + offset;
        ASSERT_EQ(grid.steps_in(Time{time}), time / step) << time << " in steps of " << step;
        ASSERT_EQ(grid.first_from(Time{time}), (time + step - 1) / step) << time;
      }
    }
    EXPECT_EQ(grid.first_from(Time{}), 0);
  }
}

TEST(Timetable, GivesTheEarliestTimerAndTheLowestOfATie) {
  Rng rng(Seed(3));
  Timetable timers(37);
  std::vector<Time> reference(37, kNever);
  for (int step = 0; step < 2000; ++step) {
    const int timer = rng.below(37);
    const Time time{rng.below(20)};
    if (rng.chance(0.7)) {
      timers.set(timer, reference[timer] = time);
    } else {
      timers.bring_forward(timer, time);
      reference[timer] = std::min(reference[timer], time);
    }
    const auto first = std::ranges::min_element(reference);
    ASSERT_EQ(timers.next_time(), *first);
    ASSERT_EQ(timers.next_timer(), first - reference.begin());
  }
}

TEST(Timetable, AFairOneLetsEachOfATieBeFirstAsOften) {
  std::vector<int> firsts(4);
  for (int cycle = 0; cycle < 4000; ++cycle) {
    FairTimetable timers(4);
    for (int timer = 0; timer < 4; ++timer) timers.set(timer, Time{625 * cycle});
    ASSERT_EQ(timers.next_time(), Time{625 * cycle});
    ++firsts.at(timers.next_timer());
  }
  // Four standard deviations of a binomial count.
  for (const int count : firsts) EXPECT_NEAR(count, 1000, 110);
}

TEST(TimeQueue, AgreesWithAMultimap) {
  Rng rng(Seed(4));
  TimeQueue<int> queue;
  std::multimap<Time, int> reference;
  for (int step = 0; step < 2000; ++step) {
    if (reference.empty() || rng.below(5) < 3) {
      const Time at{step / 4 + rng.below(20)};
      queue.push(at, step);
      reference.emplace(at, step);
    } else {
      ASSERT_EQ(queue.pop(), reference.extract(reference.begin()).mapped());
    }
    ASSERT_EQ(queue.next(), reference.empty() ? kNever : reference.begin()->first);
  }
}

TEST(Ring, ACopyHasItsOwnItemsInOrder) {
  Ring<int> ring;
  for (int item = 0; item < 4; ++item) ring.push(item);
  ring.pop();
  ring.push(4);
  Ring<int> copy;
  copy = ring;
  ring.front() = -1;
  ASSERT_EQ(copy.size(), 4);
  for (int index = 0; index < 4; ++index) EXPECT_EQ(copy[index], index + 1);
}

TEST(Pool, MovesNoItemAsItGrows) {
  Pool<int> pool;
  const std::uint32_t first = pool.take();
  const int* place = &pool[first];
  for (int count = 1; count < 1000; ++count) ASSERT_EQ(pool.take(), count);
  EXPECT_EQ(&pool[first], place);
  pool.give_back(17);
  EXPECT_EQ(pool.take(), 17);
}

TEST(PerLane, KeepsEveryLaneApartAndSoDoesACopy) {
  for (int written = 0; written < kMaxLanes; ++written) {
    PerLane<7> counts;
    counts[written] += 2;
    const PerLane<7> copy = counts;
    counts[written] = 0;
    for (int lane = 0; lane < kMaxLanes; ++lane) EXPECT_EQ(copy[lane], lane == written ? 9 : 7);
  }
}

TEST(PortSet, HasAnOnlyMemberUnlessItHasNoneOrSeveral) {
  EXPECT_EQ(PortSet().only(), -1);
  for (const int port : {0, 63, 64, 511}) {
    for (const int other : {1, 300}) {
      PortSet set = PortSet::of(port);
      EXPECT_EQ(set.only(), port);
      set.add(other);
      EXPECT_EQ(set.only(), -1);
    }
  }
}

TEST(Wire, DoesNotDriftWhenAByteIsNoWholeTime) {
  const Rate rate = Rate::gbps(300);
  const LinkSpec link{.rate = rate};
  Wire wire(link);
  for (int count = 0; count < 3'000'000; ++count) wire.transmit(100, Time{}, rate);
  EXPECT_EQ(wire.free_at(), 8ms);  // 2.4e9 bits
}

TEST(Wire, TakesANewRateFromItsTimeAndNotBefore) {
  const LinkSpec link{.rate = Rate::gbps(100), .changes = {{5ns, Rate::gbps(10)}}};
  EXPECT_EQ(link.rate_at(5ns - Time{1}), Rate::gbps(100));
  EXPECT_EQ(link.rate_at(5ns), Rate::gbps(10));
}

TEST(Clock, RoundsUpToAnEdge) {
  const Clock clock(Time{640});
  EXPECT_EQ(clock.cycle_at(Time{640}), 1);
  EXPECT_EQ(clock.cycle_at(Time{641}), 2);
}

TEST(Histogram, PercentilesAreWithinOnePercentOfSortedSamples) {
  Rng rng(Seed(4));
  Histogram histogram;
  std::vector<Time> samples;
  for (int count = 0; count < 10'000; ++count) {
    samples.emplace_back(std::int64_t{1 + rng.below(1000)} << rng.below(30));
    histogram.add(samples.back());
  }
  std::ranges::sort(samples);
  for (const int percent : {1, 25, 50, 99}) {
    const double exact = in_ns(samples[percent * 100 - 1]);
    EXPECT_NEAR(in_ns(histogram.percentile(percent / 100.0)), exact, exact / 100);
  }
  EXPECT_EQ(histogram.least(), samples.front());
  EXPECT_EQ(histogram.most(), samples.back());
}

}  // namespace
}  // namespace weft
