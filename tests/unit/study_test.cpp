#include "study/study.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "expression/condition.hpp"
#include "output/csv.hpp"
#include "study/axis.hpp"
#include "study/journal.hpp"
#include "study/search.hpp"
#include "study/statistics.hpp"
#include "system/files.hpp"
#include "traffic/traffic.hpp"

namespace weft {
namespace {

using testing::ElementsAre;

std::vector<std::string> values_of(const std::string& list) {
  std::vector<std::string> texts;
  for (const Axis::Value& value : Axis::parse("key", list, {}).values) texts.push_back(value.text);
  return texts;
}

TEST(Axis, HasListsAndRangesInAnyUnit) {
  EXPECT_THAT(values_of("a, [1, 2],{x: 1, y: 2},'p,q'"),
              ElementsAre("a", "[1, 2]", "{x: 1, y: 2}", "'p,q'"));
  EXPECT_THAT(values_of("1..3,8"), ElementsAre("1", "2", "3", "8"));
  EXPECT_THAT(values_of("0.1..0.3:0.1"), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(values_of("1%..2%:0.5%"), ElementsAre("0.01", "0.015", "0.02"));
  EXPECT_THAT(values_of("256KiB..1MiB:x2"), ElementsAre("256KiB", "512KiB", "1MiB"));
  EXPECT_THAT(values_of("500ns..1.2us:250ns"), ElementsAre("500ns", "750ns", "1us"));
  EXPECT_THAT(values_of("../a.yaml"), ElementsAre("../a.yaml"));
}

TEST(Axis, RefusesARangeThatIsUnclearOrEndless) {
  for (const char* list : {"1,,2", "3..1", "1us..1KiB:x2", "1us..2us", "0..1", "0..8:x2", "1..8:x1",
                           "1..8:0", "1us..2us:3", "1..1e15", "1..x"})
    EXPECT_THROW(values_of(list), InputError) << list;
}

TEST(Condition, HoldsOnlyIfEveryNumberMeetsEveryComparison) {
  const auto holds = [](const char* text) {
    return Condition(text, {})
        .judge([](const std::string& name) {
          return name == "null"   ? Numbers{std::nan("")}
                 : name == "none" ? Numbers{}
                                  : Numbers{2, 3};
        })
        .holds;
  };
  for (const char* text : {"x >= 2", "x>1", "x <= 3 and min(x) == 2", "x != 1 && x < 2 * 2"})
    EXPECT_TRUE(holds(text)) << text;
  for (const char* text : {"x > 2", "x < 3", "x == 2", "x != 3", "x > 0 and x > 2", "null != 0",
                           "null <= 0", "none == 0"})
    EXPECT_FALSE(holds(text)) << text;
  for (const char* text : {"x", "x = 1", "1 < x < 3", "x >= 95Gbps", "x > 1 or x < 0"})
    EXPECT_THROW(holds(text), InputError) << text;
  EXPECT_THAT([&] { holds("x > 0 and x < 5%"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("should come at '%'")));
}

TEST(Estimate, UsesStudentsT) {
  // The tables give t = 2.776 for four degrees of freedom, and 12.706 for one.
  EXPECT_DOUBLE_EQ(estimate({1, 2, 3, 4, 5}).mean, 3);
  EXPECT_NEAR(estimate({1, 2, 3, 4, 5}).margin.value_or(0), 2.776 * std::sqrt(2.5 / 5), 1e-3);
  EXPECT_NEAR(estimate({0, 2}).margin.value_or(0), 12.706, 1e-3);
  EXPECT_EQ(estimate({0.1, 0.1, 0.1}).margin, 0);
  EXPECT_EQ(estimate({7}).margin, std::nullopt);
}

TEST(ParetoFront, IsThePointsThatNoneBeats) {
  Rng rng(Seed(1));
  for (int round = 0; round < 100; ++round) {
    std::vector<std::vector<double>> points(30, std::vector<double>(1 + round % 3));
    for (auto& point : points) std::ranges::generate(point, [&] { return rng.below(6); });
    const std::vector<bool> front = pareto_front(points);
    for (std::size_t index = 0; index < points.size(); ++index) {
      EXPECT_EQ(front[index], std::ranges::none_of(points, [&](const auto& other) {
                  return other != points[index] &&
                         std::ranges::equal(other, points[index], std::less_equal{});
                }));
    }
  }
  EXPECT_THAT(pareto_front({{std::nan("")}, {1}}), ElementsAre(false, true));
}

TEST(Search, FindsAnyThresholdAndConfirmsItFromAnyGuess) {
  Rng rng(Seed(1));
  for (int round = 0; round < 500; ++round) {
    const int low = rng.below(100);
    const int high = low + rng.below(round % 2 == 0 ? 20 : 100'000);
    const int threshold = low + rng.below(high - low + 2);
    int asked = 0;
    const auto passes = [&](std::int64_t number) {
      EXPECT_TRUE(number >= low && number <= high);
      ++asked;
      return number >= threshold;
    };
    Search search(low, high, passes);
    search.explore();
    EXPECT_LE(asked, 56);
    Search check(low, high, passes);
    check.confirm(low + rng.below(high - low + 1));
    for (const Search* each : {&search, &check}) {
      EXPECT_EQ(each->least().value_or(high + 1), threshold);
      EXPECT_EQ(each->relapse(), std::nullopt);
    }
  }
}

TEST(Search, SeesAConditionThatFailsAgain) {
  Search search(1, 10'000, [](std::int64_t number) { return number >= 70 && number < 3000; });
  search.explore();
  EXPECT_EQ(search.least(), 70);
  EXPECT_GE(search.relapse(), 3000);
}

TEST(Journal, KeepsWholeLinesOfItsOwnStudyOnly) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "j";
  for (const int number : {3, 4}) Journal(file, "a").add(number, "{}");
  resize_file(file, file_size(file) - 1);
  Journal(file, "a").add(5, "{}");
  EXPECT_THAT(Journal(file, "a").earlier_runs(), ElementsAre(testing::Key(3), testing::Key(5)));
  EXPECT_THAT(Journal(file, "b").earlier_runs(), testing::IsEmpty());
}

TEST(Journal, TakesNoRunThatIsDamaged) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "j";
  const std::string run = R"({"values": [12.5]})";
  Journal(file, "a").add(3, run);
  const std::string sound = read_file(file);
  EXPECT_THAT(Journal(file, "a").earlier_runs(), ElementsAre(testing::Pair(3, run)));
  for (std::size_t place = 0; place < sound.size(); ++place) {
    std::string damaged = sound;
    damaged[place] ^= 1;
    EXPECT_THAT(Journal(folder.write("j", damaged), "a").earlier_runs(), testing::IsEmpty())
        << place;
  }
}

TEST(Csv, KeepsTextAsText) {
  EXPECT_EQ(csv_text("H0-T0/0"), "H0-T0/0");
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(" @x"), "' @x");
  EXPECT_EQ(csv_text("a;=1+1"), "\"a;=1+1\"");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
}

TEST(Study, ItsFingerprintFollowsTheFilesThatItNames) {
  const ScratchFolder folder;
  const std::string flows = (folder.path() / "flows.csv").string();
  const std::string scenario = "topology: {kind: star, hosts: 2}\n";
  const Location where = Location::of("s.yaml");
  const Study named =
      read_study(parse_yaml(scenario + "traffic: {file: " + flows + "}", where), {}, {}, false);
  const Study varied =
      read_study(parse_yaml(scenario, where), {}, {.vary = {"traffic.file=" + flows}}, false);
  for (const Study& study : {named, varied}) {
    folder.write("flows.csv", "from,to,bytes\n0,1,10\n");
    const std::string before = study.fingerprint();
    EXPECT_EQ(study.fingerprint(), before);
    folder.write("flows.csv", "from,to,bytes\n0,1,100\n");
    EXPECT_NE(study.fingerprint(), before);
  }
}

}  // namespace
}  // namespace weft
