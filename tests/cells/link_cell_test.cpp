// The link layer's RTL cells, alone, against Boost's CRC and the C++ classes of the same names.

#include <deque>

#include "cells/cell.hpp"
#include "pins/block_crc.hpp"
#include "weft/link_layer/retry_receiver.hpp"
#include "weft/link_layer/retry_sender.hpp"

namespace weft {
namespace {

constexpr int kBeatBytes = 200;  // three beats to a block

TEST(BlockCrc, HasTheCataloguesCheckValue) {
  BlockCrc crc;
  crc.process_bytes("123456789", 9);
  EXPECT_EQ(crc.checksum(), 0x04c34abf);
}

TEST_F(RtlCell, RetryReceiverFindsEachFlippedBit) {
  load({"weft_retry_receiver", {{"BeatBytes", kBeatBytes}}});
  set("enable_i", true);
  const Pin data = rtl_->pin("data_i");
  const Blocks blocks(kBeatBytes);
  RetryReceiver model;
  Psn expected = kFirstPsn;
  int refusals = 0;
  for (int packet = 0; packet < kRounds; ++packet) {
    const int beats = 1 + below(9);
    const int error = rng_.chance(0.3) ? below(8 * kBeatBytes * beats) : kNoError;
    const Frame frame{.last_try = rng_.chance(0.1),
                      .serial = advanced(expected, rng_.chance(0.2) ? 3 : 0)};
    set("frame_i", frame);
    model.begin(frame);
    BlockCrc crc;
    bool is_intact = true;
    for (int beat = 0; beat < beats; ++beat) {
      const bool last = beat + 1 == beats;
      std::ranges::generate(data.bytes(), [&] { return static_cast<std::byte>(below(256)); });
      crc.process_bytes(data.bytes().data(), kBeatBytes);
      if (const int bit = error - 8 * kBeatBytes * beat; bit >= 0 && bit < 8 * kBeatBytes) {
        data.set(bit, 1, ~data.get(bit, 1));
        is_intact = false;
      }
      set("framing_i", Framing{true, beat == 0, last});
      Receipt receipt;
      if (blocks.ends_at(beat, last)) {
        set("crc_i", std::exchange(crc, BlockCrc()).checksum());
        receipt = model.check(beat, last, std::exchange(is_intact, true));
      }
      const auto passed = get<Framing>("framing_o");
      ASSERT_EQ(passed.valid, model.passes());
      ASSERT_EQ(passed.tail == Tail::damaged, last && model.is_damaged());
      rtl_->tick();
      ASSERT_EQ(get<Receipt>("receipt_o"), receipt);
      if (receipt.valid) expected = receipt.serial;
      refusals += receipt.refused ? 1 : 0;
    }
  }
  EXPECT_GT(refusals, kRounds / 10);
}

TEST_F(RtlCell, RetrySenderReplaysWhatItKeeps) {
  const SwitchSpec spec{
      .flit_bytes = kBeatBytes, .largest_packet = 5 * kBeatBytes, .retry_beats = 16};
  load({"weft_retry_sender", {{"BeatBytes", kBeatBytes}, {"Depth", 16}}});
  set("enable_i", true);
  set("ready_i", true);
  set("limit_i", 16 - 5);
  RetrySender model(spec);
  std::deque<Receipt> receipts;
  Psn expected = kFirstPsn;
  int replays = 0;
  for (std::uint16_t round = 0; round < kRounds; ++round) {
    const Frame frame = model.frame();
    const Header fresh{.destination = round,
                       .length = static_cast<std::uint16_t>(kBeatBytes * (1 + below(5)))};
    const Header header = frame.replay ? model.replayed().header : fresh;
    const bool goes = frame.replay || model.has_room();
    const int beats = goes ? header.length / kBeatBytes : 1;
    const bool down = rng_.chance(0.1);
    set("data_i", fresh);
    set("down_i", down);
    if (goes) model.start(header);
    for (int beat = 0; beat < beats; ++beat) {
      const Framing framing{true, beat == 0, beat + 1 == beats};
      set("framing_i", framing);
      ASSERT_EQ(get<Framing>("framing_o"), goes ? framing : Framing{});
      ASSERT_TRUE(!goes || get<Header>("data_o") == header);
      ASSERT_TRUE(beat != 0 || get<Frame>("frame_o") == frame);
      const bool hears = !receipts.empty() && rng_.chance(0.2);
      set("receipt_i", hears ? receipts.front() : Receipt{});
      if (hears) {
        model.hear(receipts.front());
        receipts.pop_front();
      }
      rtl_->tick();
    }
    model.choose(down);
    replays += frame.replay ? 1 : 0;
    if (!goes || frame.serial != expected) continue;
    const bool refused = rng_.chance(0.2);
    expected = advanced(expected, refused ? 0 : beats);
    receipts.push_back({true, refused, expected});
  }
  EXPECT_GT(replays, kRounds / 10);
}

}  // namespace
}  // namespace weft
