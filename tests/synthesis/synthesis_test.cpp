#include <gmock/gmock.h>

#include <cstdlib>

#include "system/subprocess.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

class Synthesis : public testing::Test {
 protected:
  void SetUp() override {
    const char* named = std::getenv("WEFT_YOSYS");
    yosys_ = named != nullptr ? named : "yosys";
    std::string help;
    try {
      help = run_program({yosys_, "-p", "help read_slang"}).out;
    } catch (const std::runtime_error& missing) {
      help = missing.what();
    }
    if (help.find("--top") != std::string::npos) return;
    const char* how =
        "This needs a Yosys with read_slang. With micromamba or conda on the PATH, ./run tests "
        "gets "
        "it from conda-forge; or name one in WEFT_YOSYS.";
    ASSERT_EQ(std::getenv("CI"), nullptr) << how;
    GTEST_SKIP() << how;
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

TEST_F(Synthesis, SwitchHasNoLatch) { expect_gates("weft_switch"); }
TEST_F(Synthesis, RouterHasNoLatch) { expect_gates("weft_router"); }
TEST_F(Synthesis, NicHasNoLatch) { expect_gates("weft_nic -GPorts=2"); }

TEST_F(Synthesis, ALatchWouldBeFound) {
  const ScratchFolder folder;
  const ProgramResult result = synthesise(folder.write(
      "l.sv", "module l(input logic e, d, output logic q); always @* if (e) q = d; endmodule\n"));
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.out + result.err, HasSubstr("selection is not empty"));
}

}  // namespace
}  // namespace weft
