// The example of integration, driven only through its bus and its links, at the generated
// addresses.

#include "cells/cell.hpp"
#include "pins/driver.hpp"
#include "weft/protocol/registers.h"

namespace weft {
namespace {

class ManagedSwitch : public RtlCell {
 protected:
  static constexpr int kTargetError = 2;

  void SetUp() override {
    load({.top = "managed_switch",
          .user = UserSources{
              .arguments = {WEFT_SOURCE_DIR "/docs/examples/integration/managed_switch.sv"},
              .with_weft_rtl = true}});
  }

  /// Holds a valid or a ready until the other side has answered it.
  void handshake(const char* own, const char* other) {
    for (int cycles = below(3); cycles > 0; --cycles) rtl_->tick();
    set(own, true);
    for (int cycles = 0; get(other) == 0; ++cycles) {
      ASSERT_LT(cycles, 10) << other;
      rtl_->tick();
    }
    rtl_->tick();
    set(own, false);
  }

  std::uint64_t write(int address, std::uint32_t word, int strobes = 15) {
    set("awaddr_i", address);
    set("wdata_i", word);
    set("wstrb_i", strobes);
    const bool data_first = rng_.chance(0.5);
    set(data_first ? "wvalid_i" : "awvalid_i", true);
    handshake(data_first ? "awvalid_i" : "wvalid_i", data_first ? "awready_o" : "wready_o");
    set(data_first ? "wvalid_i" : "awvalid_i", false);
    handshake("bready_i", "bvalid_o");
    return get("bresp_o");
  }

  std::uint64_t read(int address) {
    set("araddr_i", address);
    handshake("arvalid_i", "arready_o");
    handshake("rready_i", "rvalid_o");
    return get("rdata_o");
  }

  /// Two ports, of which the second leads to address 1 and takes nothing yet.
  void set_up(FlowControl flow_control, std::uint64_t counters_from = 0) {
    SwitchSetup setup{.spec = {.lanes = {1, true},
                               .largest_packet = 64,
                               .ack_bytes = 32,
                               .flow_control = flow_control,
                               .pfc = {.xoff = 640, .xon = 320, .headroom = 6400},
                               .shared_bytes = 64'000},
                      .peers = {2, {.lanes = {1, true}, .flow_control = FlowControl::drop}},
                      .counters_from = counters_from};
    setup.spec.queues[0] = {{.from = 0, .to = 0}, 640};
    setup.routes.set(1, {.ports = {1}});
    for (const Write& each : register_writes(setup)) {
      write(WEFT_WINDOW_INDEX, each.part << 16 | each.index);
      if (each.value >> 32 != 0) write(WEFT_WINDOW_HIGH, each.value >> 32);
      ASSERT_EQ(write(WEFT_REGISTER_ROUTE + 4 * static_cast<int>(each.target),
                      static_cast<std::uint32_t>(each.value)),
                0);
    }
  }

  /// Packets of one cell, far enough apart that each sees the last.
  void send(int packets, std::uint16_t destination) {
    for (; packets > 0; --packets) {
      rtl_->pin("rx_data_i").element(0, 2).write(Header{.destination = destination, .length = 60});
      rtl_->pin("rx_i").element(0, 2).write(Framing{true, true, true});
      rtl_->tick();
      rtl_->pin("rx_i").clear();
      for (int cycle = 0; cycle < 120; ++cycle) rtl_->tick();
    }
  }

  void drain() {
    rtl_->pin("tx_ready_i").element(1, 2).write(true);
    for (int cycle = 0; cycle < 300; ++cycle) rtl_->tick();
  }
};

// The output stages seven cells, one over its limit at 100 Gb/s. Its queue's limit is ten more.
TEST_F(ManagedSwitch, CountsDropsMisroutesMarksAndTheWatermark) {
  set_up(FlowControl::drop);
  send(25, 1);
  send(3, 7);
  EXPECT_EQ(read(WEFT_COUNTER_RX_PACKETS(0)), 28);
  EXPECT_EQ(read(WEFT_COUNTER_RX_BYTES(0)), 28 * 60);
  EXPECT_EQ(read(WEFT_COUNTER_DROPS(0)), 8);
  EXPECT_EQ(read(WEFT_COUNTER_MISROUTES(0)), 3);
  EXPECT_EQ(read(WEFT_COUNTER_QUEUED(1)), 17 * 60);
  EXPECT_EQ(read(WEFT_WINDOW_QUEUED), 17 * 60);
  drain();
  EXPECT_EQ(read(WEFT_COUNTER_TX_PACKETS(1)), 17);
  EXPECT_EQ(read(WEFT_COUNTER_TX_MARKED(1)), 9);  // those that left another behind them
  EXPECT_EQ(read(WEFT_COUNTER_QUEUED(1)), 0);
  for (const int peak : {WEFT_COUNTER_QUEUED_PEAK(1), WEFT_WINDOW_QUEUED_PEAK}) {
    EXPECT_EQ(read(peak), 17 * 60);
    write(peak, 0);
    EXPECT_EQ(read(peak), 0);
  }
}

TEST_F(ManagedSwitch, CountsTrims) {
  set_up(FlowControl::trim);
  send(25, 1);
  EXPECT_EQ(read(WEFT_COUNTER_TRIMS(0)), 8);
  EXPECT_EQ(read(WEFT_COUNTER_DROPS(0)), 0);
  EXPECT_EQ(read(WEFT_COUNTER_QUEUED(1)), 17 * 60 + 8 * 32);
}

TEST_F(ManagedSwitch, CountsEachPauseOnce) {
  set_up(FlowControl::pfc);
  for (const int pauses : {1, 2}) {
    rtl_->pin("tx_ready_i").clear();
    send(25, 1);
    drain();
    EXPECT_EQ(read(WEFT_COUNTER_PAUSES(0)), pauses);
  }
}

TEST_F(ManagedSwitch, GivesTheHalvesOfACounterFromOneMoment) {
  set_up(FlowControl::drop, 0x1'ffff'ffff);
  EXPECT_EQ(read(WEFT_COUNTER_RX_PACKETS(0)), 0xffff'ffff);
  send(1, 1);
  EXPECT_EQ(read(WEFT_COUNTER_RX_PACKETS(0) + 4), 1);
  EXPECT_EQ(read(WEFT_COUNTER_RX_PACKETS(0)), 0);
  EXPECT_EQ(read(WEFT_COUNTER_RX_PACKETS(0) + 4), 2);
}

TEST_F(ManagedSwitch, ReadsBackARegisterAndRefusesWhatIsNotOnTheMap) {
  EXPECT_EQ(read(WEFT_REGISTER_XOFF), 0);
  EXPECT_EQ(write(WEFT_REGISTER_XOFF, 1234), 0);
  EXPECT_EQ(write(WEFT_REGISTER_XOFF, 99, 3), kTargetError);
  EXPECT_EQ(read(WEFT_REGISTER_XOFF), 1234);
  EXPECT_EQ(write(WEFT_COUNTER_DROPS(0), 0), kTargetError);
  for (const int address :
       {WEFT_WINDOW_QUEUED_PEAK + 4, WEFT_COUNTER_QUEUED_PEAK(0) + 8, WEFT_COUNTER_DROPS(2)}) {
    read(address);
    EXPECT_EQ(get("rresp_o"), kTargetError) << address;
  }
}

}  // namespace
}  // namespace weft
