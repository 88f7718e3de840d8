#pragma once

#include <array>
#include <csignal>
#include <stdexcept>

namespace weft {

/// A guard that turns signals into a request to stop. While one exists, Ctrl-C, SIGTERM and SIGHUP
/// only ask the work to stop, in forked children too. Another, a second or more later, ends the
/// process.
class CatchInterrupts {
 public:
  CatchInterrupts();
  CatchInterrupts(const CatchInterrupts&) = delete;
  CatchInterrupts& operator=(const CatchInterrupts&) = delete;
  ~CatchInterrupts();

 private:
  std::array<struct sigaction, 3> before_{};
};

/// Once true, it stays so.
bool is_interrupted();

/// Thrown when the user has asked to stop, by work that has no part of a result to give.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace weft
