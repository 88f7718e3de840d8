#include <gmock/gmock.h>

#include <cmath>

#include "expression/expression.hpp"
#include "input/node.hpp"
#include "input/units.hpp"

namespace weft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Units, ReadEverySpellingOfOneRate) {
  for (const char* text :
       {"100G", "100Gbps", "100 Gb/s", "12.5GB/s", "0.1Tbps", "1e5Mbps", "100\u00a0Gbps"}) {
    EXPECT_EQ(kBitsPerSecond.parse(text), 1e11) << text;
  }
}

TEST(Units, TellDecimalFromBinary) {
  EXPECT_EQ(kBytes.parse("2MB"), 2'000'000);
  EXPECT_EQ(kBytes.parse("2MiB"), 2'097'152);
  EXPECT_EQ(kBytes.parse("1.1kB"), 1100);
  EXPECT_EQ(kPicoseconds.parse("1.5\u00b5s"), 1'500'000);
}

TEST(Units, RefuseWhatIsAmbiguous) {
  for (const char* text : {"4096", "2Mb", "2mb", "1,5MB", "0.5B", "MB", "nanB", "infB", "2 M B"}) {
    EXPECT_EQ(kBytes.parse(text), std::nullopt) << text;
  }
}

TEST(Units, WriteWhatTheyReadBack) {
  for (const std::int64_t value : {0L, 1L, 1000L, 4096L, 123'456'789L, 5'000'000'000L, 1L << 40}) {
    for (const Dimension* dimension : {&kBytes, &kPicoseconds, &kBitsPerSecond, &kHertz}) {
      EXPECT_EQ(dimension->parse(dimension->format(value)), value);
    }
  }
}

Node parse(const std::string& text) { return parse_yaml(text, Location::of("f")); }

TEST(Yaml, RefusesADuplicateKeyAndASecondDocument) {
  EXPECT_THAT([] { parse("a: 1\nb: 2\na: 3"); },
              ThrowsMessage<InputError>(HasSubstr("f:3: 'a' is already set on line 1")));
  EXPECT_THAT([] { parse("a: 1\n---\nb: 2"); },
              ThrowsMessage<InputError>(HasSubstr("f:3: a second")));
}

TEST(Yaml, RefusesRunawayNestingAndAliases) {
  EXPECT_THROW(parse(std::string(100'000, '[')), InputError);
  EXPECT_THROW(parse("&a [*a]"), InputError);
  std::string text = "k0: &k0 [x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 12; ++level) {
    text += "k" + std::to_string(level) + ": &k" + std::to_string(level) + " [";
    for (int item = 0; item < 8; ++item) text += "*k" + std::to_string(level - 1) + ",";
    text += "]\n";
  }
  EXPECT_THAT([&] { parse(text); }, ThrowsMessage<InputError>(HasSubstr("aliases expand")));
}

TEST(Yaml, MergesMapsUnderTheirOwnKeys) {
  const Node document = parse("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}");
  EXPECT_EQ(document.find("b")->children.size(), 2);
  EXPECT_EQ(document.find("b")->find("x")->text, "1");
  EXPECT_EQ(document.find("b")->find("y")->text, "3");
}

TEST(Node, SetsThroughListsAndMakesMaps) {
  Node document = parse("flows: [{size: 1}, {size: 2}]");
  apply_setting(document, "flows.*.size=3", 1);
  apply_setting(document, "flows.1.size=4", 2);
  apply_setting(document, "a.b={c: 5}", 3);
  EXPECT_EQ(document.find("flows")->children[0].find("size")->text, "3");
  EXPECT_EQ(document.find("flows")->children[1].find("size")->text, "4");
  EXPECT_EQ(document.find("a")->find("b")->find("c")->where.says(""), "--set:3: ");
  EXPECT_THROW(apply_setting(document, "flows.2.size=1", 4), InputError);
}

double value_of(const std::string& text) {
  return Expression{text, {}}.number([](const std::string& name) {
    return name == "a.*.b" ? Numbers{1, 2, 6} : Numbers{3, std::nan("")};
  });
}

TEST(Expression, FollowsTheUsualPrecedence) {
  EXPECT_EQ(value_of("1 + 2 * 3 - 8 / 4 / 2"), 6);
  EXPECT_EQ(value_of("-2^2 + 2^3^2 + 2^-1"), 508.5);
  EXPECT_EQ(value_of("mean(a.*.b*2) + max(a.*.b, 7) + count(a.*.b)"), 16);
}

TEST(Expression, NoNullIsQuietlyLeftOut) {
  for (const char* text : {"min(n)", "max(n)", "mean(n)", "sum(n)"})
    EXPECT_TRUE(std::isnan(value_of(text)));
}

TEST(Expression, RefusesWhatItCannotRead) {
  for (const char* text : {"1 +", "(1", "1 2", "median(1)", "a.*.b", "a.*.b + n", ""}) {
    EXPECT_THROW(value_of(text), InputError) << text;
  }
  EXPECT_THROW(value_of(std::string(100'000, '(')), InputError);
}

TEST(Input, ADottedKeyKeepsToTheLimitOnNesting) {
  std::string key = "a";
  for (int depth = 1; depth < 32; ++depth) key += ".a";
  Node document;
  EXPECT_NO_THROW(apply_setting(document, key + "=1", 1));
  EXPECT_THAT([&] { apply_setting(document, key + ".a=1", 1); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("more than 32 deep")));
}

}  // namespace
}  // namespace weft
