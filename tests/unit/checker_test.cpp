#include <gmock/gmock.h>

#include "weft/base/failure.hpp"
#include "weft/checkers/credit_checker.hpp"
#include "weft/checkers/message_checker.hpp"
#include "weft/checkers/pause_checker.hpp"
#include "weft/checkers/retry_checker.hpp"

namespace weft {
namespace {

auto fails_with(const char* words) {
  return testing::ThrowsMessage<Failure>(testing::HasSubstr(words));
}

TEST(CreditChecker, AllowsTheLastCellAndNoMore) {
  CreditChecker checker({.lanes = {2, false}, .reserve = 2, .shared = 1});
  EXPECT_TRUE(checker.spend(0, 3 * 64));
  EXPECT_TRUE(checker.spend(1, 2 * 64));
  EXPECT_FALSE(checker.refund({true, 1, kFirstCreditTotal + 3}));
  EXPECT_TRUE(checker.refund({true, 1, kFirstCreditTotal + 2}));
  EXPECT_FALSE(checker.spend(0, 1));  // lane 1's reserve is free, but is not lane 0's
}

TEST(RetryChecker, AllowsOnlyAFaithfulReplayOfWhatIsOwed) {
  RetryChecker checker(80);
  const Header first{.length = 81, .serial = 1};
  const Header second{.length = 80, .serial = 2};
  checker.enter({first}, {.serial = kFirstPsn});
  EXPECT_THAT([&] { checker.enter({second}, {.serial = kFirstPsn + 1}); },
              fails_with("out of turn"));
  checker.enter({second}, {.serial = kFirstPsn + 2});
  EXPECT_FALSE(checker.is_awaited({.serial = kFirstPsn + 2}));
  checker.settle();
  EXPECT_EQ(checker.repeated(second, {.serial = kFirstPsn + 2}).header, second);
  EXPECT_THAT([&] { checker.repeated(first, {.serial = kFirstPsn}); }, fails_with("not owed"));
  EXPECT_THAT([&] { checker.repeated(first, {.serial = kFirstPsn + 2}); },
              fails_with("has changed"));
}

TEST(PauseChecker, AllowsWhatWasStagedAndNoMore) {
  PauseChecker checker(200);
  checker.hear(0b10);
  EXPECT_TRUE(checker.allows({.length = 200, .lane = 1}));
  EXPECT_TRUE(checker.allows({.length = 999, .lane = 0}));
  checker.hear(0b11);
  EXPECT_FALSE(checker.allows({.length = 32, .lane = 1}));
  checker.hear(0b01);
  EXPECT_TRUE(checker.allows({.length = 999, .lane = 1}));
}

class MessageCheckerTest : public testing::Test {
 protected:
  /// One of a message of three packets, from this host to itself.
  static Header packet(std::uint32_t serial) {
    return {.length = 182,
            .payload = 100,
            .opens = serial == 0,
            .closes = serial == 2,
            .serial = serial};
  }

  NicSpec spec_{.payload = 100, .window = 2};
  MessageChecker checker_{spec_};
};

TEST_F(MessageCheckerTest, SeesADuplicate) {
  checker_.kept(packet(1));
  EXPECT_THAT([&] { checker_.kept(packet(1)); }, fails_with("passes twice"));
}

TEST_F(MessageCheckerTest, SeesDisorderOnlyWhereOrderIsPromised) {
  checker_.kept(packet(0));
  checker_.kept(packet(2));
  checker_.promise_order(true);
  EXPECT_THAT([&] { checker_.kept(packet(1)); }, fails_with("out of order"));
}

TEST_F(MessageCheckerTest, SeesAStrayPacket) {
  checker_.kept(packet(2));
  EXPECT_THAT([&] { checker_.kept(packet(3)); }, fails_with("does not fit"));
  EXPECT_THAT([&] { checker_.arrived({.destination = 5}); }, fails_with("wrong host"));
}

TEST_F(MessageCheckerTest, SeesAnEarlyAWrongAndAMissingCompletion) {
  checker_.kept(packet(0));
  checker_.kept(packet(2));
  EXPECT_THAT([&] { checker_.received({true, 0, 0, 200}); }, fails_with("are not"));
  EXPECT_THAT([&] { checker_.audit(); }, fails_with("lost packets"));
  checker_.kept(packet(1));
  EXPECT_THAT([&] { checker_.received({true, 0, 0, 299}); }, fails_with("are not"));
  EXPECT_THAT([&] { checker_.audit(); }, fails_with("never reported"));
  checker_.received({true, 0, 0, 300});
  EXPECT_NO_THROW(checker_.audit());
}

TEST_F(MessageCheckerTest, HoldsASenderToItsPostAndItsWindow) {
  EXPECT_THAT([&] { checker_.departed(packet(0)); }, fails_with("no posted message"));
  checker_.posted({.bytes = 300});
  EXPECT_THAT([&] { checker_.posted({.bytes = 1}); }, fails_with("in use"));
  EXPECT_THAT([&] { checker_.departed({.destination = 1}); }, fails_with("not as it was posted"));
  checker_.departed(packet(0));
  checker_.departed(packet(1));
  EXPECT_THAT([&] { checker_.sent({true, 0}); }, fails_with("too soon"));
  EXPECT_THAT([&] { checker_.audit(); }, fails_with("stalled"));
  EXPECT_THAT([&] { checker_.departed(packet(2)); }, fails_with("beyond the window"));
}

TEST_F(MessageCheckerTest, HoldsEachRecoveryToItsOwnRules) {
  spec_.recovery = "go-back-n";
  MessageChecker go_back_n(spec_);
  go_back_n.kept(packet(0));
  EXPECT_THAT([&] { go_back_n.kept(packet(2)); }, fails_with("kept out of order"));

  spec_.recovery = "selective";
  MessageChecker selective(spec_);
  selective.kept(packet(2));
  EXPECT_THAT([&] { selective.kept(packet(2)); }, fails_with("passes twice"));

  // A counter that took the duplicate for the missing packet would complete here.
  spec_.recovery = "dcp";
  MessageChecker dcp(spec_);
  EXPECT_TRUE(dcp.kept(packet(0)));
  EXPECT_TRUE(dcp.kept(packet(2)));
  EXPECT_FALSE(dcp.kept(packet(2)));
  EXPECT_THAT([&] { dcp.received({true, 0, 0, 300}); }, fails_with("are not"));
}

TEST_F(MessageCheckerTest, SeesAResendThatIsNotOneAndOneThatHides) {
  spec_.recovery = "selective";
  MessageChecker checker(spec_);
  checker.posted({.bytes = 300});
  checker.departed(packet(0));
  EXPECT_THAT([&] { checker.departed(packet(0)); }, fails_with("does not say so"));
  Header resend = packet(1);
  resend.cause = Cause::gap;
  EXPECT_THAT([&] { checker.departed(resend); }, fails_with("never sent"));
}

TEST_F(MessageCheckerTest, SeesAMessageSentShort) {
  spec_.window = 0;
  checker_.posted({.bytes = 301});
  checker_.departed(packet(0));
  checker_.departed(packet(1));
  EXPECT_THAT([&] { checker_.departed(packet(2)); }, fails_with("300 bytes of a message of 301"));
}

}  // namespace
}  // namespace weft
