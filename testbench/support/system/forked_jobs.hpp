#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace weft {

/// How a job in a child process has ended.
struct JobOutcome {
  bool succeeded = false;
  std::string text;  ///< what the job returned, or why it did not
};

using ForkedJob = std::function<std::string(int number)>;
using JobFinished = std::function<void(int number, JobOutcome)>;

/// Jobs that each run in a child process, because a process can elaborate SystemC only once. No
/// child outlives this object, or this process.
class ForkedJobs {
 public:
  ForkedJobs() = default;
  ForkedJobs(const ForkedJobs&) = delete;
  ForkedJobs& operator=(const ForkedJobs&) = delete;
  ~ForkedJobs();

  int running() const { return static_cast<int>(children_.size()); }
  void start(const ForkedJob& job, int number);
  /// Waits for output for at most so long or, if that is negative, until there is some.
  void poll(int milliseconds, const JobFinished& finished);

 private:
  struct Child {
    int job;
    pid_t pid;
    int pipe;
    std::string text;

    /// False at the end of its output.
    bool read_more();
    JobOutcome reap();
  };

  std::vector<Child> children_;
};

/// Runs jobs 0 .. count - 1. `finished` is called in this process, in whatever order they end.
/// Throws `Interrupted`.
void run_forked(int count, int at_once, const ForkedJob& job, const JobFinished& finished);

JobOutcome run_forked(const std::function<std::string()>& job);

int core_count();

}  // namespace weft
