// ProcessGroup on one machine, with a socket between each two. It needs no MPI.

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "processes/process_group.hpp"
#include "system/forked_jobs.hpp"

namespace weft {
namespace {

/// No `std::exception`, so that `together` does not try to tell the others.
struct Death {};

/// One exchange with one peer: each way, a size and then the message.
class Transfer {
 public:
  Transfer(int socket, ProcessMessage message)
      : socket_(socket), out_{message.size(), std::move(message)} {}

  pollfd awaited() const {
    const auto events =
        static_cast<short>((out_.is_done() ? 0 : POLLOUT) | (in_.is_done() ? 0 : POLLIN));
    return {events != 0 ? socket_ : -1, events, 0};
  }
  bool is_done() const { return out_.is_done() && in_.is_done(); }
  ProcessMessage take() { return std::move(in_.message); }

  /// Moves what can move without waiting. False if the peer is gone.
  bool advance() {
    return out_.move([&](char* bytes, std::size_t size) {
      return send(socket_, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    }) && in_.move([&](char* bytes, std::size_t size) {
      return recv(socket_, bytes, size, MSG_DONTWAIT);
    });
  }

 private:
  struct Flow {
    std::size_t size = 0;
    ProcessMessage message;
    std::size_t moved = 0;

    bool is_done() const { return moved == sizeof size + size; }
    bool move(auto call) {
      while (!is_done()) {
        if (moved == sizeof size) message.resize(size);
        const ssize_t count =
            moved < sizeof size ? call(reinterpret_cast<char*>(&size) + moved, sizeof size - moved)
                                : call(&message[moved - sizeof size], sizeof size + size - moved);
        if (count <= 0) return count < 0 && (errno == EAGAIN || errno == EINTR);
        moved += count;
      }
      return true;
    }
  };

  int socket_;
  Flow out_;
  Flow in_;
};

/// Processes forked on this machine, with a socket between each two.
class LocalProcesses final : public ProcessGroup {
 public:
  explicit LocalProcesses(int count) : sockets_(count, std::vector<int>(count, -1)) {
    // Until each has closed the others', one process holds them all.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
      files.rlim_cur = std::min<rlim_t>(files.rlim_max, files.rlim_cur + count * count);
      setrlimit(RLIMIT_NOFILE, &files);
    }
    for (int one = 0; one < count; ++one) {
      for (int other = 0; other < one; ++other) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
          throw std::system_error(errno, std::generic_category(), "cannot join the processes");
        sockets_[one][other] = ends[0];
        sockets_[other][one] = ends[1];
      }
    }
  }
  ~LocalProcesses() override { hang_up(); }

  void hang_up() { close_sockets_of(own_); }
  void become(int process) {
    own_ = process;
    for (int other = 0; other < count(); ++other) {
      if (other != process) close_sockets_of(other);
    }
  }
  int own() const override { return own_; }
  int count() const override { return static_cast<int>(sockets_.size()); }

 private:
  std::vector<ProcessMessage> carry(std::vector<ProcessMessage> messages) override {
    std::vector<Transfer> transfers;
    transfers.reserve(messages.size());
    for (int process = 0; process < count(); ++process)
      transfers.emplace_back(sockets_[own_][process],
                             process == own_ ? ProcessMessage() : std::move(messages[process]));
    for (std::vector<pollfd> awaited;; awaited.clear()) {
      for (int process = 0; process < count(); ++process) {
        if (process == own_) continue;
        if (!transfers[process].advance()) throw Death{};
        if (!transfers[process].is_done()) awaited.push_back(transfers[process].awaited());
      }
      if (awaited.empty()) break;
      poll(awaited.data(), awaited.size(), -1);
    }
    for (int process = 0; process < count(); ++process) {
      if (process != own_) messages[process] = transfers[process].take();
    }
    return messages;
  }

  void close_sockets_of(int process) {
    for (int& socket : sockets_[process]) {
      if (socket >= 0) close(std::exchange(socket, -1));
    }
  }

  std::vector<std::vector<int>> sockets_;  // by owner and peer
  int own_ = 0;
};

}  // namespace

void on_local_processes(int count, const std::function<void(ProcessGroup&)>& work) {
  LocalProcesses processes(count);
  const auto take_part = [&](int process) {
    processes.become(process);
    processes.together([&] { work(processes); });
  };
  ForkedJobs children;
  for (int process = 1; process < count; ++process) {
    children.start(
        [&](int own) {
          try {
            take_part(own);
          } catch (const Death&) {
            processes.hang_up();  // the leader may be waiting for this process alone
            pause();              // to be killed; if it ended, the leader might blame it
          }
          return std::string();
        },
        process);
  }
  try {
    take_part(0);
  } catch (const Death&) {
    std::string cause;
    while (cause.empty() && children.running() > 0) {
      children.poll(-1, [&](int process, const JobOutcome& end) {
        if (!end.succeeded)
          cause = fmt::format("rank {} of {} is gone: {}", process, count, end.text);
      });
    }
    throw std::runtime_error(cause.empty() ? "a rank has ended before the others" : cause);
  }
  // So that their time counts as this process's children's.
  while (children.running() > 0)
    children.poll(-1, [](int /*process*/, const JobOutcome& /*end*/) {});
}

}  // namespace weft
