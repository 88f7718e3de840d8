#include <gtest/gtest.h>

#include "weft/cycle/cores.hpp"

namespace weft {
namespace {

// The constrained-random tests hold the RTL to the same.
TEST(NicCommand, IsIgnoredWhileTheNicIsNotReady) {
  NicSetup setup{.spec = {.congestion = "dcqcn"}};
  setup.peers = {setup.spec.buffer()};
  const std::unique_ptr<NicCore> nic = make_nic_core();
  nic->reset(setup);
  CoreInputs inputs;
  inputs.ports.resize(1);
  inputs.ports[0].tx_ready = true;

  std::vector<int> notified;
  for (Cycle now = 0; now < 20; ++now) {
    const CoreOutputs& outputs = nic->outputs();
    if (const Beat& beat = outputs.ports[0].tx; beat.valid() && beat.last)
      notified.push_back(beat.header->destination);
    ASSERT_EQ(outputs.command_ready, now != 1);
    inputs.command = {.valid = now < 2,
                      .op = CommandOp::send,
                      .kind = Kind::notify,
                      .peer = static_cast<std::uint16_t>(7 + now),
                      .ports = 1};
    nic->tick(now, inputs);
  }
  EXPECT_EQ(notified, std::vector{7});
}

}  // namespace
}  // namespace weft
