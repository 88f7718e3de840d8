// Plants faults between a switch's core and its pins, to show that the checkers on the links fire.

#include <gmock/gmock.h>

#include <functional>

#include "weft/base/failure.hpp"
#include "weft/cycle/cores.hpp"
#include "weft/nic/message_host.hpp"
#include "weft/nic/tlm_nic.hpp"
#include "weft/transactors/clocked.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

struct Fault {
  std::function<void(CoreOutputs&)> on_outputs = [](CoreOutputs& /*outputs*/) {};
  std::function<void(CoreInputs&)> on_inputs = [](CoreInputs& /*inputs*/) {};
  std::function<void(SwitchSetup&)> on_setup = [](SwitchSetup& /*setup*/) {};
  std::uint64_t miscount = 0;
};

class FaultyCore final : public SwitchCore {
 public:
  explicit FaultyCore(Fault fault) : fault_(std::move(fault)) {}

  void reset(const SwitchSetup& setup) override {
    setup_ = setup;
    fault_.on_setup(setup_);
    core_->reset(setup_);
    outputs_ = core_->outputs();
  }
  const CoreOutputs& outputs() const override { return outputs_; }
  void tick(Cycle now, const CoreInputs& inputs) override {
    CoreInputs changed = inputs;
    fault_.on_inputs(changed);
    core_->tick(now, changed);
    outputs_ = core_->outputs();
    fault_.on_outputs(outputs_);
  }
  PortCounters counters(int port) const override {
    PortCounters counters = core_->counters(port);
    counters.tx_packets += fault_.miscount;
    return counters;
  }

 private:
  Fault fault_;
  SwitchSetup setup_;
  std::unique_ptr<SwitchCore> core_ = make_switch_core();
  CoreOutputs outputs_;
};

/// Sends 20 packets from port 0 to port 1, and returns what a checker says.
std::string verdict_on(const Fault& fault, Rate ingress = Rate::gbps(100)) {
  MessageHost sender;
  MessageHost receiver;
  TlmNic from("from", {.address = 0}, sender);
  TlmNic to("to", {.address = 1, .receive_slots = 2}, receiver);
  ClockedSwitch middle("middle", {}, std::make_unique<FaultyCore>(fault));
  connect(from.port(0), middle.port(0), {.rate = ingress});
  connect(to.port(0), middle.port(1), {});
  from.routes().set(1, {.ports = {0}});
  middle.routes().set(1, {.ports = {1}});
  sender.post({.destination = 1, .bytes = 20 * 4096});
  try {
    sc_core::sc_start();
    middle.audit();
    from.audit();
    to.audit();
  } catch (const std::exception& failure) {
    return failure.what();
  }
  return receiver.arrivals().size() == 1 ? "sound" : "silently wrong";
}

/// Changes each beat that port 1 offers.
Fault on_beats(const std::function<void(Beat&)>& change) {
  return {.on_outputs = [change](CoreOutputs& outputs) {
    if (outputs.ports[1].tx.valid()) change(outputs.ports[1].tx);
  }};
}

TEST(Checkers, PassASoundCore) { EXPECT_EQ(verdict_on({}), "sound"); }

TEST(Checkers, SeeAChangedHeader) {
  Header changed;
  EXPECT_THAT(verdict_on(on_beats([&](Beat& beat) {
                changed = *beat.header;
                changed.entropy = 77;
                beat.header = &changed;
              })),
              HasSubstr("its entropy came in as 0 and leaves as 77"));
}

TEST(Checkers, SeeAPacketFromNowhere) {
  EXPECT_THAT(verdict_on(on_beats([](Beat& beat) { beat.handle = 1000; })),
              HasSubstr("never came in"));
}

TEST(Checkers, SeeALostPacket) {
  EXPECT_THAT(
      verdict_on({.on_inputs =
                      [](CoreInputs& inputs) {
                        Beat& beat = inputs.ports[0].rx;
                        if (beat.valid() && beat.header->serial == 3) beat = {};
                      }}),
      HasSubstr("packet 3 from host 0 to host 1, connection 0 came in by port 0 and never left"));
}

TEST(Checkers, SeeAWrongPort) {
  EXPECT_THAT(
      verdict_on({.on_setup = [](SwitchSetup& setup) { setup.routes.set(1, {.ports = {0}}); }}),
      HasSubstr("not on its route"));
}

TEST(Checkers, SeeOverdrawnCredit) {
  EXPECT_THAT(verdict_on({.on_setup = [](SwitchSetup& setup) { ++setup.peers[1].shared; }}),
              HasSubstr("overdraws its credit"));
}

TEST(Checkers, SeeForgedCredit) {
  EXPECT_THAT(verdict_on({.on_outputs =
                              [](CoreOutputs& outputs) { outputs.ports[0].credit.total += 9000; }}),
              HasSubstr("more credit than it spent"));
}

TEST(Checkers, SeeLeakedCredit) {
  EXPECT_THAT(
      verdict_on({.on_outputs = [](CoreOutputs& outputs) { --outputs.ports[0].credit.total; }}),
      HasSubstr("never got back 1 cells"));
}

TEST(Checkers, SeeValidDroppedBeforeReady) {
  int offers = 0;
  EXPECT_THAT(verdict_on({.on_outputs =
                              [&](CoreOutputs& outputs) {
                                Beat& beat = outputs.ports[1].tx;
                                outputs.wake = 0;
                                if (beat.index == 1 && ++offers == 2) beat = {};
                              }}),
              HasSubstr("withdraws a beat"));
}

TEST(Checkers, SeeCutThroughToAFasterLink) {
  const Fault blind_to_speed{.on_inputs = [](CoreInputs& inputs) { inputs.ports[1].tx_speed = 0; }};
  EXPECT_THAT(verdict_on(blind_to_speed, Rate::gbps(10)), HasSubstr("sooner than it could"));
}

TEST(Checkers, SeeAGapInAPacket) {
  int pauses = 0;
  EXPECT_THAT(verdict_on({.on_outputs =
                              [&](CoreOutputs& outputs) {
                                Beat& beat = outputs.ports[1].tx;
                                if (beat.index != 5 || ++pauses > 20) return;
                                beat = {};
                                outputs.wake = 0;
                              }}),
              HasSubstr("runs dry"));
}

TEST(Checkers, SeeATruncatedPacket) {
  EXPECT_THAT(verdict_on(on_beats([](Beat& beat) { beat.last = beat.index == 9; })),
              HasSubstr("another length"));
}

TEST(Checkers, SeeARepeatedBeat) {
  EXPECT_THAT(
      verdict_on(on_beats([](Beat& beat) { beat.index = std::min<std::uint16_t>(beat.index, 4); })),
      HasSubstr("out of turn"));
}

TEST(Checkers, SeeALivelock) {
  EXPECT_THAT(verdict_on({.on_outputs = [](CoreOutputs& outputs) { outputs.wake = 0; }}),
              HasSubstr("makes no progress"));
}

TEST(Checkers, NameTheDeviceThatFailsAtReset) {
  EXPECT_THAT(
      verdict_on({.on_setup = [](SwitchSetup& /*setup*/) { throw Failure("it is wrong"); }}),
      HasSubstr("weft/failure: middle at reset: it is wrong"));
}

TEST(Checkers, SeeAWrongCounter) {
  EXPECT_THAT(verdict_on({.miscount = 1}),
              HasSubstr("counts 1 tx_packets, but its link carried 0"));
}

}  // namespace
}  // namespace weft
