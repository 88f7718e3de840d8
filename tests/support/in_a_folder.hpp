#pragma once

#include <gmock/gmock.h>

#include "output/json_text.hpp"
#include "support/runs.hpp"

namespace weft::test {

/// Runs the program in a folder of its own.
class InAFolder : public testing::Test {
 protected:
  /// The scenario is s.yaml.
  ProgramResult command(const std::string& name, const std::string& yaml,
                        std::vector<std::string> flags) const {
    folder_.write("s.yaml", yaml);
    flags.insert(flags.begin(), {name, "s.yaml"});
    return weft(flags, folder_.path());
  }
  Result result_of(const std::string& name, const std::string& yaml, std::vector<std::string> flags,
                   int status = 0) const {
    flags.insert(flags.end(), {"--json", "-"});
    const ProgramResult result = command(name, yaml, flags);
    EXPECT_EQ(result.status, status) << result.err;
    return {parse_json(result.out)};
  }
  std::string file(const std::string& name) const { return read_file(folder_.path() / name); }

  ScratchFolder folder_;
};

}  // namespace weft::test
