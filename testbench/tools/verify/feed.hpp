#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "verify/stimulus.hpp"

namespace weft {

/// Deals out a case, cycle by cycle.
class Feed {
 public:
  struct Numbered {
    int number;  ///< among the case's packets
    const Stimulus* packet;
  };

  /// Keeps a reference to `stimuli`.
  Feed(const Stimuli& stimuli, int inputs, Seed seed)
      : stimuli_(stimuli), waiting_(inputs), seed_(seed / "stalls") {}

  /// True if a reset is due.
  bool advance(Cycle now) {
    now_ = now;
    std::erase_if(spans_, [&](const Stimulus* span) { return span->at + span->cycles <= now; });
    while (next_ < stimuli_.size() && stimuli_[next_].at <= now) {
      const Stimulus& due = stimuli_[next_++];
      if (due.kind == Stimulus::Kind::reset) return true;
      due.kind == Stimulus::Kind::packet ? waiting_[due.port].push_back({packets_++, &due})
                                         : spans_.push_back(&due);
    }
    return false;
  }

  /// The next packet that is due at an input, which stays there until it is taken.
  std::optional<Numbered> peek(int input) const {
    return waiting_[input].empty() ? std::nullopt : std::optional(waiting_[input].front());
  }
  std::optional<Numbered> take(int input) {
    const std::optional<Numbered> next = peek(input);
    if (next) waiting_[input].pop_front();
    return next;
  }
  bool holds(Stimulus::Kind kind, int output) const {
    return std::ranges::any_of(spans_, [&](const Stimulus* span) {
      return span->kind == kind && span->port == output &&
             std::cmp_less((seed_ / output / now_).value() % 100, span->percent);
    });
  }
  bool is_spent() const {
    return next_ == stimuli_.size() && std::ranges::all_of(waiting_, &std::deque<Numbered>::empty);
  }

 private:
  const Stimuli& stimuli_;
  std::vector<std::deque<Numbered>> waiting_;
  std::vector<const Stimulus*> spans_;
  Seed seed_;
  std::size_t next_ = 0;
  int packets_ = 0;
  Cycle now_ = 0;
};

}  // namespace weft
