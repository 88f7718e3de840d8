#pragma once

#include <string>
#include <vector>

namespace weft::test {

/// The command that starts the program on so many processes of this machine.
inline std::vector<std::string> under_mpirun(int processes,
                                             const std::vector<std::string>& arguments) {
  std::vector<std::string> words{"mpirun", "--allow-run-as-root", "--oversubscribe"};
  words.insert(words.end(), {"--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"});
  words.insert(words.end(), {"-n", std::to_string(processes), WEFT_PROGRAM});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace weft::test
