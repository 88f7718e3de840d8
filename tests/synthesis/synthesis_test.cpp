#include <gmock/gmock.h>

#include <cstdlib>

#include "support/synthesis_tools.hpp"
#include "system/files.hpp"
#include "system/subprocess.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

class Synthesis : public testing::Test {
 protected:
  void SetUp() override {
    const auto found = test::usable_yosys();
    WEFT_REQUIRE_TOOL(found, "a Yosys with read_slang");
    yosys_ = *found;
  }

  ProgramResult synthesise(const std::string& sources) const {
    return run_program(
        {yosys_, "-p",
         "read_slang --ignore-assertions " + sources + "; script synth-scripts/generic.ys"},
        WEFT_SOURCE_DIR);
  }

  void expect_gates(const std::string& top) const {
    const ProgramResult result = synthesise("-F rtl/weft.f --top " + top);
    EXPECT_EQ(result.status, 0) << result.err
                                << result.out.substr(
                                       std::max<std::size_t>(result.out.size(), 3000) - 3000);
    EXPECT_THAT(result.out, testing::ContainsRegex("[0-9]{3} +\\$_DFFE_PP_"));
    EXPECT_THAT(result.out, testing::ContainsRegex("[0-9] +\\$mem_v2"));
  }

  std::string yosys_;
};

TEST_F(Synthesis, SwitchHasNoLatch) { expect_gates("weft_switch -GPorts=3"); }
using LongSynthesis = Synthesis;

TEST_F(LongSynthesis, SharedSwitchHasNoLatch) {
  expect_gates("weft_shared_switch -GPorts=2 -GCellBytes=32");
}

TEST_F(LongSynthesis, MulticastBecomesGates) {
  expect_gates("weft_multicast -GPorts=2 -GReplicators=2 -GBeatBytes=32");
}
TEST_F(LongSynthesis, RouterHasNoLatch) { expect_gates("weft_router -GPorts=2"); }
TEST_F(LongSynthesis, NicHasNoLatch) { expect_gates("weft_dma_nic -GPorts=2"); }

TEST_F(Synthesis, ALatchWouldBeFound) {
  const ScratchFolder folder;
  const ProgramResult result = synthesise(folder.write(
      "l.sv", "module l(input logic e, d, output logic q); always @* if (e) q = d; endmodule\n"));
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.out + result.err, HasSubstr("selection is not empty"));
}

TEST_F(Synthesis, AWireWithNoDriverWouldBeFound) {
  const ScratchFolder folder;
  const ProgramResult result = synthesise(folder.write(
      "u.sv", "module u(input logic d, output logic q); wire n; assign q = d ^ n; endmodule\n"));
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.out + result.err, HasSubstr("has no driver"));
}

TEST_F(Synthesis, AConstantBitInAMemoryIsNoFault) {
  const ScratchFolder folder;
  const ProgramResult result = synthesise("-F rtl/weft.f --top c " + folder
                                                                         .write("c.sv", R"(
      module c(input logic clk_i, write_i, read_i, input logic [1:0] write_address_i, read_address_i,
               input logic [6:0] bits, output logic [7:0] read_data_o);
        weft_ram words(.write_data_i({1'b0, bits}), .*);
      endmodule)")
                                                                         .string());
  EXPECT_EQ(result.status, 0) << result.err;
}

}  // namespace
}  // namespace weft
