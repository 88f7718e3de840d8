#include "verilated/code_coverage.hpp"

#include <gtest/gtest.h>

#include "system/files.hpp"

namespace weft {
namespace {

TEST(CodeCoverage, SumsInstancesAndTakesALinesLeastBranch) {
  const ScratchFolder folder;
  const std::string file = folder.write("a.sv", "");
  const auto point = [](const std::string& page, int line, const std::string& what,
                        const std::string& lines, int count) {
    return "C '\001f\002a.sv\001l\002" + std::to_string(line) + "\001page\002" + page +
           "\001o\002" + what + "\001S\002" + lines + "' " + std::to_string(count) + '\n';
  };
  const std::string toggle = point("v_toggle/a", 1, "x[0]", "", 1);
  CodeCoverage coverage;
  coverage.add(point("v_line/a", 3, "block", "3-4", 2) +
                   point("v_line/a__W2", 3, "block", "3-4", 5) +
                   point("v_branch/a", 6, "if", "6", 9) + point("v_branch/a", 6, "else", "", 0) +
                   toggle + point("v_toggle/a", 1, "x[1]", "", 4),
               folder.path());
  coverage.discount_toggles(toggle, folder.path());
  CodeCoverage passed_on;
  passed_on.add(coverage.counts());
  EXPECT_EQ(passed_on.lcov(), "TN:\nSF:" + file +
                                  "\nBRDA:1,0,0,0\nBRDA:1,0,1,4\nBRF:2\nBRH:1\nDA:3,7\nDA:4,7\nDA:"
                                  "6,0\nLF:3\nLH:2\nend_of_record\n");
}

}  // namespace
}  // namespace weft
