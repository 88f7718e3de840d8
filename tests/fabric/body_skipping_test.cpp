// The agreement tests show that skipping bodies changes no result. This shows that they are
// skipped.

#include <gtest/gtest.h>

#include "weft/cycle/cores.hpp"
#include "weft/nic/message_host.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/transactors/clocked.hpp"

namespace weft {
namespace {

class CountingCore final : public SwitchCore {
 public:
  explicit CountingCore(int& ticks) : ticks_(ticks) {}

  void reset(const SwitchSetup& setup) override { core_->reset(setup); }
  const CoreOutputs& outputs() const override { return core_->outputs(); }
  void tick(Cycle now, const CoreInputs& inputs) override {
    ++ticks_;
    core_->tick(now, inputs);
  }
  PortCounters counters(int port) const override { return core_->counters(port); }
  std::optional<BodySkipping> skip_bodies(const MiddleBeats& bench) override {
    return core_->skip_bodies(bench);
  }

 private:
  int& ticks_;
  std::unique_ptr<SwitchCore> core_ = make_switch_core();
};

TEST(SkippedBodies, ALongPacketCostsFewerTicksThanItHasBeats) {
  constexpr int kPackets = 20;
  constexpr int kPayload = 4096;
  int ticks = 0;
  MessageHost sender;
  MessageHost receiver;
  TlmNic from("from", {.address = 0}, sender);
  TlmNic to("to", {.address = 1}, receiver);
  ClockedSwitch middle("middle", {}, std::make_unique<CountingCore>(ticks));
  connect(from.port(0), middle.port(0), {});
  connect(to.port(0), middle.port(1), {});
  from.routes().set(1, {.ports = {0}});
  middle.routes().set(1, {.ports = {1}});
  sender.post({.destination = 1, .bytes = kPackets * kPayload});
  sc_core::sc_start();
  EXPECT_EQ(receiver.arrivals().size(), 1);
  EXPECT_LT(ticks, kPackets * kPayload / SwitchSpec().beat_bytes() / 2);
}

}  // namespace
}  // namespace weft
