#include "system/forked_jobs.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <thread>

#include "system/interrupts.hpp"

namespace weft {
namespace {

constexpr auto kGrace = std::chrono::milliseconds(500);
/// A signal can come just before a wait.
constexpr int kLongestWaitMilliseconds = 200;

[[noreturn]] void work(int pipe, const ForkedJob& job, int number) {
  std::string text;
  int status = 0;
  try {
    text = job(number);
    if (is_interrupted()) throw Interrupted();  // what it has is only a part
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

}  // namespace

bool ForkedJobs::Child::read_more() {
  std::array<char, 16384> piece{};
  const ssize_t size = read(pipe, piece.data(), piece.size());
  if (size > 0) text.append(piece.data(), size);
  return size > 0 || (size < 0 && errno == EINTR);
}

JobOutcome ForkedJobs::Child::reap() {
  close(pipe);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status))
    return {false, std::string("the run died: ") + strsignal(WTERMSIG(status))};
  return {WEXITSTATUS(status) == 0, std::move(text)};
}

ForkedJobs::~ForkedJobs() {
  if (is_interrupted()) {
    // So that each can end its own children, and clear up.
    for (const Child& child : children_) kill(child.pid, SIGTERM);
    const auto deadline = std::chrono::steady_clock::now() + kGrace;
    while (running() > 0 && std::chrono::steady_clock::now() < deadline)
      poll(10, [](int /*number*/, const JobOutcome& /*outcome*/) {});
  }
  for (Child& child : children_) {
    kill(child.pid, SIGKILL);
    child.reap();
  }
}

void ForkedJobs::start(const ForkedJob& job, int number) {
  std::array<int, 2> ends{};
  static_cast<void>(std::fflush(nullptr));
  const pid_t parent = getpid();
  const pid_t pid = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (pid == 0) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
    close(ends[0]);
    work(ends[1], job, number);
  }
  close(ends[1]);
  children_.push_back({number, pid, ends[0], {}});
}

void ForkedJobs::poll(int milliseconds, const JobFinished& finished) {
  std::vector<pollfd> pipes;
  pipes.reserve(children_.size());
  for (const Child& child : children_) pipes.push_back({child.pipe, POLLIN, 0});
  ::poll(pipes.data(), pipes.size(), milliseconds);
  for (auto index = std::ssize(pipes) - 1; index >= 0; --index) {
    if (pipes[index].revents == 0 || children_[index].read_more()) continue;
    Child child = std::move(children_[index]);
    children_.erase(children_.begin() + index);
    finished(child.job, child.reap());
  }
}

void run_forked(int count, int at_once, const ForkedJob& job, const JobFinished& finished) {
  const CatchInterrupts interrupts;
  ForkedJobs jobs;
  for (int next = 0; next < count || jobs.running() > 0;) {
    while (next < count && jobs.running() < at_once) jobs.start(job, next++);
    jobs.poll(kLongestWaitMilliseconds, [&](int number, JobOutcome outcome) {
      if (outcome.succeeded || !is_interrupted()) finished(number, std::move(outcome));
    });
    if (is_interrupted()) throw Interrupted();
  }
}

JobOutcome run_forked(const std::function<std::string()>& job) {
  JobOutcome result;
  run_forked(
      1, 1, [&](int /*number*/) { return job(); },
      [&](int /*number*/, JobOutcome outcome) { result = std::move(outcome); });
  return result;
}

int core_count() {
  // A scheduler may have given this process only some of the machine.
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace weft
