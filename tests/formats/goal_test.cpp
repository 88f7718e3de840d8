#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "formats/traces.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

class Goal : public Traces {
 protected:
  Result replay(const std::string& text, const std::string& status = "complete") const {
    folder_.write("t.goal", text);
    return result_of("file: t.goal", status);
  }
  std::string error(const std::string& text) const {
    folder_.write("t.goal", text);
    return error_of("file: t.goal");
  }
};

const std::string kSwitch =
    "// three ranks\nnum_ranks 3\n"
    "rank 0 {\nl1: calc 500\nl2: send 1b to 1 tag 7\nl2 requires l1\n}\n"
    "rank 1 { /* a\nrelay */\nb requires a\nb: send 1b to 2 tag 0 cpu 0 nic 0\na: recv 1b from 0 "
    "tag 7\n}\n"
    "rank 2 {\nrecv 1b from 1\n}\n";

TEST_F(Goal, EachOperationWaitsForWhatItRequires) {
  const Result result = replay(kSwitch);
  EXPECT_NEAR(result["jobs.0.time_ns"], 500 + 2 * kCrossingNs, 1);
  EXPECT_NEAR(result["jobs.0.compute_ns"], 500 / 3.0, 1e-3);
}

TEST_F(Goal, AHashStartsAComment) {
  EXPECT_EQ(
      replay("# mine\nnum_ranks 1\nrank 0 {\n#a: calc 900\nb: calc 5# ns\n}")["jobs.0.time_ns"], 5);
}

TEST_F(Goal, AFileAsPeopleSaveItReadsLikeACleanOne) {
  const std::string clean = replay(kSwitch).text("");
  std::string utf16 = "\xff\xfe";
  for (const char letter : kSwitch) utf16 += {letter, '\0'};
  using boost::replace_all_copy;
  for (const std::string& text :
       {"\xef\xbb\xbf" + kSwitch, utf16, replace_all_copy(kSwitch, "\n", "\r\n"),
        replace_all_copy(kSwitch, "\n", "\r"), replace_all_copy(kSwitch, " ", "\t "),
        replace_all_copy(kSwitch, " ", "\u00a0"), replace_all_copy(kSwitch, "send 1b", "SEND 1 B"),
        replace_all_copy(kSwitch, "l1", "\u8ba1\u7b97"), kSwitch.substr(0, kSwitch.size() - 1)}) {
    EXPECT_EQ(replay(text).text(""), clean) << text;
  }
}

TEST_F(Goal, ACpuDoesOneThingAtATimeAndIrequiresNeedsOnlyAStart) {
  const auto time_of = [&](const std::string& block) {
    return replay("num_ranks 1\nrank 0 {\n" + block + "\n}")["jobs.0.time_ns"];
  };
  EXPECT_EQ(time_of("a: calc 100\nb: calc 30"), 130);
  EXPECT_EQ(time_of("a: calc 100\nb: calc 30 cpu 1"), 100);
  EXPECT_EQ(time_of("a: calc 100\nb: calc 30\nc: calc 50 cpu 1\nc irequires b\nb requires a"), 150);
  EXPECT_EQ(
      time_of(
          "a: calc 10\nb: send 0b to 0\nb requires a\nc: recv 0b from 0\nd: calc 5\nd requires c"),
      15);
}

TEST_F(Goal, EqualTagsFromDifferentSendersAndOtherTagsFromOneAreNeverConfused) {
  const std::string late = "w: calc 9000\ns: send 1b to 2 tag 5\ns requires w\n";
  const auto time_with = [&](const std::string& first, const std::string& second,
                             const std::string& from) {
    return replay(
        fmt::format("num_ranks 3\nrank 0 {{\n{}}}\nrank 1 {{\n{}}}\n"
                    "rank 2 {{\nr: recv 1b from {}\nc: calc 1000\nc requires r\n}}",
                    first, second, from))["jobs.0.time_ns"];
  };
  EXPECT_NEAR(time_with(late, "send 1b to 2 tag 5\n", "0 tag 5"), 10000 + kCrossingNs, 1);
  EXPECT_NEAR(time_with(late + "send 1b to 2 tag 6\n", "", "0 tag 5"), 10000 + kCrossingNs, 1);
  EXPECT_LT(time_with(late, "send 1b to 2 tag 5\n", "-1 tag 5"), 9100);
  EXPECT_LT(time_with(late + "send 1b to 2 tag 6\n", "", "0 tag -1"), 9100);
}

TEST_F(Goal, AWildcardThatTakesAnothersMessageIsIncompleteAndNamed) {
  const Result result = replay(
      "num_ranks 3\nrank 0 { send 1b to 2 }\nrank 1 { w: calc 9000; s: send 1b to 2; s requires w "
      "}\n"
      "rank 2 { a: recv 1b from -1; b: recv 1b from 0; b requires a }",
      "incomplete");
  EXPECT_EQ(result.text("/jobs/0/waits/0"), "rank 2 (H2) is in b (receive from rank 0, tag 0)");
}

// Only those excuse a job that stalls.
TEST_F(Goal, EqualReceivesAreRivalsOnlyIfTheyAreInNoFixedOrder) {
  const auto are_rivals = [&](const std::string& order) {
    folder_.write("t.goal",
                  "num_ranks 3\nrank 2 { }\nrank 0 { send 1b to 1; send 1b to 1 }\n"
                  "rank 1 { a: recv 1b from 0; w: calc 5; b: recv 1b from 0; " +
                      order + " }");
    return plan_of(scenario("file: t.goal")).traffic.workload.jobs.front().has_rival_receives();
  };
  EXPECT_TRUE(are_rivals("b requires w"));
  EXPECT_TRUE(are_rivals("a requires w; b requires w"));
  EXPECT_FALSE(are_rivals("w requires a; b requires w"));
  EXPECT_FALSE(are_rivals("a irequires b"));
}

// With a message of 1 us, a would be posted before b. Here it is posted after, and b takes the
// message that a needs.
TEST_F(Goal, ARaceBetweenEqualReceivesIsIncompleteAndNamed) {
  const Result result = replay(
      "num_ranks 3\nrank 2 { send 1b to 1 }\n"
      "rank 0 { w: calc 3000; s: send 1b to 1; r: recv 1b from 1; t: send 1b to 1\n"
      "s requires w; t requires r }\n"
      "rank 1 { x: recv 1b from 2; w: calc 1070; a: recv 1b from 0; b: recv 1b from 0\n"
      "s: send 1b to 0; a requires x; b requires w; s requires a }",
      "incomplete");
  EXPECT_EQ(result.text("/jobs/0/waits/1"), "rank 1 (H1) is in a (receive from rank 0, tag 0)");
}

TEST_F(Goal, ALongChainNeedsNoStack) {
  std::string text = "num_ranks 1\nrank 0 {\nl0: calc 1\n";
  for (int label = 1; label < 100'000; ++label)
    text += fmt::format("l{0}: send 1b to 0\nl{0} requires l{1}\n", label, label - 1);
  EXPECT_EQ(replay(text + "}")["jobs.0.time_ns"], 1);
}

TEST_F(Goal, WhatCannotEndIsRefusedByName) {
  EXPECT_THAT(error("num_ranks 1\nrank 0 {\nz: calc 1\na: calc 1\nb: calc 1\na requires b\nb "
                    "irequires a\nz requires b\n}"),
              HasSubstr("t.goal:4: a dependency cycle: each of these waits for the next, and the "
                        "last for the first: "
                        "a of rank 0; b of rank 0\n"));
  EXPECT_THAT(error("num_ranks 2\nrank 0 { r: recv 1b from 1; s: send 1b to 1; s requires r }\n"
                    "rank 1 { r: recv 1b from -1; s: send 1b to 0; s requires r }"),
              HasSubstr("r (receive from rank 1, tag 0) of rank 0; s (send to rank 0, tag 0) of "
                        "rank 1; r (receive from any rank"));
  EXPECT_THAT(
      error("num_ranks 2\nrank 0 { send 1b to 1 tag 1 }\nrank 1 {\nl9: recv 1b from 0 tag 2\n}"),
      HasSubstr("t.goal:4: l9 (receive from rank 0, tag 2) of rank 1 is a receive with no send"));
  EXPECT_THAT(
      error("num_ranks 2\nrank 0 { send 1b to 1 }\nrank 1 { recv 1b from 0; l2: recv 1b from -1 }"),
      HasSubstr("l2 (receive from any rank, tag 0) of rank 1 is a receive with no send"));
  EXPECT_THAT(error("num_ranks 3\nrank 0 {}\nrank 2 {}"), HasSubstr("t.goal:1: rank 1 is missing"));
  EXPECT_THAT(error("num_ranks 1\nrank 0 { send 1b to 4 }"),
              HasSubstr("t.goal:2: rank 4 is missing"));
}

TEST_F(Goal, BadTextIsRefusedAtItsLine) {
  for (const auto& [block, words] : std::vector<std::pair<std::string, std::string>>{
           {"a: calc 1\na: calc 2\n}", "t.goal:4: this rank has the label \"a\" twice"},
           {"a requires b\n}", "t.goal:3: this rank has no label"},
           {"send 1kb to 0\n}", "t.goal:3: it has \"1kb\" where it should have a size in bytes"},
           {"send 1b to -1\n}", "should have a rank"},
           {"calc 1.5\n}", "nanoseconds"},
           {"calc 99999999999999999999\n}", "nanoseconds"},
           {"a: sleep 1\n}", "send, recv or calc"},
           {"calc 1\n", "t.goal:4: the file ends where it should have '}'"},
           {"/* calc 1\n}", "t.goal:3: this comment has no end"},
           {"}\nrank 0 {}", "t.goal:4: rank 0 has a block at line 2 too"}}) {
    EXPECT_THAT(error("num_ranks 1\nrank 0 {\n" + block), HasSubstr(words));
  }
  EXPECT_THAT(error("num_ranks 4\nrank 0 {}\nrank 1 {}\nrank 2 {}\nrank 3 {}"),
              HasSubstr("more than the topology's 3 hosts"));
  EXPECT_THAT(error_of("file: none.goal"), HasSubstr("there is no such file"));
  folder_.write("s.yaml", scenario("file: s.yaml"));
  EXPECT_THAT(error_of("file: s.yaml"), HasSubstr("a Chakra trace; a GOAL schedule"));
}

TEST_F(Goal, ATitleMayStandAboveIt) {
  EXPECT_EQ(
      replay(
          "Ring; num_ranks: one\n\nMonday's run\nnum_ranks 1\nrank 0 { calc 5 }")["jobs.0.time_ns"],
      5);
  EXPECT_THAT(plan_of(scenario("file: t.goal")).warnings,
              testing::ElementsAre(HasSubstr("t.goal:1: warning: this line is taken for a title"),
                                   HasSubstr("t.goal:3: ")));
  EXPECT_THAT(error("rank 0 { calc 5 }\nnum_ranks 1\nrank 0 {}"),
              HasSubstr("t.goal:1: it has \"rank\""));
}

TEST_F(Goal, TagsThatAreEqualInTheirLow32BitsDiffer) {
  const std::string late = std::to_string(5'000'001'100);
  const std::string early = std::to_string(5'000'001'100 - (1LL << 32));
  const Result result = replay(fmt::format(
      "num_ranks 2\nrank 0 {{ send 1b to 1 tag 00{0} cpu 1nic 0; w: calc 9000; s: send 1b to 1 tag "
      "{1}; s requires w }}\n"
      "rank 1 {{ r: recv 1b from 0 tag {1}; c: calc 1000; c requires r; recv 1b from 0 tag {0} }}",
      early, late));
  EXPECT_NEAR(result["jobs.0.time_ns"], 10000 + kCrossingNs, 1);
  EXPECT_THAT(error("num_ranks 1\nrank 0 { recv 1b from 0 tag " + late + " }"),
              HasSubstr("tag " + late));
}

TEST_F(Goal, AReceiveOfAnyTagLeavesACollectivesMessageAlone) {
  const auto schedule = [](const std::string& any, int tag) {
    return fmt::format(
        "num_ranks 3\nrank 0 {{ a: recv 1b from {0}; b: recv 1b from 1 tag {1}; b requires a }}\n"
        "rank 1 {{ send 1b to 0 tag {1} }}\nrank 2 {{ w: calc 5000; s: send 1b to 0 tag 2000000; s "
        "requires w }}",
        any, tag);
  };
  for (const char* any : {"-1 tag -1", "-2 tag 4294967295", "-1 tag 18446744073709551615"}) {
    for (const int tag : {1'000'000, (3 << 24) + 1'000'007})
      EXPECT_NEAR(replay(schedule(any, tag))["jobs.0.time_ns"], 5000 + kCrossingNs, 1) << any;
  }
  replay(schedule("-1 tag -1", (3 << 24) + 999'999), "incomplete");
}

TEST_F(Goal, ASendWaitsForACalcThatIsUnderWayOnItsCpu) {
  const auto time_with = [&](int cpu) {
    return replay(
        fmt::format("num_ranks 2\nrank 0 {{ calc 500; w: calc 100 cpu 1; s: send 1b to 1 cpu {}; s "
                    "requires w }}\n"
                    "rank 1 {{ recv 1b from 0 }}",
                    cpu))["jobs.0.time_ns"];
  };
  EXPECT_NEAR(time_with(0), 500 + kCrossingNs, 1);
  EXPECT_NEAR(time_with(1), 100 + kCrossingNs, 1);
  EXPECT_NEAR(replay("num_ranks 2\nrank 0 { calc 500; send 1b to 1 }\nrank 1 { recv 1b from 0 }")
                  ["jobs.0.time_ns"],
              kCrossingNs, 1);
}

TEST_F(Goal, ASecondNicIsNamed) {
  replay("num_ranks 1\nrank 0 {\nsend 1b to 0 nic 0\nrecv 1b from 0 nic 1\n}");
  EXPECT_THAT(plan_of(scenario("file: t.goal")).warnings,
              testing::ElementsAre(HasSubstr("t.goal:4: warning: nic has no effect")));
}

}  // namespace
}  // namespace weft::test
