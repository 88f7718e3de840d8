#pragma once

#include <functional>
#include <string>

namespace weft {

struct JobOutcome {
  bool succeeded = false;
  std::string text;  ///< what the job returned, or why it did not
};

/// Runs jobs 0 .. count - 1, each in a child process, because a process can elaborate SystemC only
/// once. `finished` is called in this process, in whatever order the jobs end.
void run_forked(int count, int at_once, const std::function<std::string(int)>& job,
                const std::function<void(int, JobOutcome)>& finished);

JobOutcome run_forked(const std::function<std::string()>& job);

int core_count();

}  // namespace weft
