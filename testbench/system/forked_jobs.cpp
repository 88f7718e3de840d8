#include "system/forked_jobs.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <thread>
#include <vector>

namespace weft {
namespace {

struct Child {
  int job;
  pid_t pid;
  int pipe;
  std::string text;
};

[[noreturn]] void work(int pipe, const std::function<std::string(int)>& job, int number) {
  std::string text;
  int status = 0;
  try {
    text = job(number);
  } catch (const std::exception& error) {
    text = error.what();
    status = 1;
  }
  for (std::string_view left = text; !left.empty();) {
    const ssize_t written = write(pipe, left.data(), left.size());
    if (written < 0 && errno != EINTR) _exit(1);
    left.remove_prefix(std::max<ssize_t>(written, 0));
  }
  _exit(status);
}

Child launch(const std::function<std::string(int)>& job, int number) {
  std::array<int, 2> ends{};
  static_cast<void>(std::fflush(nullptr));
  const pid_t pid = pipe(ends.data()) == 0 ? fork() : -1;
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid == 0) {
    close(ends[0]);
    work(ends[1], job, number);
  }
  close(ends[1]);
  return {number, pid, ends[0], {}};
}

/// False at the end of the child's output.
bool read_more(Child& child) {
  std::array<char, 65536> piece{};
  const ssize_t size = read(child.pipe, piece.data(), piece.size());
  if (size > 0) child.text.append(piece.data(), size);
  return size > 0 || (size < 0 && errno == EINTR);
}

JobOutcome reap(Child& child) {
  close(child.pipe);
  int status = 0;
  while (waitpid(child.pid, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status))
    return {false, std::string("the run died: ") + strsignal(WTERMSIG(status))};
  return {WEXITSTATUS(status) == 0, std::move(child.text)};
}

}  // namespace

void run_forked(int count, int at_once, const std::function<std::string(int)>& job,
                const std::function<void(int, JobOutcome)>& finished) {
  std::vector<Child> children;
  for (int next = 0; next < count || !children.empty();) {
    while (next < count && std::ssize(children) < at_once) children.push_back(launch(job, next++));
    std::vector<pollfd> pipes;
    pipes.reserve(children.size());
    for (const Child& child : children) pipes.push_back({child.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), -1);
    for (auto index = std::ssize(children) - 1; index >= 0; --index) {
      if (pipes[index].revents == 0 || read_more(children[index])) continue;
      finished(children[index].job, reap(children[index]));
      children.erase(children.begin() + index);
    }
  }
}

JobOutcome run_forked(const std::function<std::string()>& job) {
  JobOutcome result;
  run_forked(
      1, 1, [&](int /*number*/) { return job(); },
      [&](int /*number*/, JobOutcome outcome) { result = std::move(outcome); });
  return result;
}

int core_count() { return std::max(1, static_cast<int>(std::thread::hardware_concurrency())); }

}  // namespace weft
