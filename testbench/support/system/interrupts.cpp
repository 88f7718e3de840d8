#include "system/interrupts.hpp"

#include <atomic>
#include <chrono>

namespace weft {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};

std::atomic<Stopwatch::time_point> first_signal;
static_assert(decltype(first_signal)::is_always_lock_free);

// One request often comes twice at once: to the process, and to its group.
void on_signal(int number) {
  if (!is_interrupted()) first_signal = Stopwatch::now();
  if (Stopwatch::now() - first_signal.load() < std::chrono::seconds(1)) return;
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

}  // namespace

CatchInterrupts::CatchInterrupts() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  for (std::size_t index = 0; index < kSignals.size(); ++index) {
    sigaction(kSignals[index], nullptr, &before_[index]);
    const bool is_under_nohup = kSignals[index] == SIGHUP && before_[index].sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(kSignals[index], &action, nullptr);
  }
}

CatchInterrupts::~CatchInterrupts() {
  if (is_interrupted()) return;  // what is left is to write the results
  for (std::size_t index = 0; index < kSignals.size(); ++index)
    sigaction(kSignals[index], &before_[index], nullptr);
}

bool is_interrupted() { return first_signal.load() != Stopwatch::time_point(); }

}  // namespace weft
