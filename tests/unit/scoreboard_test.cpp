#include "scoreboard/scoreboard.hpp"

#include <gmock/gmock.h>

#include "weft/base/failure.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

auto is_caught_as(const std::string& text) {
  return testing::ThrowsMessage<Failure>(HasSubstr(text));
}

/// Beats are four letters.
class ScoreboardTest : public testing::Test {
 protected:
  static Bytes bytes_of(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
  }
  void enter(int input, const std::string& text, bool is_bad = false) {
    board_.enter(0, {text, input, 0b10, 0, bytes_of(text), is_bad});
  }
  void send(std::string_view text, int output = 1, bool is_bad = false) {
    for (; !text.empty(); text.remove_prefix(std::min<std::size_t>(4, text.size())))
      board_.leave(1, output, bytes_of(text.substr(0, 4)), text.size() <= 4, is_bad);
  }
  auto sending(const char* text, int output = 1) {
    return [=, this] { send(text, output); };
  }

  void SetUp() override {
    enter(0, "abcdefghijkl");
    enter(0, "mnopqrstuv");
    enter(1, "ABCDEFGH");
  }

  Scoreboard board_{{.latency = 50, .longest_silence = 20}, 2};
};

TEST_F(ScoreboardTest, InputsMayOvertakeEachOther) {
  for (const char* packet : {"ABCDEFGH", "abcdefghijkl", "mnopqrstuv"}) {
    EXPECT_TRUE(board_.is_owed());
    send(packet);
  }
  EXPECT_FALSE(board_.is_owed());
}

TEST_F(ScoreboardTest, NamesEachKindOfDamage) {
  for (const auto& [packet, cause] : std::vector<std::pair<const char*, const char*>>{
           {"abcdeXghijkl", "byte 5 went in as 0x66, and comes out as 0x58"},
           {"abXdefghijkl", "byte 2 went in as 0x63"},
           {"abcdijkl", "skips bytes 4 to 7"},
           {"abcdabcdefgh", "repeats the beat at byte 0"},
           {"abcdEFGH", "changes its input before `last`"},
           {"abcdefgh", "comes out with 8 B: `last` comes too soon"},
           {"mnopqrstuvXX", "comes out with 12 B: its last beat keeps bytes"},
           {"abcdefghijklXXXX", "`last` is missing"},
           {"efghijkl", "at byte 4: the beats before are lost"},
           {"????", "part of no packet inside"}}) {
    board_ = Scoreboard({}, 2);
    SetUp();
    EXPECT_THAT(sending(packet), is_caught_as(cause)) << packet;
  }
}

TEST_F(ScoreboardTest, APacketLeavesByItsPort) {
  EXPECT_THAT(sending("ABCDEFGH", 0), is_caught_as("belongs at port 1"));
}

TEST_F(ScoreboardTest, APacketLeavesOnce) {
  send("ABCDEFGH");
  EXPECT_THAT(sending("ABCDEFGH"), is_caught_as("a second time"));
}

TEST_F(ScoreboardTest, OrderCountsOnlyWherePromised) {
  send("mnopqrstuv");
  EXPECT_THAT(sending("abcdefghijkl"), is_caught_as("out of order"));
  board_ = Scoreboard({.keeps_order = false}, 2);
  SetUp();
  send("mnopqrstuv");
  EXPECT_NO_THROW(send("abcdefghijkl"));
}

TEST_F(ScoreboardTest, NothingSurvivesAReset) {
  board_.reset();
  EXPECT_FALSE(board_.is_owed());
  EXPECT_THAT(sending("ABCDEFGH"), is_caught_as("from before the reset"));
}

TEST_F(ScoreboardTest, ABadPacketKeepsItsMarkOrIsDropped) {
  enter(1, "bad!", true);
  EXPECT_THAT(sending("bad!"), is_caught_as("leaves with no mark"));
  board_ = Scoreboard({.bad_packets = BadPackets::dropped}, 2);
  enter(1, "bad!", true);
  EXPECT_FALSE(board_.is_owed());
  EXPECT_THAT([&] { send("bad!", 1, true); }, is_caught_as("is to be dropped"));
}

TEST_F(ScoreboardTest, ABadPacketIsNotTakenForItsDroppedTwin) {
  board_ = Scoreboard({.bad_packets = BadPackets::either}, 2);
  enter(0, "a", true);
  enter(0, "b");
  enter(0, "a", true);
  send("b");
  EXPECT_NO_THROW(send("a", 1, true));
}

TEST_F(ScoreboardTest, TimeCountsOnlyWhileNothingHoldsTheSwitchBack) {
  board_.pass_time(1000, true, false);
  board_.pass_time(1050, false, true);
  EXPECT_THAT([&] { board_.pass_time(1051, false, true); }, is_caught_as("after 50 cycles"));
}

TEST_F(ScoreboardTest, SilenceIsAHang) {
  send("mnopqrstuv");
  board_.pass_time(20, false, false);
  EXPECT_THAT([&] { board_.pass_time(21, false, false); },
              is_caught_as("so it is lost or overtaken"));
}

}  // namespace
}  // namespace weft
