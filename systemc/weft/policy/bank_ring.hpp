#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "weft/base/prefetch.hpp"
#include "weft/base/random.hpp"
#include "weft/base/time.hpp"
#include "weft/protocol/layout.hpp"

namespace weft {

/// Gives each arriving packet a bank that no other input is writing to, so no write ever waits.
///
/// Each input holds one bank, and the others stand in a ring. For a new packet an input swaps its
/// bank for the emptier of the two that face it, which keeps all within a few packets of each
/// other. The ring then turns by one of two neighbouring numbers of places, at random, so that no
/// rhythm of the traffic can match it. One idle input swaps its bank too, or that would never be
/// used.
///
/// Times are those at which beats are admitted.
class BankRing {
 public:
  BankRing(int ports, int banks) : ports_(ports), size_(banks - ports), ring_(size_) {
    for (int port = 0; port < ports; ++port) inputs_.push_back({port});
    std::iota(ring_.begin(), ring_.end(), ports);
  }

  /// Returns the packet's bank.
  template <class FillOf>
  int start_writing(int input, Cycle now, FillOf fill_of) {
    if (started_at_ >= 0 && started_at_ != now) turn();
    started_at_ = now;
    const int first = place_of(2 * input);
    const int second = place_of(2 * input + 1);
    Input& writer = inputs_[input];
    std::swap(writer.bank, ring_[fill_of(ring_[second]) < fill_of(ring_[first]) ? second : first]);
    writer.writes_until = kNoCycle;
    return writer.bank;
  }
  void stop_writing(int input, Cycle last) { inputs_[input].writes_until = last; }
  int bank_of(int input) const { return inputs_[input].bank; }

  void prefetch() const { prefetch_items(inputs_, ring_); }

 private:
  struct Input {
    int bank;
    Cycle writes_until = -1;
  };

  int place_of(int offset) const {
    const int place = turned_ + offset;
    return place < size_ ? place : place - size_;
  }

  void turn() {
    if (Input& input = inputs_[token_]; input.writes_until < started_at_)
      std::swap(input.bank, ring_[place_of(2 * token_)]);
    token_ = token_ + 1 == ports_ ? 0 : token_ + 1;
    turned_ = place_of((size_ > kShortBankRing ? 3 : 1) + static_cast<int>(random_ & 1U));
    random_ = xorshift(random_);
  }

  int ports_;
  int size_;  // of the ring
  int turned_ = 0;
  int token_ = 0;  // the input that swaps next, if it is idle
  std::uint32_t random_ = kBankSeed;
  Cycle started_at_ = -1;  // the ring has yet to turn for the packets of this cycle
  std::vector<Input> inputs_;
  std::vector<int> ring_;
};

}  // namespace weft
