#include <gmock/gmock.h>

#include "weft/base/failure.hpp"
#include "weft/checkers/credit_checker.hpp"
#include "weft/checkers/message_checker.hpp"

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
  checker_.arrived(packet(1));
  EXPECT_THAT([&] { checker_.arrived(packet(1)); }, fails_with("passes twice"));
}

TEST_F(MessageCheckerTest, SeesDisorderOnlyWhereOrderIsPromised) {
  checker_.arrived(packet(0));
  checker_.arrived(packet(2));
  checker_.promise_order(true);
  EXPECT_THAT([&] { checker_.arrived(packet(1)); }, fails_with("out of order"));
}

TEST_F(MessageCheckerTest, SeesAStrayPacket) {
  checker_.arrived(packet(2));
  EXPECT_THAT([&] { checker_.arrived(packet(3)); }, fails_with("does not fit"));
  EXPECT_THAT([&] { checker_.arrived({.destination = 5}); }, fails_with("wrong host"));
}

TEST_F(MessageCheckerTest, SeesAnEarlyAWrongAndAMissingCompletion) {
  checker_.arrived(packet(0));
  checker_.arrived(packet(2));
  EXPECT_THAT([&] { checker_.received({true, 0, 0, 200}); }, fails_with("are not"));
  EXPECT_THAT([&] { checker_.audit(); }, fails_with("lost packets"));
  checker_.arrived(packet(1));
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
  EXPECT_THAT([&] { checker_.sent(0); }, fails_with("too soon"));
  EXPECT_THAT([&] { checker_.audit(); }, fails_with("stalled"));
  EXPECT_THAT([&] { checker_.departed(packet(2)); }, fails_with("beyond the window"));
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
